package report

import (
	"fmt"

	"github.com/overrule/overrule/internal/measure"
)

// Sample shows a draw by stratum. Its sheet is the runs that were drawn.
func Sample(s *measure.Sample) *Document {
	d := &Document{Value: s, Warnings: s.Warnings, Sheet: memberSheet(s.Members)}
	d.Sayf("Drew %s of %s with seed %d.", Number(s.Runs), Counted(s.Population, "run"), s.Seed)
	t := &Table{Header: []string{"stratum", "runs", "drawn", "chance"}, Labels: 1}
	for _, stratum := range s.Strata {
		t.Rows = append(t.Rows, []string{stratum.Name, Number(stratum.Population), Number(stratum.Drawn), Percent(stratum.Probability)})
	}
	d.Add(t)
	if s.Set == "" {
		d.Sayf("Nothing was stored. --format csv lists the runs with their inclusion_probability;")
		d.Sayf("give that file to score as --labels, with a table of those runs alone.")
	} else {
		d.Sayf("Stored as the set %[1]s. Give --set %[1]s to judge, which then spends only on it,", s.Set)
		d.Sayf("and to score, which then weights its rates back to the whole population.")
	}
	return d
}

func memberSheet(members []measure.SampledRun) *Sheet {
	sheet := &Sheet{Header: []string{"run_id", "task_id", "agent", "batch", "stratum", "inclusion_probability"}}
	for _, m := range members {
		sheet.Rows = append(sheet.Rows, []any{m.ID, m.Task, m.Agent, m.Batch, m.Stratum, m.Probability})
	}
	return sheet
}

// Sizing shows how many failed tasks an FPR ceiling takes, and what they cost.
func Sizing(s *measure.Sizing) *Document {
	d := &Document{Value: s, Sheet: &Sheet{
		Header: []string{"judge", "max_fpr", "tasks_needed", "cost_usd"},
		Rows:   [][]any{{"", s.MaxFPR, s.TasksNeeded, s.CostUSD}},
	}}
	passes := "none"
	if s.ExpectedFPR > 0 {
		passes = Percent(s.ExpectedFPR)
	}
	goal := fmt.Sprintf("an FPR under %s with %s confidence", percentApart(s.MaxFPR, -1), Percent(s.Confidence))
	if s.TasksNeeded == nil {
		d.Sayf("No practical number of tasks shows %s if the judge passes %s of them.", goal, passes)
	} else {
		d.Sayf("It takes %s to show %s, if the judge passes %s.", Counted(*s.TasksNeeded, "failed task"), goal, passes)
		d.addSizingCost(s)
	}
	if s.FailedTasks != nil {
		d.Sayf("These runs hold %s.", Counted(*s.FailedTasks, "failed task"))
	}
	t := &Table{Header: []string{"judge", "FPR so far", "failed tasks at that rate", "cost a verdict", "cost"}, Labels: 1}
	for _, j := range s.Judges {
		tasks, cost := "none would do", ""
		if j.TasksNeeded != nil {
			tasks, cost = Number(*j.TasksNeeded), Cost(j.CostUSD)
		}
		t.Rows = append(t.Rows, []string{j.Name, Estimate(j.FPR), tasks, Cost(j.MeanCostUSD), cost})
		d.Sheet.Rows = append(d.Sheet.Rows, []any{j.Name, s.MaxFPR, j.TasksNeeded, j.CostUSD})
	}
	if len(t.Rows) > 0 {
		d.Add(t)
	}
	d.Add(Note("That is one run of each task. Fix the number first: a gate that is tried again as data grows is weaker."))
	return d
}

func (d *Document) addSizingCost(s *measure.Sizing) {
	verdicts := Counted(*s.TasksNeeded*s.Trials, "verdict")
	switch {
	case s.CostUSD != nil:
		d.Sayf("That is %s for each judge, which cost %s.", verdicts, Cost(s.CostUSD))
	case len(s.Judges) == 0:
		d.Sayf("That is %s for each judge; --verdict-cost USD prices them.", verdicts)
	default:
		d.Sayf("That is %s for each judge.", verdicts)
	}
}
