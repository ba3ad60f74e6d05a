package cli

import (
	"strings"
	"testing"
)

// wantNext checks the commands that a result in text ends with.
func (s *judging) wantNext(args []string, want ...string) {
	s.t.Helper()
	var got []string
	for line := range strings.Lines(s.run(append(args, "--format=text")...).exits(s.t, 0).stdout) {
		if _, command, found := strings.Cut(line, ": overrule "); found {
			got = append(got, strings.TrimSuffix(command, " -C "+s.dir+"\n"))
		}
	}
	if strings.Join(got, "; ") != strings.Join(want, "; ") {
		s.t.Errorf("after %v come %q, want %q", args, got, want)
	}
}

func TestTheNextCommandFitsTheStudy(t *testing.T) {
	s := startWithNoJudge(t)
	s.dir = t.TempDir()
	runs := writeFile(t, t.TempDir(), "runs.jsonl",
		`{"run_id":"a","instruction":"Save","steps":["click"],"claimed":true}
		{"run_id":"b","instruction":"Send","steps":["click"],"claimed":true}`)
	labels := writeFile(t, t.TempDir(), "labels.csv", "run_id,gt_success\na,true\nb,false\n")
	const page = "report -o report.html"

	s.wantNext([]string{"init"}, "import PATH")
	s.wantNext([]string{"import", runs, "--dry-run"}, "import "+runs)
	s.wantNext([]string{"import", runs}, "judge --model PROVIDER/NAME", "label")
	s.wantNext([]string{"judge", "self-report", "--dry-run", "--limit=1"}, "judge self-report --limit 1")
	s.wantNext([]string{"judge", "self-report", "--limit=1"}, "judge self-report", page)
	s.wantNext([]string{"judge", "self-report"}, page, "label")
	s.wantNext(append([]string{"judge"}, s.model("openai/m")...), page, "probe --dry-run")
	s.wantNext([]string{"probe", "--dry-run", "--limit=1"}, "probe --limit 1")
	s.run("probe").exits(t, 0)
	s.wantNext([]string{"judge"}, page, "label")
	s.wantNext([]string{"import", labels}, "score", page)
	s.wantNext([]string{"remove", "--unbatched", "--dry-run"}, "remove --unbatched --yes")
}

func TestAnImportLosesNoWarning(t *testing.T) {
	runs := writeFile(t, t.TempDir(), "runs.jsonl",
		`{"run_id":"a","instruction":"Save","steps":[{"action":"click","screenshot":"gone.png"}]}
		{"run_id":"b","instruction":"Save","steps":[{"action":"click","reward":1}],"gt_success":true}
		{"run_id":"c","instruction":"Save","steps":["click"]}
		{"run_id":"c","instruction":"Save","steps":["click"]}`)
	dir := t.TempDir()
	all := overrule(t, "import", runs, "-C", dir, "--format=json").exits(t, 0).get(t, "warnings.#.message").Array()
	if len(all) != 4 {
		t.Fatalf("the warnings are %v, want 4", all)
	}
	if brief := overrule(t, "import", runs, "-C", dir).exits(t, 0, "--details shows 1 more warning"); strings.Count(brief.stderr, "warning:") != 3 {
		t.Errorf("text has these warnings:\n%s", brief.stderr)
	}
	for _, message := range all {
		overrule(t, "import", runs, "-C", dir, "--details").exits(t, 0, message.Str)
	}
	overrule(t, "judge", "self-report", "-C", dir).exits(t, 0)
	overrule(t, "score", "-C", dir, "--details").exits(t, 0, "at import:", `"reward"`)
}

func TestAPythonFunctionThatIsLeftOutIsAFinding(t *testing.T) {
	s := startWithNoJudge(t)
	s.declare("", "mine: {kind: python, fingerprint: abc}")
	s.shows(s.judge(0, 0, "--dry-run"), "warnings.0.code", `"function_left_out"`)
	s.shows(s.judge(0, 2), "warnings.0.code", `"function_left_out"`, "judges.#", 1)
}
