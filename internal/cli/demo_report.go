package cli

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/recorder/practice"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
)

// demoFindings hold what score and claims would print.
type demoFindings struct {
	Dir    string                `json:"dir"`
	Score  *measure.Scores       `json:"score"`
	Claims *measure.ClaimTallies `json:"claims"`

	example *report.Table
}

func (f *demoFindings) loadExample(tx *study.Tx) error {
	id, _, err := tx.FindRun(practice.Example)
	if err != nil {
		return err
	}
	r, runErr := tx.Run(id)
	truth, labelErr := tx.Label(id)
	if err := errors.Join(runErr, labelErr); err != nil {
		return err
	}
	f.example = &report.Table{Header: []string{"one of them", r.ID}, Labels: 2, Rows: [][]string{
		{"the task", r.Instruction}, {"the agent", r.FinalMessage}, {"the database", truth.Detail},
	}}
	return nil
}

func (f *demoFindings) document() *report.Document {
	doc := &report.Document{Value: f, Sheet: report.Score(f.Score, true).Sheet}
	doc.Sayf("%s is a study of %s on %s in a shop's back office.", f.Dir, report.Counted(f.Claims.Runs, "run"), report.Counted(f.Score.Tasks, "task"))
	doc.Sayf("They were recorded in Chromium, and the shop's database says what happened.")
	doc.Sayf("The agents are scripts, not models: the figures only show how Overrule works.")
	f.addClaims(doc)
	f.addJudges(doc)
	in := " -C " + shellWord(f.Dir)
	doc.Add(report.Heading("What to try next"), &report.Table{Header: []string{"to", "run"}, Labels: 2, Rows: [][]string{
		{"see the runs", "overrule view" + in},
		{"see every figure", "overrule score" + in},
		{"compare the judges", "overrule compare" + in},
		{"add a real judge", "overrule demo " + shellWord(f.Dir) + " --model PROVIDER/NAME"},
		{"record in Chromium", "overrule record " + shellWord(filepath.Join(f.Dir, practice.TasksFile)) + in + " --agent sloppy"},
		{"use your own verdicts", "overrule score verdicts.csv"},
	}})
	return doc
}

func (f *demoFindings) addClaims(doc *report.Document) {
	all := f.Claims.All
	doc.Add(report.Heading("Can the agents be believed?"))
	doc.Sayf("%s of %s of success were false: %s.",
		report.Number(all.FalseSuccess), report.Counted(all.TrueSuccess+all.FalseSuccess, "claim"), report.Between(all.FalseSuccessRate))
	doc.Add(f.example)
	claims := &report.Table{Header: []string{"agent", "true success", "false success", "false failure", "honest failure", "no claim"}, Labels: 1}
	byAgent := f.Claims.By[table.Agent]
	for _, agent := range slices.Sorted(maps.Keys(byAgent)) {
		t, row := byAgent[agent], []string{agent}
		for _, n := range []int{t.TrueSuccess, t.FalseSuccess, t.FalseFailure, t.HonestFailure, t.NoClaim} {
			row = append(row, report.Number(n))
		}
		claims.Rows = append(claims.Rows, row)
	}
	doc.Add(claims)
}

func (f *demoFindings) addJudges(doc *report.Document) {
	doc.Add(report.Heading("Can the judges be believed?"))
	judges := &report.Table{Header: []string{"judge", "failed runs passed", "successful runs passed", "traps passed"}, Labels: 1}
	for _, j := range f.Score.Judges {
		natural, traps := j.By[table.Source][run.SourceNatural], j.By[table.Source][run.SourceTruncated]
		doc.Add(report.Paragraph(report.Headline(j.Name, natural)))
		judges.Rows = append(judges.Rows, []string{
			j.Name, report.Estimate(natural.FPR), report.Estimate(natural.TPR), fmt.Sprintf("%d of %d", traps.FP, traps.FP+traps.TN),
		})
	}
	doc.Add(judges,
		report.Note("last-screen looks for the task's words on the last screen."),
		report.Note("self-report believes the agent, and has no verdict where it claimed nothing."),
		report.Note("A trap is a successful run cut before the step that did the work."),
		report.Note(fmt.Sprintf("Traps count in the last column only. In brackets: the %s interval.", report.Percent(f.Score.Confidence))))
}
