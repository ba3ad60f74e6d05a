package reward

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/semaphore"

	"github.com/overrule/overrule/internal/base/loopback"
	"github.com/overrule/overrule/internal/data/verdict"
)

type server struct {
	rewarder    *Rewarder
	limits      Limits
	token       string
	runs, bytes *semaphore.Weighted
	work        workBudget
	metrics     *metrics
	// These pace the notes on OpenRLHF's rollouts apart, so that none hides what ends a training.
	substituted, refused reminder
}

// ServerCard is the answer of GET /v1/judge.
type ServerCard struct {
	Card
	Limits Limits `json:"limits"`
}

// Handler serves POST /v1/reward, POST /v1/openrlhf, GET /v1/judge and GET /metrics. With a token,
// every request must bear it. With none, only programs that address this machine are answered.
func Handler(rewarder *Rewarder, limits Limits, token string) http.Handler {
	s := &server{
		rewarder: rewarder, limits: limits, token: token,
		runs:    semaphore.NewWeighted(limits.Pending),
		bytes:   semaphore.NewWeighted(limits.requestMemory()),
		work:    rewarder.newWorkBudget(),
		metrics: newMetrics(rewarder.Card),
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/reward", s.route(s.reward))
	mux.HandleFunc("POST /v1/openrlhf", s.route(s.openRLHF))
	mux.HandleFunc("GET /metrics", s.guard(s.metrics.handler()))
	mux.HandleFunc("GET /v1/judge", s.guard(func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, ServerCard{rewarder.Card, limits})
	}))
	return mux
}

func (s *server) guard(next http.HandlerFunc) http.HandlerFunc {
	want := sha256.Sum256([]byte(s.token))
	return func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		// A trainer that takes only a URL can send the token as its password.
		_, password, isBasic := r.BasicAuth()
		got := sha256.Sum256([]byte(cmp.Or(password, token)))
		authorised := (isBasic || strings.EqualFold(scheme, "Bearer")) &&
			subtle.ConstantTimeCompare(got[:], want[:]) == 1
		switch {
		case s.token != "" && !authorised:
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuseUnread(w, r, http.StatusUnauthorized,
				"send the token as Authorization: Bearer TOKEN")
		case s.token == "" && (r.Header.Get("Origin") != "" || !loopback.Addressed(r)):
			// Any web page can reach loopback, and each call spends the user's money.
			refuseUnread(w, r, http.StatusForbidden,
				"with no token, only programs that call localhost are answered, and no web page")
		default:
			next(w, r)
		}
	}
}

// bodyHandler answers a request whose body has been read into memory.
type bodyHandler func(w http.ResponseWriter, r *http.Request, body []byte, memory *holding)

// route counts and guards requests for rewards, and reads their bodies within the limits.
func (s *server) route(next bodyHandler) http.HandlerFunc {
	return s.metrics.countRequests(s.guard(func(w http.ResponseWriter, r *http.Request) {
		s.read(w, r, next)
	}))
}

func (s *server) read(w http.ResponseWriter, r *http.Request, next bodyHandler) {
	memory := holding{free: s.bytes}
	defer memory.release()
	body, err := memory.read(r, s.limits.RequestBytes)
	if err == nil {
		next(w, r, bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff"))), &memory)
		return
	}
	// A refusal waits for the rest of the body, which must not keep others out.
	memory.release()
	switch {
	case errors.Is(err, errTooLarge):
		s.tooLarge(w, r)
	case errors.Is(err, errNoRoom):
		tooBusy(w, r)
	case errors.Is(err, os.ErrDeadlineExceeded):
		refuse(w, http.StatusRequestTimeout,
			"the request stalled or came too slowly: send it again")
	default:
		refuse(w, http.StatusBadRequest, "reading the request: %v", err)
	}
}

func (s *server) reward(w http.ResponseWriter, r *http.Request, body []byte, memory *holding) {
	decode, err := decoderOf(r.URL.Query().Get("from"))
	if err != nil {
		refuse(w, http.StatusBadRequest, "%v", err)
		return
	}
	runs := []jsontext.Value{body}
	batch := bytes.HasPrefix(body, []byte("["))
	if batch {
		runs, err = elements(body, s.limits.Pending+1)
		if err != nil {
			refuse(w, http.StatusBadRequest, "the batch is not a JSON array: %v", err)
			return
		}
	}
	count := int64(len(runs))
	if count > s.limits.Pending {
		s.tooMany(w)
		return
	}
	sizes := sizesOf(runs)
	if !batch && sizes[0].check() != nil {
		refuse(w, http.StatusRequestEntityTooLarge, "%v", sizes[0].check())
		return
	}
	if !memory.grow(count*answerBytes) || !s.runs.TryAcquire(count) {
		tooBusy(w, r)
		return
	}
	answers := s.answerAll(r.Context(), runs, sizes, decode)
	switch {
	case batch:
		reply(w, http.StatusOK, answers)
	case answers[0].invalid():
		refuse(w, http.StatusBadRequest, "%s", answers[0].Reason)
	default:
		reply(w, http.StatusOK, answers[0])
	}
}

func (s *server) tooMany(w http.ResponseWriter) {
	refuse(w, http.StatusRequestEntityTooLarge,
		"the batch has more than %d runs: split it, or raise --max-pending", s.limits.Pending)
}

func sizesOf(runs []jsontext.Value) []size {
	sizes := make([]size, len(runs))
	for i, run := range runs {
		sizes[i] = sizeOf(run)
	}
	return sizes
}

// answerAll takes runs that have their places in s.runs, and gives each place back.
func (s *server) answerAll(
	ctx context.Context, runs []jsontext.Value, sizes []size, decode decoder,
) []Answer {
	answers := make([]Answer, len(runs))
	accepted := time.Now()
	s.metrics.pending.Add(float64(len(runs)))
	var working sync.WaitGroup
	for i, run := range runs {
		working.Go(func() {
			defer s.runs.Release(1)
			defer s.metrics.pending.Dec()
			answers[i] = s.answerOne(ctx, run, sizes[i], decode)
			s.metrics.count(&answers[i], time.Since(accepted))
		})
	}
	working.Wait()
	return answers
}

// answerOne leaves a run as JSON until there is room to decode it.
func (s *server) answerOne(ctx context.Context, run []byte, size size, decode decoder) Answer {
	release, err := s.work.reserve(ctx, size)
	if err != nil {
		return s.rewarder.unasked(verdict.Error, err)
	}
	defer release()
	return s.rewarder.answerWithin(ctx, run, size, decode)
}
