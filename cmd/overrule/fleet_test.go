package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/servertest"
)

// Texts that are looked for where they must not be.
const (
	markKey      = "dummy-key-of-the-workers"
	markEvidence = "EVIDENCE-MARK"
	markReply    = "REPLY-MARK"
	markLabel    = "LABEL-MARK"
	markRunID    = "RUNID-MARK"
	markPath     = "PATH-MARK"
)

// fleet is a study of numbered runs, a model that can be held up, and the
// places where workers meet.
type fleet struct {
	t              *testing.T
	server, bucket string
	env            []string
	model          *modeltest.Server
	dir            string

	mu sync.Mutex
	// gate holds back the calls that arrive until it is closed.
	gate chan struct{}
	held int
}

var runNumber = regexp.MustCompile(markEvidence + ` (\d+)`)

// newFleet has a judge j that costs a cent a call, and passes every third run.
// Every second run is labelled a pass.
func newFleet(t *testing.T, server *servertest.Server, runs int, keys string) *fleet {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no signals")
	}
	f := &fleet{t: t, server: server.Address, bucket: "file://" + t.TempDir()}
	f.model = modeltest.Start(t, f.answer)
	f.dir = f.newStudy(runs, keys)
	return f
}

func (f *fleet) answer(request modeltest.Request) modeltest.Response {
	f.mu.Lock()
	gate := f.gate
	if gate != nil {
		f.held++
	}
	f.mu.Unlock()
	if gate != nil {
		select {
		case <-gate:
		case <-f.t.Context().Done():
		}
	}
	if request.Key() != markKey {
		return modeltest.Response{Status: 401}
	}
	number, _ := strconv.Atoi(runNumber.FindStringSubmatch(request.Text())[1])
	return modeltest.Response{
		Text: "VERDICT: " + []string{"SUCCESS", "FAIL", "FAIL"}[number%3] + "; REASON: " + markReply,
	}
}

func (f *fleet) declare(dir, keys string) string {
	writeFile(f.t, dir, "overrule.yaml",
		fmt.Sprintf("judges:\n  j: {model: openai/m, base_url: %q, api_key_env: KEY, %s}", f.model.BaseURL(), keys))
	return dir
}

func (f *fleet) newStudy(runs int, keys string) string {
	dir := f.declare(f.t.TempDir(), "price: {input: 100, output: 0}, "+keys)
	var lines strings.Builder
	for i := range runs {
		fmt.Fprintf(&lines,
			`{"run_id":"%s-%d","task_id":"%[1]s-task-%[2]d","instruction":"%s %[2]d",`+
				`"gt_success":%[4]t,"gt_detail":"%s","note":"%[5]s"}`+"\n",
			markRunID, i, markEvidence, i%2 == 0, markLabel)
	}
	command(f.t, dir, "import", writeFile(f.t, f.t.TempDir(), "runs.jsonl", lines.String())).exits(0)
	return dir
}

// hold makes the model sit on every call from now on, until release.
func (f *fleet) hold() (release func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	gate := make(chan struct{})
	f.gate, f.held = gate, 0
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.gate == gate {
			f.gate = nil
		}
		close(gate)
	}
}

func (f *fleet) awaitHeld(calls int) {
	f.t.Helper()
	await(f.t, fmt.Sprint(calls, " calls are held"), func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		return f.held >= calls
	})
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came about that %s", what)
		}
	}
}

func (f *fleet) command(dir string, args ...string) *process {
	p := command(f.t, dir, append(args, "--temporal", f.server, "--bucket", f.bucket)...)
	p.Env = append(p.Env, f.env...)
	return p
}

// judge prepares a submitter, which has no key.
func (f *fleet) judge(args ...string) *process {
	return f.command(f.dir, append([]string{"judge"}, args...)...)
}

// worker starts one in a folder that holds only overrule.yaml, with no price.
func (f *fleet) worker(keys string, args ...string) *process {
	f.t.Helper()
	return f.workerIn(f.declare(f.t.TempDir(), keys), markKey, args...)
}

func (f *fleet) workerIn(dir, key string, args ...string) *process {
	f.t.Helper()
	p := f.command(dir, append([]string{"worker"}, args...)...)
	log, err := os.Create(filepath.Join(f.t.TempDir(), "log"))
	if err != nil {
		f.t.Fatal(err)
	}
	defer log.Close()
	p.Env, p.Stderr = append(p.Env, "KEY="+key), log
	p.start()
	f.t.Cleanup(func() {
		_ = p.Wait() // the end of the test has killed it
		if said, _ := os.ReadFile(log.Name()); f.t.Failed() {
			f.t.Logf("a worker said:\n%s", said)
		}
	})
	await(f.t, "a worker is up", func() bool {
		said, _ := os.ReadFile(log.Name())
		return strings.Contains(string(said), "takes jobs") || strings.Contains(string(said), "overrule: ")
	})
	return p
}

func (p *process) signal(signal os.Signal) *process {
	p.t.Helper()
	if err := p.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
	return p
}

// expect counts the model's calls, and the verdicts in the study, each of which
// must have cost a cent.
func (f *fleet) expect(calls, verdicts int) {
	f.t.Helper()
	all := command(f.t, f.dir, "score", "--format", "json").exits(0).get("judges.0.all")
	stored := all.Get("tp").Int() + all.Get("fp").Int() + all.Get("tn").Int() + all.Get("fn").Int()
	if got := len(f.model.Requests()); got != calls || int(stored) != verdicts ||
		int(all.Get("cost_usd").Num*100+0.5) != verdicts {
		f.t.Fatalf("%d calls, want %d; want %d verdicts at a cent each in %s", got, calls, verdicts, all.Raw)
	}
}
