package measure

import (
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
)

// splitByTask splits a table into the runs that a choice is made on and those that
// it is tried on, and warns of what weakens a guarantee drawn from them.
// The choice is to be stored with the tasks that it returns.
func splitByTask(
	t *table.Table, judges []*table.Judge, warnings *finding.List,
) (calibration, test *Runs, chosenOn table.TaskSet) {
	all := RunsOf(t)
	splits := t.Splits()
	inTest := func(row int) bool { return splits.At(row) == table.Test }
	failed := all.Keep(func(row int) bool { return all.labelForBounds(row) == label.No })
	warnings.Add(all.splitOverlap()...)
	warnings.Add(doubtfulLabels(all.Basis(0))...)
	warnings.Add(taskWarnings(t)...)
	if setAside := failed.count(all.setAside); setAside > 0 {
		warnings.Addf(finding.SetAsideInBound,
			"an audit set aside %s: the rates leave those out, "+
				"but to be safe the test of --max-fpr still counts them as failed",
			counted(setAside, "failed run"))
	}
	if undecided := all.count(all.undecided); undecided > 0 {
		warnings.Addf(finding.SetAsideInBound,
			"nobody could decide the label of %s: the rates leave those out, "+
				"but to be safe the test of --max-fpr counts a pass there as a false pass",
			counted(undecided, "run"))
	}
	if failedTraps := failed.count(traps(t)); failedTraps > 0 {
		advice := "choose one source with --where"
		if all.count(matching(t.Columns[table.Source], run.SourceNatural)) > 0 {
			advice = "add --where source=" + run.SourceNatural
		}
		warnings.Addf(finding.TrapsInBound,
			"the failed runs include %s (runs cut short), which the headline of score leaves out: "+
				"for an FPR on real runs alone, %s",
			counted(failedTraps, "trap"), advice)
	}
	if all.hard {
		warnings.Addf(finding.HardSet,
			"these runs are a hard set, picked for judges' errors, "+
				"so the FPR holds for runs as hard as these and not for ordinary ones")
	}
	chosenOn = table.TaskSet{Split: table.Calibration}
	calibration, test = all.Keep(func(row int) bool { return !inTest(row) }), all.Keep(inTest)
	var fit table.Fit
	var tuned []*table.Judge
	for _, j := range judges {
		if all.count(j.Fit.TunedOn) > 0 {
			fit.Include(j.Fit)
			tuned = append(tuned, j)
		}
	}
	if tuned == nil {
		return calibration, test, chosenOn
	}
	// A prompt does too well on the tasks that it was written from, so no bound holds there.
	warnings.Addf(finding.TestTasksHalved, "the prompt of %s was tuned on the calibration tasks, "+
		`so "calibration" here is one half of the test tasks, and "test" the other`,
		shortList(memberNames(tuned)))
	unseen := test.Keep(func(row int) bool { return !fit.TunedOn(row) })
	calibration = unseen.Keep(t.InFirstHalf)
	chosenOn.Tasks = t.Take(calibration.rows).TaskNames()
	return calibration, unseen.Keep(func(row int) bool { return !t.InFirstHalf(row) }), chosenOn
}
