package measure

import (
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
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
				"and the bound counts them under their earlier label",
			counted(setAside, "failed run"))
	}
	if undecided := all.count(all.undecided); undecided > 0 {
		warnings.Addf(finding.SetAsideInBound,
			"nobody could decide the label of %s: the rates leave those out, "+
				"and the bound counts a pass there as a false one", counted(undecided, "run"))
	}
	if failedTraps := failed.count(traps(t)); failedTraps > 0 {
		warnings.Addf(finding.TrapsInBound,
			"%d of the failed runs are traps, so the bound holds for this mix and not for "+
				"natural runs: choose one source with --where",
			failedTraps)
	}
	if all.hard {
		warnings.Addf(finding.HardSet,
			"these runs are a hard set, "+
				"so the bound holds for runs as hard as these and is no population rate")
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
