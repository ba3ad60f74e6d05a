package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask/meter"
	"github.com/overrule/overrule/internal/judge/ask/retry"
)

const (
	defaultTimeout = 10 * time.Minute
	defaultRetries = 4
	// longestDetail keeps a page of HTML out of an error message.
	longestDetail = 400
)

// The names of a reply's logs.
const (
	// ResponseLog is the body of the last response, when it held no answer.
	ResponseLog = "response.json"
	// RequestsLog lists the requests, when there were several.
	RequestsLog = "requests.txt"
)

// line is the way to one server: its key, meter, rate limit and retries.
type line struct {
	address     string
	key, keyEnv string
	client      *http.Client
	loop        *retry.Loop
	timeout     time.Duration
	price       *config.Price
	// reached is set once the server has responded at all.
	reached atomic.Bool
}

func newLine(endpoint config.Endpoint, address, keyEnv string) (*line, error) {
	key, err := Key(keyEnv)
	if err != nil {
		return nil, err
	}
	return &line{
		address: address, key: key, keyEnv: keyEnv,
		client: &http.Client{
			Transport: &meter.Transport{},
			// A redirect would carry the key to an address that it was not named for.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		loop:    retry.New(*cmp.Or(endpoint.Retries, new(defaultRetries)), endpoint.RequestsPerMinute),
		timeout: endpoint.Timeout.Or(defaultTimeout),
		price:   endpoint.Price,
	}, nil
}

// try is how one attempt ended.
type try struct {
	Answer
	call meter.Exchange
	err  error
	late bool
}

func (t try) trouble() meter.Trouble {
	trouble := t.call.Trouble()
	if trouble == meter.None && t.err != nil {
		return meter.Transient
	}
	return trouble
}

// call sends until there is an answer or no hope of one.
func (l *line) call(ctx context.Context, send func(context.Context) (Answer, error)) (Reply, error) {
	var tape meter.Tape
	var last try
	interrupted := l.loop.Do(ctx, func() (again bool, after time.Duration) {
		last = l.once(meter.With(ctx, &tape), &tape, send)
		return last.trouble() == meter.Transient, last.call.RetryAfter
	})
	reply := Reply{Usage: tape.Usage(l.price), Logs: l.logs(tape.Calls(), last)}
	if interrupted != nil {
		reply.Cause, reply.Detail, reply.Retry = verdict.Error, "interrupted", true
		return reply, interrupted
	}
	err := l.settle(&reply, last)
	return reply, err
}

func (l *line) once(ctx context.Context, tape *meter.Tape, send func(context.Context) (Answer, error)) try {
	ctx, cancel := context.WithTimeout(ctx, l.timeout)
	defer cancel()
	before := len(tape.Calls())
	var t try
	t.Answer, t.err = send(ctx)
	t.late = t.err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded)
	if calls := tape.Calls(); len(calls) > before {
		t.call = calls[len(calls)-1]
	}
	if t.call.Status != 0 {
		l.reached.Store(true)
	}
	return t
}

// settle puts the last try into the reply. It fails if no later call will do better.
func (l *line) settle(reply *Reply, last try) error {
	trouble := last.trouble()
	if trouble == meter.None {
		reply.Text, reply.Tokens = Redact(last.Text, l.key), last.Tokens
		return nil
	}
	reply.Detail = l.brief(last.call.Problem())
	if reply.Detail == "" && last.err != nil {
		reply.Detail = l.brief("the response cannot be read: " + last.err.Error())
	}
	switch {
	case trouble == meter.Capped:
		reply.Cause, reply.Tokens = verdict.OutputCap, last.Tokens
	case trouble == meter.Refused:
		reply.Cause = verdict.Refused
	case trouble == meter.TooLong:
		reply.Cause = verdict.TooLong
	case last.late:
		reply.Cause, reply.Detail, reply.Retry = verdict.Timeout, fmt.Sprintf("no answer within %s", l.timeout), true
	default:
		reply.Cause, reply.Retry = verdict.Error, true
		return l.hopeless(last, reply.Detail)
	}
	return nil
}

// hopeless names a failure that every other call would meet too, and how to mend it.
func (l *line) hopeless(last try, detail string) error {
	switch trouble := last.trouble(); {
	case trouble == meter.KeyRefused && l.keyEnv == "":
		return fmt.Errorf("%s refused a request with no key (%s): name the key's variable in api_key_env", l.address, detail)
	case trouble == meter.KeyRefused:
		return fmt.Errorf("%s refused the key in %s (%s)", l.address, l.keyEnv, detail)
	case trouble == meter.NoCredit:
		return fmt.Errorf("the account at %s is out of credit (%s)", l.address, detail)
	case trouble == meter.Misconfigured:
		return fmt.Errorf("%s cannot serve this judge as it is declared (%s): check its model, address and settings", l.address, detail)
	}
	if op, ok := errors.AsType[*net.OpError](last.call.Err); ok && op.Op == "dial" && !l.reached.Load() {
		return fmt.Errorf("%s cannot be reached (%s): check the address, and that the server is running", l.address, detail)
	}
	return nil
}

// brief makes one short line of what a server said, with no key in it.
func (l *line) brief(text string) string {
	runes := []rune(strings.Join(strings.Fields(Redact(text, l.key)), " "))
	if len(runes) > longestDetail {
		return string(runes[:longestDetail]) + "…"
	}
	return string(runes)
}

func (l *line) logs(calls []meter.Exchange, last try) map[string][]byte {
	logs := map[string][]byte{}
	if len(last.call.Body) > 0 && (last.trouble() != meter.None || last.Text == "") {
		logs[ResponseLog] = []byte(Redact(string(last.call.Body), l.key))
	}
	if len(calls) > 1 {
		for i, call := range calls {
			logs[RequestsLog] = fmt.Appendf(logs[RequestsLog], "%d\t%d ms\t%s\n",
				i+1, call.Latency.Milliseconds(), cmp.Or(l.brief(call.Problem()), "answered"))
		}
	}
	return logs
}
