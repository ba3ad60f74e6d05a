package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/testutil/need"
)

// practiceStudy is a study of the practice application.
type practiceStudy struct {
	*testing.T
	dir string
}

func newPracticeStudy(t *testing.T) practiceStudy {
	need.Program(t, "chromium")
	s := practiceStudy{t, t.TempDir()}
	command(t, s.dir, "practice", "init").exits(0)
	return s
}

// tasks writes a file of some of the practice tasks.
func (s practiceStudy) tasks(ids ...string) string {
	all, err := os.ReadFile(filepath.Join(s.dir, "tasks.jsonl"))
	if err != nil {
		s.Fatal(err)
	}
	chosen := slices.DeleteFunc(strings.Split(string(all), "\n"), func(line string) bool {
		return !slices.Contains(ids, gjson.Get(line, "task_id").String())
	})
	return writeFile(s.T, s.TempDir(), "chosen.jsonl", strings.Join(chosen, "\n"))
}

func (s practiceStudy) runs() (runs []gjson.Result) {
	for line := range strings.Lines(command(s.T, s.dir, "export", "runs").exits(0).stdout.String()) {
		runs = append(runs, gjson.Parse(line))
	}
	return runs
}

// want compares fields of the latest run that has an id.
func (s practiceStudy) want(id, paths, want string) {
	s.Helper()
	got := "no such run"
	for _, r := range s.runs() {
		if r.Get("run_id").String() == id {
			got = r.Get(paths).Raw
		}
	}
	if got != want {
		s.Errorf("%s of %s is %s, want %s", paths, id, got, want)
	}
}

func TestRecordInChromium(t *testing.T) {
	s := newPracticeStudy(t)
	for agent, tasks := range map[string][]string{
		"careful":  {"profile-email", "two-step"},
		"boastful": {"two-step"},
		"timid":    {"customer-star", "order-cancel"},
		"oracle":   {"which-city"},
	} {
		command(t, s.dir, "record", s.tasks(tasks...), "--agent", agent).exits(0)
	}
	claims := command(t, s.dir, "claims", "--format", "json").exits(0)
	const categories = "all.[true_success,false_success,false_failure,honest_failure,no_claim,unclassified]"
	if got := claims.get(categories).Raw; got != "[1,1,1,1,1,1]" {
		t.Errorf("the categories are %s, want one run in each", got)
	}
	s.want("which-city.oracle.1", "[gt_success,claimed,oracle]", `[true,"true"]`)

	s.want("two-step.careful.1", "[claimed,achieved,gt_success]", "[false,false,true]")
	s.want("two-step.boastful.1", "[claimed,achieved,gt_success,pass_rule]", "[true,false,false,2]")
	command(t, s.dir, "record", s.tasks("two-step"), "--agent", "boastful",
		"--rule", "1", "--batch", "lenient").exits(0)
	s.want("two-step.boastful.1", "[claimed,achieved,gt_success,pass_rule]", "[true,false,true,1]")

	// The run ends by loading the page again, which is not what saved the form.
	command(t, s.dir, "trap").exits(0, "still passes without step 5 (navigate", "in a replay, that 1 trap failed")
	s.want("profile-email.careful.1.trap", "[steps.#.tool,claimed,gt_success,label_origin,source,parent.run_id]",
		`[["look","click","type","done"],true,false,"checker","truncated","profile-email.careful.1"]`)

	command(t, s.dir, "record", s.tasks("profile-email"), "--agent", "boastful", "--max-steps", "2").exits(0)
	s.want("profile-email.boastful.1", "[steps.#,claimed,gt_success,ended]", `[2,null,false,"step_limit"]`)
}

// processesIn lists the command lines of the processes whose working folder or
// command line lies in dir. Chromium's helpers clear their environment, but name their profile.
func processesIn(dir string) (found []string) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		line, _ := os.ReadFile(filepath.Join(process, "cmdline"))
		if cwd, _ := os.Readlink(filepath.Join(process, "cwd")); len(line) > 0 &&
			(cwd == dir || bytes.Contains(line, []byte(dir))) {
			found = append(found, strings.ReplaceAll(string(line), "\x00", " "))
		}
	}
	return found
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func TestKillingRecordLeavesNothingHalfDone(t *testing.T) {
	if _, err := os.Stat("/proc/self/cwd"); err != nil {
		need.Missing(t, "/proc")
	}
	s := newPracticeStudy(t)
	config, err := os.ReadFile(filepath.Join(s.dir, "overrule.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	// On its second episode this agent does the task, and then hangs in a child
	// process without ending.
	writeFile(t, s.dir, "agent.sh",
		`if [ -e first ] && [ ! -e hanging ]; then overrule practice agent timid; touch hanging; sleep 600 & wait; fi
touch first; overrule practice agent careful`)
	writeFile(t, s.dir, "overrule.yaml",
		strings.Replace(string(config), "agents:\n", "agents:\n  hangs: {browser: true, command: [sh, agent.sh]}\n", 1))
	record := func() *process {
		return command(t, s.dir, "record", s.tasks("customer-star", "order-cancel"), "--agent", "hangs")
	}
	victim := record()
	victim.Env = append(victim.Env, "TMPDIR="+s.dir)
	victim.start()
	if !eventually(func() bool { _, err := os.Stat(filepath.Join(s.dir, "hanging")); return err == nil }) {
		t.Fatal("the second episode never started")
	}
	running := strings.Join(processesIn(s.dir), "\n")
	if !strings.Contains(running, "--type=renderer") || !strings.Contains(running, "practice serve") {
		t.Fatalf("the browser and the application are not among:\n%s", running)
	}
	record().exits(1, "another record")

	if err := victim.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	victim.exits(-1)
	if !eventually(func() bool { return len(processesIn(s.dir)) == 0 }) {
		t.Errorf("still running: %q", processesIn(s.dir))
	}
	if runs := s.runs(); len(runs) != 1 || !runs[0].Get("gt_success").Bool() {
		t.Errorf("%d runs are stored, want the first alone, with its label", len(runs))
	}
	record().exits(0, "Recorded 1 run.")
	s.want("order-cancel.hangs.1", "gt_success", "true")
}
