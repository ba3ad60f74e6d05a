package report

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/recorder/practice"
	"github.com/overrule/overrule/internal/workspace/demo"
)

// Demo tells the story of the demo's study.
func Demo(f *demo.Result) *Document {
	doc := &Document{Value: f, Sheet: Score(f.Score, true).Sheet, Warnings: f.Warnings}
	doc.Sayf("%s is a study of %s on %s in a shop's back office.", f.Dir, Counted(f.Claims.Runs, "run"), Counted(f.Score.Tasks, "task"))
	doc.Sayf("They were recorded in Chromium, and the shop's database says what happened.")
	doc.Sayf("The agents are scripts, not models: the figures only show how Overrule works.")
	addDemoClaims(doc, f)
	addDemoJudges(doc, f)
	in := " -C " + shellWord(f.Dir)
	doc.Add(Heading("What to try next"), &Table{Header: []string{"to", "run"}, Labels: 2, Rows: [][]string{
		{"see the runs", "overrule view" + in},
		{"see every figure", "overrule score" + in},
		{"compare the judges", "overrule compare" + in},
		{"add a real judge", "overrule demo " + shellWord(f.Dir) + " --model PROVIDER/NAME"},
		{"record in Chromium", "overrule record " + shellWord(filepath.Join(f.Dir, practice.TasksFile)) + in + " --agent sloppy"},
		{"use your own verdicts", "overrule score verdicts.csv"},
	}})
	return doc
}

func addDemoClaims(doc *Document, f *demo.Result) {
	all := f.Claims.All
	doc.Add(Heading("Can the agents be believed?"))
	doc.Sayf("%s of %s of success were false: %s.",
		Number(all.FalseSuccess), Counted(all.TrueSuccess+all.FalseSuccess, "claim"), Between(all.FalseSuccessRate))
	doc.Add(&Table{Header: []string{"one of them", f.Example.ID}, Labels: 2, Rows: [][]string{
		{"the task", f.Example.Instruction},
		{"the agent", f.Example.FinalMessage},
		{"the database", f.Detail},
	}})
	claims := &Table{Header: []string{"agent", "true success", "false success", "false failure", "honest failure", "no claim"}, Labels: 1}
	byAgent := f.Claims.By[table.Agent]
	for _, agent := range slices.Sorted(maps.Keys(byAgent)) {
		t, row := byAgent[agent], []string{agent}
		for _, n := range []int{t.TrueSuccess, t.FalseSuccess, t.FalseFailure, t.HonestFailure, t.NoClaim} {
			row = append(row, Number(n))
		}
		claims.Rows = append(claims.Rows, row)
	}
	doc.Add(claims)
}

func addDemoJudges(doc *Document, f *demo.Result) {
	doc.Add(Heading("Can the judges be believed?"))
	judges := &Table{Header: []string{"judge", "failed runs passed", "successful runs passed", "traps passed"}, Labels: 1}
	for _, j := range f.Score.Judges {
		natural, traps := j.By[table.Source][run.SourceNatural], j.By[table.Source][run.SourceTruncated]
		doc.Add(Paragraph(Headline(j.Name, natural)))
		judges.Rows = append(judges.Rows, []string{
			j.Name, Estimate(natural.FPR), Estimate(natural.TPR), fmt.Sprintf("%d of %d", traps.FP, traps.FP+traps.TN),
		})
	}
	doc.Add(judges,
		Note("last-screen looks for the task's words on the last screen."),
		Note("self-report believes the agent, and has no verdict where it claimed nothing."),
		Note("A trap is a successful run cut before the step that did the work."),
		Note(fmt.Sprintf("Traps count in the last column only. In brackets: the %s interval.", Percent(f.Score.Confidence))))
}

// PracticeReady says how to go on with a new study of the practice application.
func PracticeReady(dir string) *Document {
	tasks := filepath.Join(dir, practice.TasksFile)
	doc := &Document{
		Value: map[string]any{"tasks": tasks},
		Sheet: &Sheet{Header: []string{"tasks"}, Rows: [][]any{{tasks}}},
	}
	doc.Sayf("The study is ready. Next: overrule record %s -C %s --agent sloppy",
		shellWord(tasks), shellWord(dir))
	return doc
}

// shellWord quotes a path for a command that the user may paste.
func shellWord(path string) string {
	if !strings.ContainsAny(path, " \t'\"$&;|<>()*?[]{}#`!") {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
