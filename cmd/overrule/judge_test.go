package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/need"
)

// studyWithJudge imports a file into a new study whose judge costs $0.01 a call.
func studyWithJudge(t *testing.T, server *modeltest.Server, runs string) string {
	t.Helper()
	dir := t.TempDir()
	command(t, dir, "init").exits(0)
	writeFile(t, dir, "overrule.yaml",
		fmt.Sprintf("judges:\n  j: {model: openai/m, base_url: %q, price: {input: 100, output: 0}}", server.BaseURL()))
	command(t, dir, "import", runs).exits(0)
	return dir
}

func TestRealRunsAreJudgedThreeTimesAndScored(t *testing.T) {
	file := need.Corpus(t, "runs", "tau2", "airline.json")
	server := modeltest.Start(t, modeltest.Say("VERDICT: SUCCESS; REASON: it sounds sure"))
	dir := studyWithJudge(t, server, file)
	command(t, dir, "judge", "--trials", "3").exits(0, "150 new verdicts")
	command(t, dir, "judge", "--trials", "3").exits(0, "Nothing is due")
	score := command(t, dir, "score", "--format", "json").exits(0)
	if got := score.get("judges.0.all.[tp,fp,tn,fn,missing,runs]").Raw; got != "[84,66,0,0,0,50]" ||
		len(server.Requests()) != 150 {
		t.Errorf("%d calls gave %s", len(server.Requests()), got)
	}
	var sent strings.Builder
	for _, request := range server.Requests() {
		sent.WriteString(request.Text())
	}
	for _, leak := range leaksOfTau2(t, file) {
		if strings.Contains(sent.String(), leak) {
			t.Errorf("a request holds %q", leak)
		}
	}
}

// leaksOfTau2 lists the names and the texts that give a run's outcome away. A
// text that the agent could see as well, such as a booking's code, is no leak.
func leaksOfTau2(t *testing.T, file string) []string {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	seen := strings.Join(textsIn(gjson.GetBytes(data, "[info.environment_info.policy,simulations.#.messages]")), "\n")
	leaks := []string{
		"reward", "evaluation_criteria", "nl_assertions", "db_match", "action_match",
		"termination_reason", "gt_success",
	}
	for _, text := range textsIn(gjson.GetBytes(data,
		"[tasks.#.[description,evaluation_criteria,user_scenario],simulations.#.[id,reward_info,termination_reason]]")) {
		if len(text) > 8 && !strings.Contains(seen, text) {
			leaks = append(leaks, text)
		}
	}
	if len(leaks) < 200 {
		t.Fatalf("only %d leaks were found to look for", len(leaks))
	}
	return leaks
}

func textsIn(value gjson.Result) (texts []string) {
	if value.Type != gjson.JSON {
		return []string{value.Str}
	}
	for _, child := range value.ForEach {
		texts = append(texts, textsIn(child)...)
	}
	return texts
}

// stalled is a study of 20 failed runs whose server answers 6 calls, and holds
// the next 4 until the test lets go.
type stalled struct {
	*modeltest.Server
	dir     string
	judge   *process
	release func()
}

func stallJudge(t *testing.T) *stalled {
	const answered, held = 6, 4
	arrived, released := make(chan struct{}, held), make(chan struct{})
	s := &stalled{release: func() { close(released) }}
	s.Server = modeltest.Start(t, func(request modeltest.Request) modeltest.Response {
		if request.Index >= answered && request.Index < answered+held {
			arrived <- struct{}{}
			select {
			case <-released:
			case <-t.Context().Done():
			}
		}
		return modeltest.Response{Text: "VERDICT: FAIL"}
	})
	var runs strings.Builder
	for i := range 20 {
		fmt.Fprintf(&runs, `{"run_id":"r%d","instruction":"Save form %d","gt_success":false}`+"\n", i, i)
	}
	s.dir = studyWithJudge(t, s.Server, writeFile(t, t.TempDir(), "runs.jsonl", runs.String()))
	s.judge = command(t, s.dir, "judge", "-j", fmt.Sprint(held)).start()
	for range held {
		select {
		case <-arrived:
		case <-time.After(time.Minute):
			t.Fatal("the calls did not arrive")
		}
	}
	return s
}

func (s *stalled) expect(t *testing.T, calls, verdicts int) {
	t.Helper()
	all := command(t, s.dir, "score", "--format", "json").exits(0).get("judges.0.all")
	cents := int(all.Get("cost_usd").Num*100 + 0.5)
	if len(s.Requests()) != calls || int(all.Get("tn").Int()) != verdicts || cents != verdicts {
		t.Fatalf("%d calls, want %d; want %d verdicts at a cent each in %s",
			len(s.Requests()), calls, verdicts, all.Raw)
	}
}

// awaitCalls returns once the server has had that many.
func (s *stalled) awaitCalls(t *testing.T, calls int) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); len(s.Requests()) < calls; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d calls, want %d", len(s.Requests()), calls)
		}
	}
}

func (s *stalled) signal(t *testing.T, signal os.Signal) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no signals")
	}
	if err := s.judge.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
}

// interrupt returns once the program has said that it is waiting for its calls.
func (s *stalled) interrupt(t *testing.T) {
	t.Helper()
	s.signal(t, os.Interrupt)
	if !eventually(func() bool { return strings.Contains(s.judge.stderr.String(), "waiting for 4 calls in flight") }) {
		t.Fatalf("it does not say that it waits:\n%s", &s.judge.stderr)
	}
}

func TestOnlyTheCallsInFlightAreLost(t *testing.T) {
	for signal, code := range map[os.Signal]int{os.Kill: -1, os.Interrupt: 1} {
		t.Run(signal.String(), func(t *testing.T) {
			s := stallJudge(t)
			s.expect(t, 10, 6) // score works while judge runs
			s.interrupt(t)
			s.signal(t, signal)
			s.judge.exits(code)
			command(t, s.dir, "judge").exits(0, "14 new verdicts")
			s.expect(t, 24, 20)
		})
	}
}

func TestTheFirstInterruptStoresTheCallsInFlight(t *testing.T) {
	s := stallJudge(t)
	s.interrupt(t)
	s.release()
	s.judge.exits(1, "10 new verdicts on 20 runs, with 10 still to get")
	command(t, s.dir, "judge").exits(0, "10 new verdicts")
	s.expect(t, 20, 20)
}

func TestAnInterruptKeepsTheWayToAWorkersResult(t *testing.T) {
	s := stallJudge(t)
	stored, err := study.Open(t.Context(), s.dir)
	if err != nil {
		t.Fatal(err)
	}
	defer stored.Close()
	err = stored.Update(t.Context(), func(tx *study.Tx) error {
		for run := range int64(20) {
			if _, err := tx.IssueTicket(study.Trial{Run: run + 1, Judge: 1, Number: 1}, "file:///elsewhere"); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	s.interrupt(t)
	s.signal(t, os.Interrupt)
	s.judge.exits(1)
	command(t, s.dir, "judge", "--limit", "1").exits(0, "workers were handed 20 of the trials")
}

func TestTwoProcessesDoNotPayTwice(t *testing.T) {
	s := stallJudge(t)
	second := command(t, s.dir, "judge").start()
	s.awaitCalls(t, 20)
	s.release()
	s.judge.exits(0, "10 new verdicts")
	second.exits(0, "10 new verdicts")
	s.expect(t, 20, 20)
}

func TestADeadProcessesTrialsAreTakenOver(t *testing.T) {
	s := stallJudge(t)
	second := command(t, s.dir, "judge").start()
	s.awaitCalls(t, 20)
	s.signal(t, os.Kill)
	s.judge.exits(-1)
	second.exits(0, "14 new verdicts")
	s.expect(t, 24, 20)
}

func TestACommandJudgeDoesNotOutliveAKill(t *testing.T) {
	if _, err := os.Stat("/proc/self/cwd"); err != nil {
		need.Missing(t, "/proc")
	}
	dir := t.TempDir()
	command(t, dir, "init").exits(0)
	writeFile(t, dir, "overrule.yaml",
		"judges:\n  j: {kind: command, command: [sh, -c, 'sleep 600 & touch started; wait']}")
	command(t, dir, "import",
		writeFile(t, dir, "runs.jsonl", `{"run_id":"r","instruction":"Save the form","gt_success":false}`)).exits(0)
	victim := command(t, dir, "judge").start()
	if !eventually(func() bool { _, err := os.Stat(filepath.Join(dir, "started")); return err == nil }) {
		t.Fatal("the judge never started")
	}
	if err := victim.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	victim.exits(-1)
	if !eventually(func() bool { return len(processesIn(dir)) == 0 }) {
		t.Errorf("still running: %q", processesIn(dir))
	}
}
