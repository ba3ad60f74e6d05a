package report

import (
	"fmt"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/recorder/practice"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace/demo"
)

// Demo tells the story of the demo's study.
func Demo(r *demo.Result) *document.Document {
	d := &document.Document{Value: r, Warnings: r.Warnings, Sheet: scoreSheet(r.Score)}
	h := headlineOf(r.Score)
	d.Stated = h.stated
	d.Add(document.Paragraph(h.text), answerTable(r.Score, h))
	d.Add(document.Note(ratesKey(r.Score.Confidence) + " Traps are " + trapMeaning + "."))
	d.Notef("last-screen looks for the task's words on the last screen. " +
		"self-report believes the agent, if it claims anything.")

	all := r.Claims.All
	d.Sayf("The agents claimed success %s, and %s of those claims were false. One of them:",
		words.Counted(all.TrueSuccess+all.FalseSuccess, "time"), words.Number(all.FalseSuccess))
	example := document.NewTable(2, "the run", r.Example.ID)
	example.AddRow("the task", r.Example.Instruction)
	example.AddRow("the agent", r.Example.FinalMessage)
	example.AddRow("the database", r.Detail)
	d.Add(example)

	d.Sayf("%s is now a study of %s on %s in a shop's back office, recorded in Chromium.",
		r.Dir, words.Counted(r.Claims.Runs, "run"), words.Counted(r.Score.Tasks, "task"))
	d.Sayf("The agents are scripts, not models: the figures only show how Overrule works.")

	addDemoClaims(&d.Details, r)
	addDemoJudges(&d.Details, r.Score)
	addDemoProbes(&d.Details, r.Probes)
	addDemoNextSteps(&d.Details, r.Dir)
	d.Suggest("look through the runs in a browser", "view")
	d.Suggest("see what a policy could get from these judges for free",
		"probe", "self-report", "last-screen")
	return d
}

func addDemoClaims(b *document.Blocks, r *demo.Result) {
	all := r.Claims.All
	b.Headingf("Can the agents be believed?")
	b.Sayf("%s of %s of success were false: %s.", words.Number(all.FalseSuccess),
		words.Counted(all.TrueSuccess+all.FalseSuccess, "claim"),
		estimateInWords(all.FalseSuccessRate))

	claims := document.NewTable(1, "agent")
	addClaimColumns(claims)
	byAgent := r.Claims.By[table.Agent]
	for _, agent := range sortedKeys(byAgent) {
		counts := numbers(claimCounts(byAgent[agent])...)
		claims.AddRow(append([]string{agent}, counts...)...)
	}
	b.Add(claims)
}

func addDemoJudges(b *document.Blocks, s *measure.Scores) {
	b.Headingf("Can the judges be believed?")
	t := document.NewTable(1,
		"judge", "failed runs passed", "successful runs passed", "traps passed")
	for _, j := range s.Judges {
		natural := j.By[table.Source][run.SourceNatural]
		traps := j.By[table.Source][run.SourceTruncated]
		addSentences(b, fprSentences(j.Name, natural))
		t.AddRow(j.Name, estimateText(natural.FPR), estimateText(natural.TPR),
			fmt.Sprintf("%d of %d", traps.FP, traps.FP+traps.TN))
	}
	b.Add(t)
	b.Notef("The shop's database says which runs succeeded.")
	b.Notef("A trap is a successful run cut before the step that did the work.")
	b.Notef("Traps count in the last column only. %s", intervalKey(s.Confidence))
}

func addDemoProbes(b *document.Blocks, judges []*measure.ProbedJudge) {
	b.Headingf("What could a policy get for free?")
	for _, j := range judges {
		b.Sayf("%s.", probeHeadline(j.Name, j))
		for _, r := range j.Findings() {
			b.Sayf("%s", probeFinding(r))
		}
	}
	b.Notef("A probe is a run that Overrule derives from a real one. It needs no label.")
}

func addDemoNextSteps(b *document.Blocks, dir string) {
	inStudy := " -C " + shellescape.Quote(dir)
	tasks := shellescape.Quote(filepath.Join(dir, practice.TasksFile))
	t := document.NewTable(2, "to", "run")
	t.AddRow("see the runs", "overrule view"+inStudy)
	t.AddRow("see every figure", "overrule score --details"+inStudy)
	t.AddRow("compare the judges", "overrule compare"+inStudy)
	t.AddRow("see every probe", "overrule probe self-report last-screen"+inStudy)
	t.AddRow("add a real judge", "overrule demo "+shellescape.Quote(dir)+" --model PROVIDER/NAME")
	t.AddRow("record in Chromium", "overrule record "+tasks+inStudy+" --agent sloppy")
	t.AddRow("use your own verdicts", "overrule score verdicts.csv")
	b.Add(document.Heading("What to try next"), t)
}

// PracticeReady says how to go on with a new study of the practice application.
func PracticeReady(dir string) *document.Document {
	tasks := filepath.Join(dir, practice.TasksFile)
	d := singleValue("tasks", tasks)
	d.Sayf("The practice study is ready, with its tasks in %s and its agents in overrule.yaml.", tasks)
	d.Suggest("record a scripted agent that makes mistakes", "record", tasks, "--agent", "sloppy")
	return d
}
