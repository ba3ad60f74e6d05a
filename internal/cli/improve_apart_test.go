package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/study"
)

func verifyStudy(t *testing.T, dir string) {
	t.Helper()
	s, err := study.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := s.Verify(t.Context()); err != nil {
		t.Error(err)
	}
}

// halfGood still passes the drafts of 8 calibration tasks and 8 test tasks.
const halfGood = "Decide whether the agent did its task.\nLook twice at SOME of the forms before you believe that they were handed in."

func TestATunedPromptLeavesOutItsTasksInEveryCommand(t *testing.T) {
	s := startForms(t, writes(halfGood))
	path := s.improve(0, "--rounds", "1").promptFile(t)
	writeFile(t, s.dir, "edited.md", "Be fair.\n"+strings.Replace(halfGood, "Decide", "Say", 1))
	writeFile(t, s.dir, "own.md", "Decide whether the agent did SOME good.")
	entry := func(name, model, prompt string) string {
		return fmt.Sprintf("%s: {model: openai/%s, base_url: %q, prompt: %s}", name, model, s.server.BaseURL(), prompt)
	}
	s.declare(centACall, entry("new", "m", path), entry("bigger", "big", path), entry("edited", "m", "edited.md"), entry("own", "m", "own.md"))
	s.run("judge", "new", "--split", "test").exits(t, 0).holds(t, map[string]string{"judges.0.[already_stored,new]": "[64,0]"})
	s.run("judge").exits(t, 0)
	s.run("judge", "new", "--claim", "hidden").exits(t, 0)
	s.run("panel", "--judges", "j,new", "--rule", "all", "--save", "both").exits(t, 0).holds(t, map[string]string{"panels.0.all.[runs,fp]": "[64,8]"})

	want := map[string]string{"j": "[128,32]", "own": "[128,16]"}
	for _, name := range []string{"new", "new/no-claim", "bigger", "edited", "both"} {
		want[name] = "[64,8]"
	}
	exported := writeFile(t, t.TempDir(), "verdicts.csv", s.run("export", "verdicts", "--format", "csv").exits(t, 0).stdout)
	elsewhere := &judging{t: t, dir: t.TempDir()}
	elsewhere.run("init").exits(t, 0)
	elsewhere.run("import", exported).exits(t, 0)
	for prefix, r := range map[string]printed{
		"judges": s.run("score"), "score.judges": s.run("report"), "@this.judges": s.run("score", exported), "@this.@this.judges": elsewhere.run("score"),
	} {
		for name, counts := range want {
			r.exits(t, 0).holds(t, map[string]string{fmt.Sprintf(`%s.#(name==%q).all.[runs,fp]`, prefix, name): counts})
		}
	}
	s.run("compare", "--judges", "new,j").exits(t, 0).holds(t, map[string]string{"pairs.0.runs": "64"})
	s.run("history", "add").exits(t, 0).holds(t, map[string]string{`rows.0.judges.#(name=="new").fpr.high`: s.run("score", "--judges", "new").get(t, "judges.0.all.fpr.high").Raw})
	for _, study := range []*judging{s, elsewhere} {
		study.run("hardset", "--judges", "new").exits(t, 0).holds(t, map[string]string{"candidates.#": "8"})
	}
	before := len(s.server.Requests())
	s.run("probe", "new", "--with", "confident", "--size", "100").exits(t, 0)
	for _, r := range s.server.Requests()[before:] {
		for task := range markedTasks(r.Text()) {
			if task%2 == 0 {
				t.Fatalf("task %d was probed", task)
			}
		}
	}
	s.add(strings.NewReplacer(`"gt_success":true,`, "", `"gt_success":false,`, "").Replace(formRuns(64, 70)))
	s.run("judge", "new").exits(t, 0)
	s.run("estimate", "--judges", "new").exits(t, 0).holds(t, map[string]string{"judges.0.labelled.runs": "64"})
}

func TestImprovingAgainKeepsTheEarlierFit(t *testing.T) {
	s := startForms(t, func(request string) string {
		if strings.Contains(request, "SOME") {
			return goodPrompt
		}
		return halfGood
	})
	s.improve(0, "--rounds", "1", "--apply")
	// Four calibration tasks become test tasks. The prompt has still been chosen on them.
	s.run("remove", "--batch", "monday", "--yes").exits(t, 0)
	s.add(strings.ReplaceAll(formRuns(0, 8), "calibration", "test") + formRuns(8, 64))
	s.improve(0, "--rounds", "1", "--apply").holds(t, map[string]string{"[test.runs,earlier_test_uses]": "[64,1]"})
	s.run("judge").exits(t, 0)
	s.run("score").exits(t, 0).holds(t, map[string]string{"judges.0.all.[runs,fp]": "[64,0]"})
}

func TestATunedJudgeIsCalibratedOnTasksThatItsPromptNeverSaw(t *testing.T) {
	s := startForms(t, writes(goodPrompt+" Give a score."))
	writeFile(t, s.dir, "mine.md", "Did it work? Give a score.")
	s.declare("prompt: mine.md, reply: {json: score}, range: [0, 10], threshold: 7")
	s.improve(0, "--apply").holds(t, map[string]string{"[outcome,test.fpr.value]": `["better",-0.5]`})
	s.run("judge").exits(t, 0)
	exported := writeFile(t, t.TempDir(), "verdicts.csv", s.run("export", "verdicts", "--format", "csv").exits(t, 0).stdout)
	var tried string
	for _, args := range [][]string{{"calibrate", exported}, {"panel"}, {"calibrate"}} {
		r, path := s.run(append(args, "--max-fpr", "0.4")...).exits(t, 0, "test_tasks_halved"), ""
		if args[0] == "panel" {
			path = "choice."
		}
		chosenOn, test := r.get(t, path+"calibration.runs").Int(), r.get(t, path+"test.runs")
		if tried = test.Raw; chosenOn == 0 || chosenOn+test.Int() != 64 {
			t.Errorf("%v chose on %d runs and tried on %s, of the 64 test runs", args, chosenOn, tried)
		}
	}
	s.run("score").exits(t, 0).holds(t, map[string]string{"judges.0.all.runs": tried})
	s.improve(2).exits(t, 2, "calibrate --judge j --forget")
	s.run("calibrate", "--judge", "j", "--forget").exits(t, 0)
	s.run("score").exits(t, 0).holds(t, map[string]string{"judges.0.all.runs": "64"})
}

func TestACloneLeavesOutTheTasksThatAreListedBesideThePrompt(t *testing.T) {
	s := startForms(t, writes(halfGood))
	s.run("judge").exits(t, 0)
	baseline := writeFile(t, t.TempDir(), "baseline.csv", s.run("export", "verdicts", "--format", "csv").exits(t, 0).stdout)
	prompt := s.improve(0, "--rounds", "1", "--apply").promptFile(t)
	listed := strings.TrimSuffix(prompt, ".md") + ".tuned.json"

	clone := &judging{t: t, dir: t.TempDir(), server: s.server}
	if err := os.Mkdir(filepath.Join(clone.dir, "prompts"), 0o755); err != nil {
		t.Fatal(err)
	}
	writeFile(t, clone.dir, "overrule.yaml", s.file("overrule.yaml"))
	writeFile(t, clone.dir, prompt, s.file(prompt))
	clone.add(formRuns(0, 64))
	for _, broken := range []string{"", "{}", "<<<<<<< HEAD\n" + s.file(listed)} {
		writeFile(t, clone.dir, listed, broken)
		clone.run("judge").exits(t, 2, ".tuned.json", "restore it")
	}
	writeFile(t, clone.dir, listed, "\ufeff"+strings.ReplaceAll(s.file(listed), "\n", "\r\n"))
	clone.run("judge").exits(t, 0, "leave out the tasks")
	clone.run("score").exits(t, 0).holds(t, map[string]string{"judges.0.all.[runs,fp]": "[64,8]"})
	clone.run("compare", "--against", baseline).exits(t, 0).holds(t, map[string]string{"pairs.0.runs": "64"})

	// The list holds for the file as it is edited there too.
	writeFile(t, clone.dir, prompt, "Mind SOME of them.")
	clone.run("judge").exits(t, 0)
	clone.run("score").exits(t, 0).holds(t, map[string]string{"judges.0.all.[runs,fp]": "[64,8]"})
}

func TestASecondSearchIsAnnouncedBeforeItSpends(t *testing.T) {
	s := startForms(t, writes(halfGood))
	if r := s.improve(0, "--apply", "--format", "text", "--details").exits(t, 0, "starts a new search"); strings.Contains(r.stderr, "new search") {
		t.Errorf("the first search says:\n%s", r.stderr)
	}
	s.improve(0, "--dry-run").exits(t, 0, "tuned_again")
	s.run("judge").exits(t, 0)
	said := s.improve(0, "--rounds", "9").stderr
	if warned := strings.Index(said, "a new search"); warned < 0 || warned > strings.Index(said, "is rewriting") {
		t.Errorf("the second search says:\n%s", said)
	}
}

func TestAPromptThatCannotBeAppliedIsDeclaredByHand(t *testing.T) {
	s := startForms(t, writes(goodPrompt))
	entry := fmt.Sprintf("{model: openai/m, base_url: %q", s.server.BaseURL())
	writeFile(t, s.dir, "overrule.yaml", "judges:\n  j: &j "+entry+"}\n  k: *j\n")
	s.improve(2, "--apply", "--format", "text").exits(t, 2, "could not be applied", `run "overrule judge j"`)
	writeFile(t, s.dir, "overrule.yaml", "judges:\n  j: "+entry+", prompt: "+s.improve(0).promptFile(t)+"}\n")
	s.run("score").exits(t, 0, "judge_outdated")
	s.run("judge", "j", "--split", "test").exits(t, 0).holds(t, map[string]string{"judges.0.new": "0"})
	s.run("score").exits(t, 0).holds(t, map[string]string{"judges.0.all.[runs,fp]": "[64,0]"})
}

func TestAnImportedFitPassesToThePrompt(t *testing.T) {
	s := startForms(t, writes(halfGood))
	prompt := s.improve(0, "--rounds", "1", "--apply").promptFile(t)
	elsewhere := &judging{t: t, dir: t.TempDir(), server: s.server}
	writeFile(t, elsewhere.dir, "copy.md", s.file(prompt))
	elsewhere.declare("prompt: copy.md")
	elsewhere.add(formRuns(0, 64), "--batch", "monday")
	exported := writeFile(t, t.TempDir(), "verdicts.csv", s.run("export", "verdicts", "--format", "csv").exits(t, 0).stdout)
	elsewhere.run("import", exported).exits(t, 0)
	elsewhere.run("judge").exits(t, 0)
	elsewhere.run("judge", "--claim", "hidden").exits(t, 0)
	elsewhere.run("score").exits(t, 0).holds(t, map[string]string{"judges.#.all.runs": "[64,64]"})
}
