package main

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/must"
	"github.com/overrule/overrule/internal/testutil/need"
	"github.com/overrule/overrule/internal/testutil/servertest"
)

// The cases share a server. Each has a model at another address, and so a judge
// and a queue of its own.
func TestWorkers(t *testing.T) {
	t.Parallel()
	server := servertest.Temporal(t)
	for name, test := range map[string]func(*testing.T, *servertest.Server){
		"the budget holds at the submitter's prices": budgetHolds,
		"the rate limit holds and counts retries":    rateLimitHolds,
		"a failed or invalidated call is made anew":  newCallsWhenDue,
		"Ctrl-C waits for the calls that have begun": interrupts,
		"what was not begun is taken back":           takenBack,
		"a worker that cannot help is named":         workersAreNamed,
		"a changed script is refused":                changedScript,
		"a rubric's answers are stored":              rubricOnWorkers,
		"TLS and an API key":                         tlsAndKey,
	} {
		t.Run(name, func(t *testing.T) { test(t, server) })
	}
}

func budgetHolds(t *testing.T, server *servertest.Server) {
	f := newFleet(t, server, 20, "")
	f.worker("price: {input: 1, output: 0}")
	f.worker("")
	f.judge("--budget=0.07").exits(1, "7 new verdicts", "the budget of $0.07 ran out")
	f.expect(7, 7)
}

func rubricOnWorkers(t *testing.T, server *servertest.Server) {
	const keys = "criteria: {done: {weight: 3, ask: Saved}, polite: {ask: Polite}}"
	f := newFleet(t, server, 1, keys)
	f.model = modeltest.Start(t, func(modeltest.Request) modeltest.Response {
		return modeltest.Response{Text: `{"analysis": "Rude.", "criteria": {"done": true, "polite": false}}`}
	})
	f.declare(f.dir, "price: {input: 100, output: 0}, "+keys)
	f.worker(keys)
	f.judge().exits(0)
	f.expect(1, 1)
	got := command(t, f.dir, "export", "verdicts").exits(0).get("[score,criteria]").Raw
	if got != `[0.75,{"done":true,"polite":false}]` {
		t.Errorf("stored %s", got)
	}
}

func rateLimitHolds(t *testing.T, server *servertest.Server) {
	const runs, gap = 6, 500 * time.Millisecond
	f := newFleet(t, server, runs, "")
	var mu sync.Mutex
	var arrivals []time.Time
	f.model = modeltest.Start(t, func(request modeltest.Request) modeltest.Response {
		mu.Lock()
		defer mu.Unlock()
		arrivals = append(arrivals, time.Now())
		if request.Index < 4 {
			return modeltest.Response{Status: 503}
		}
		return f.answer(request)
	})
	f.declare(f.dir, "price: {input: 100, output: 0}, requests_per_minute: 120")
	for range 3 {
		f.worker("", "-j2")
	}
	start := time.Now()
	f.judge().exits(0)
	f.expect(runs+4, runs)
	// A slow machine can only make a request later.
	for i, at := range arrivals {
		if at.Sub(start) < time.Duration(i)*gap {
			t.Errorf("request %d came after %s", i+1, at.Sub(start))
		}
	}
}

func newCallsWhenDue(t *testing.T, server *servertest.Server) {
	f := newFleet(t, server, 2, "")
	f.model = modeltest.Start(t,
		modeltest.InTurn(modeltest.Response{Status: 500}, modeltest.Response{Text: "VERDICT: FAIL"}))
	f.declare(f.dir, "price: {input: 100, output: 0}")
	f.worker("retries: 0")
	f.judge().exits(1, "some calls got no answer")
	f.expect(2, 1)
	f.judge().exits(0, "1 new verdict")
	f.judge().exits(0, "Nothing is due")
	f.expect(3, 2)
	command(t, f.dir, "invalidate", "--judges", "j", "--reason", "the model was swapped").exits(0)
	f.judge().exits(0, "2 new verdicts")
	f.judge("j", "self-report", "--claim=both").exits(0, "j/no-claim", "4 new verdicts")
	if calls := len(f.model.Requests()); calls != 7 {
		t.Errorf("%d calls, want 7", calls)
	}
}

func interrupts(t *testing.T, server *servertest.Server) {
	f := newFleet(t, server, 5, "")
	worker := f.worker("", "-j2")
	release := f.hold()
	submitter := f.judge().start()
	f.awaitHeld(2)
	submitter.signal(os.Interrupt)
	// The three jobs that had not begun are taken back meanwhile.
	if !eventually(func() bool { return f.ticketsLeft() == 2 }) {
		t.Fatalf("%d jobs are still out", f.ticketsLeft())
	}
	release()
	submitter.exits(1, "interrupted", "2 new verdicts")

	release = f.hold()
	submitter = f.judge("--limit=2").start()
	f.awaitHeld(2)
	worker.signal(os.Interrupt)
	f.worker("")
	release()
	worker.exits(0, "handed back 4 verdicts")
	submitter.exits(0, "2 new verdicts")
	f.expect(4, 4)
}

// ticketsLeft counts the jobs that are handed out.
func (f *fleet) ticketsLeft() (count int) {
	stored, err := study.Open(f.t.Context(), f.dir)
	must.Succeed(f.t, err)
	defer stored.Close()
	must.Succeed(f.t, stored.View(f.t.Context(), func(tx *study.Tx) error {
		tickets, err := tx.Tickets()
		count = len(tickets)
		return err
	}))
	return count
}

func takenBack(t *testing.T, server *servertest.Server) {
	f := newFleet(t, server, 10, "")
	worker := f.worker("", "-j2")
	release := f.hold()
	submitter := f.judge().start()
	f.awaitHeld(2)
	submitter.signal(os.Kill).exits(-1)
	worker.signal(os.Interrupt)
	time.Sleep(time.Second)
	release()
	worker.exits(0)
	begun := len(f.model.Requests())

	command(t, f.dir, "judge", "self-report").exits(0, "workers were handed 10 of the trials", f.bucket)
	collector := f.judge("self-report", "--where", "run_id="+markRunID+"-9", "--format=json").exits(0)
	if got := collector.get("collected.attempts").Int(); int(got) != begun {
		t.Errorf("with no worker left, %d of %d calls were collected", got, begun)
	}
	f.worker("")
	f.judge("--limit=1").exits(0, "1 new verdict")
	if calls := len(f.model.Requests()); calls != begun+1 {
		t.Errorf("%d calls, want %d", calls, begun+1)
	}
}

func workersAreNamed(t *testing.T, server *servertest.Server) {
	f := newFleet(t, server, 3, "")
	f.judge("--wait=0s").exits(1, "no worker answers", "3 still to get")
	other := f.worker("prompt: strict")
	f.judge("--wait=0s").exits(1, "refuses it, since its own j differs in prompt")
	other.signal(os.Interrupt).exits(0)

	f.workerIn(f.declare(t.TempDir(), ""), "dummy-key-that-is-refused")
	f.judge("--limit=1").exits(1, "on the worker ", "refused the key in KEY")
	f.bucket = "file://" + t.TempDir()
	f.judge("--wait=0s").exits(1, "uses another bucket")
	f.env = []string{"TEMPORAL_NAMESPACE=nowhere"}
	f.judge().exits(2, `no namespace "nowhere"`)
	if calls := len(f.model.Requests()); calls != 1 {
		t.Errorf("%d calls, want 1", calls)
	}
}

func changedScript(t *testing.T, server *servertest.Server) {
	need.Program(t, "sh")
	f := newFleet(t, server, 2, "")
	theirs := t.TempDir()
	for _, dir := range []string{f.dir, theirs} {
		writeFile(t, dir, "overrule.yaml", "judges: {mine: {kind: command, command: [sh, judge.sh]}}")
		writeFile(t, dir, "judge.sh", `echo '{"verdict":"fail"}'`)
	}
	f.workerIn(theirs, "")
	f.judge("--limit=1").exits(0, "1 new verdict")
	writeFile(t, theirs, "judge.sh", `echo '{"verdict":"pass"}'`)
	f.judge().exits(1, "0 new verdicts", "changed: script")
}

func tlsAndKey(t *testing.T, server *servertest.Server) {
	const key = "dummy-temporal-key"
	transport := &http.Transport{Protocols: new(http.Protocols)}
	transport.Protocols.SetUnencryptedHTTP2(true)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: server.Address})
	proxy.Transport, proxy.ErrorHandler = transport, func(http.ResponseWriter, *http.Request, error) {}
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+key {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	front.EnableHTTP2 = true
	front.StartTLS()
	t.Cleanup(front.Close)

	f := newFleet(t, server, 2, "")
	authority := writeFile(t, t.TempDir(), "ca.pem",
		string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw})))
	f.server, f.env = front.Listener.Addr().String(), []string{"TEMPORAL_TLS_SERVER_CA_CERT_PATH=" + authority}
	f.judge().exits(1, "TEMPORAL_API_KEY")
	f.env = slices.Concat(f.env, []string{"TEMPORAL_API_KEY=" + key})
	f.worker("")
	f.env = []string{"TEMPORAL_CONFIG_FILE=" + writeFile(t, t.TempDir(), "temporal.toml",
		"[profile.default]\napi_key = '"+key+"'\n[profile.default.tls]\nserver_ca_cert_path = '"+authority+"'\n")}
	f.judge().exits(0, "2 new verdicts")
}
