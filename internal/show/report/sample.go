package report

import (
	"fmt"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// Sample shows a draw by stratum. Its sheet is the runs that were drawn.
func Sample(s *measure.Sample) *document.Document {
	d := &document.Document{Value: s, Warnings: s.Warnings, Sheet: memberSheet(s.Members)}
	drew := fmt.Sprintf("Drew %s of %s with seed %d",
		words.Number(s.Runs), words.Counted(s.Population, "run"), s.Seed)
	if s.Set == "" {
		d.Sayf("%s. Nothing was stored, since the runs came from a file.", drew)
	} else {
		d.Sayf("%s, and stored them as the set %q.", drew, s.Set)
	}
	shown := firstN(s.Strata, mostStrata)
	d.Add(strataTable(shown))
	if len(shown) < len(s.Strata) {
		d.Notef("These are the first %d of %s.", len(shown), words.Counted(len(s.Strata), "group"))
		d.Details.Add(strataTable(s.Strata[len(shown):]))
	}
	if s.Set == "" {
		d.Sayf("To weight the drawn runs back to all the runs, give score a table of just those, " +
			"and their list as --labels.")
		d.SuggestAgain("list the drawn runs, each with its chance of being drawn", "--format", "csv")
		return d
	}
	d.Sayf("With --set %s, judge spends only on these runs, "+
		"and score weights its rates to stand for all %s.", s.Set, words.Number(s.Population))
	d.Suggest("judge just these runs", "judge", "--set", s.Set)
	d.Suggest("score the verdicts that they have", "score", "--set", s.Set)
	return d
}

// mostStrata is how many of a sample's groups the answer has. Its details have the others.
const mostStrata = 10

func strataTable(strata []measure.Stratum) *document.Table {
	t := document.NewTable(1, "group", "runs", "drawn", "chance of being drawn")
	for _, stratum := range strata {
		t.AddRow(stratum.Name,
			words.Number(stratum.Population), words.Number(stratum.Drawn),
			percent(stratum.Probability))
	}
	return t
}

func memberSheet(members []measure.SampledRun) *document.Sheet {
	sheet := document.NewSheet(
		"run_id", "task_id", "agent", "batch", "stratum", "inclusion_probability")
	for _, m := range members {
		sheet.AddRow(m.ID, m.Task, m.Agent, m.Batch, m.Stratum, m.Probability)
	}
	return sheet
}

// Sizing shows how many failed tasks an FPR ceiling takes, and what they cost.
func Sizing(s *measure.Sizing) *document.Document {
	d := &document.Document{Value: s, Warnings: s.Warnings}
	d.Sheet = document.NewSheet("judge", "max_fpr", "tasks_needed", "cost_usd")
	d.Sheet.AddRow("", s.MaxFPR, s.TasksNeeded, s.CostUSD)
	addTasksNeeded(&d.Blocks, s)
	if s.FailedTasks != nil {
		d.Sayf("You have failed runs from %s.", words.Counted(*s.FailedTasks, "task"))
	}
	for _, j := range s.Judges {
		d.Sheet.AddRow(j.Name, s.MaxFPR, j.TasksNeeded, j.CostUSD)
	}
	shown := firstN(s.Judges, mostCompared)
	addJudgeNeeds(&d.Blocks, shown)
	if len(shown) < len(s.Judges) {
		d.Notef("These are the first %d of %d judges.", len(shown), len(s.Judges))
		addJudgeNeeds(&d.Details, s.Judges[len(shown):])
	}
	if len(shown) > 0 {
		d.Notef(`"Failed runs needed" is at that FPR, with a missing verdict counted as a pass. %s`,
			intervalKey(s.Confidence))
	}
	if s.Traps > 0 && len(shown) > 0 {
		d.Sayf("%s", trapsIncluded(s.Traps))
	}
	d.Sayf("Decide on the number before you judge: if you add runs until the limit is met, " +
		"it may be met by luck.")
	return d
}

func addJudgeNeeds(b *document.Blocks, judges []measure.JudgeNeed) {
	t := document.NewTable(1, "judge", "FPR so far", "failed runs needed", "cost per verdict", "cost")
	for _, j := range judges {
		tasks, cost := "no number would do", ""
		if j.TasksNeeded != nil {
			tasks, cost = words.Number(*j.TasksNeeded), words.Cost(j.CostUSD)
		}
		t.AddRow(j.Name, estimateText(j.FPR), tasks, words.Cost(j.MeanCostUSD), cost)
		addCaveats(b, j.Name, j.Caveats)
	}
	addIfRows(b, t)
}

func addTasksNeeded(b *document.Blocks, s *measure.Sizing) {
	const noLimit = -1
	passes := "none"
	if s.ExpectedFPR > 0 {
		passes = percent(s.ExpectedFPR)
	}
	goal := fmt.Sprintf("a false pass rate (FPR) under %s with %s confidence",
		percentApart(s.MaxFPR, noLimit), percent(s.Confidence))
	if s.TasksNeeded == nil {
		b.Sayf("No practical number of tasks shows %s if the judge passes %s of them.",
			goal, passes)
		return
	}
	tasks := *s.TasksNeeded
	b.Sayf("It takes %s, each from a different task, to show %s.",
		words.Counted(tasks, "failed run"), goal)
	b.Sayf("That holds if the judge passes %s of them (--expect-fpr).", passes)
	price := ""
	if s.CostUSD != nil {
		price = ", which cost " + words.Cost(s.CostUSD)
	} else if len(s.Judges) == 0 {
		price = "; give --verdict-cost USD to see what they cost"
	}
	b.Sayf("It means %s for each judge%s.", words.Counted(tasks*s.Trials, "verdict"), price)
}
