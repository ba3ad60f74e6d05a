// Package gateway is a sandboxed agent's only way out. It passes the model API's
// own requests to one upstream, adds the key, and meters what goes by.
package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/judge/ask/meter"
	"github.com/overrule/overrule/internal/judge/ask/retry"
)

const (
	// maxRequestBytes bounds one request, which is read whole to be inspected.
	maxRequestBytes = 64 << 20
	// maxInFlight is how many requests of one trial are served at once.
	maxInFlight = 8
	// DefaultRequests bounds what a judge that is stuck in a loop can spend.
	DefaultRequests = 200
	// usageGrace lets a stream deliver its usage after the agent has hung up.
	usageGrace = 3 * time.Second
)

// The reasons for which a trial is stopped.
var (
	ErrTooManyRequests = errors.New("the limit on requests was reached")
	// errStopped means that the reason is in the trial's Record.
	errStopped = errors.New("stopped by the gateway")
)

// Gateway is what one judge may reach. It is shared by that judge's trials.
type Gateway struct {
	Route config.Route
	Key   string
	// APIs are the wire formats whose paths are open.
	APIs []config.API
	// Models are the declared models, each with its price or nil.
	Models map[string]*config.Price
	// OptionalRequests, such as "GET /", are those that a harness makes by itself and does
	// not need. They are refused and logged, but do not flag the attempt.
	OptionalRequests []string
	// Requests is the most that one trial may forward.
	Requests int
	Pace     *retry.Loop

	reached atomic.Bool
}

// Trial is the gateway as one sandbox sees it: an http.Handler that keeps a Record.
type Trial struct {
	gateway *Gateway
	// Watch, if set before the first request, is given each call as it ends.
	Watch func(ModelCall)

	upstream       context.Context
	cancelUpstream context.CancelFunc
	stop           context.CancelCauseFunc
	inFlight       sync.WaitGroup
	// slots bounds the requests in flight, and so the bodies in memory.
	slots chan struct{}

	mu        sync.Mutex
	closed    bool
	forwarded int
	record    Record
}

// Open starts a trial. It calls stop when the agent should not go on: a refused
// key, a server-side tool that ran, or too many requests.
func (g *Gateway) Open(ctx context.Context, stop context.CancelCauseFunc) *Trial {
	t := &Trial{
		gateway: g,
		stop:    stop,
		slots:   make(chan struct{}, maxInFlight),
		record:  Record{prices: g.Models},
	}
	t.upstream, t.cancelUpstream = context.WithCancel(ctx)
	return t
}

// Close ends the calls that are still in flight and returns what was seen.
func (t *Trial) Close() *Record {
	t.mu.Lock()
	t.closed = true
	t.mu.Unlock()
	defer t.cancelUpstream()
	defer time.AfterFunc(usageGrace, t.cancelUpstream).Stop()
	t.inFlight.Wait()
	return &t.record
}

func (t *Trial) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !t.enter() {
		return
	}
	defer t.inFlight.Done()
	t.slots <- struct{}{}
	defer func() { <-t.slots }()
	request, err := t.admit(w, r)
	if err != nil {
		t.refuse(w, r, err)
		return
	}
	t.forward(w, request)
}

func (t *Trial) enter() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.closed {
		t.inFlight.Add(1)
	}
	return !t.closed
}

// request is what has been let through.
type request struct {
	apiPath
	contents
	header http.Header
	body   []byte
}

func (t *Trial) admit(w http.ResponseWriter, r *http.Request) (*request, error) {
	apiPath, err := t.gateway.matchPath(r)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil {
		return nil, err
	}
	contents, err := inspect(body)
	if err != nil {
		return nil, err
	}
	if apiPath.model != "" {
		contents.models = append(contents.models, apiPath.model)
	}
	if err := t.gateway.checkModels(contents.models); err != nil {
		return nil, err
	}
	return &request{apiPath, contents, r.Header, body}, t.count()
}

func (g *Gateway) checkModels(models []string) error {
	if len(models) == 0 {
		return errors.New("the request names no model")
	}
	for _, model := range models {
		if _, declared := g.Models[model]; !declared {
			return fmt.Errorf("the model %.80q is not declared for this judge", model)
		}
	}
	return nil
}

func (t *Trial) count() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.forwarded++
	if t.forwarded > t.gateway.Requests {
		t.stop(ErrTooManyRequests)
		return ErrTooManyRequests
	}
	return nil
}

// refuse answers in a shape that all four APIs' clients read.
func (t *Trial) refuse(w http.ResponseWriter, r *http.Request, why error) {
	line := fmt.Sprintf("%.16s %.300s", r.Method, r.RequestURI)
	optional := slices.Contains(t.gateway.OptionalRequests, line)
	t.mu.Lock()
	t.record.addRefusal(line, why.Error(), optional)
	t.mu.Unlock()
	status := http.StatusForbidden
	if optional {
		// Grok takes a 403 here to mean that its key is bad.
		status = http.StatusNotFound
	}
	writeError(w, status, "Overrule's gateway refused this request: "+why.Error())
}

func writeError(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	detail := map[string]any{"type": "invalid_request_error", "code": status, "message": message}
	_ = json.MarshalWrite(w, map[string]any{"type": "error", "error": detail})
}

// recordCall adds a finished call to the record, and stops the trial if it must not go on.
func (t *Trial) recordCall(request *request, exchange meter.Exchange) {
	call := ModelCall{Exchange: exchange, Tools: request.tools}
	call.Abandoned = call.Err != nil && t.upstream.Err() != nil
	if call.Status != 0 {
		t.gateway.reached.Store(true)
	}
	call.Unreachable = call.DialFailed() && !call.Abandoned && !t.gateway.reached.Load()
	call.Body = nil
	t.mu.Lock()
	t.record.addCall(request, call)
	t.mu.Unlock()
	if len(call.ServerTools) > 0 || call.Fatal() {
		t.stop(errStopped)
	}
	if t.Watch != nil {
		t.Watch(call)
	}
}
