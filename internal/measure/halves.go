package measure

import (
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure/stats"
)

// halves splits a table into the runs that a choice is made on and those that
// it is tried on, and warns of what weakens a guarantee drawn from them.
func halves(t *table.Table, warnings *finding.List) (calibration, test *Runs) {
	all, splits := RunsOf(t), t.Splits()
	inTest := func(row int) bool { return splits.At(row) == table.Test }
	failed := all.Keep(func(row int) bool { return all.earlierLabel(row) == label.No })
	warnings.Add(warningsOf(slices.Concat(all.splitOverlap(), doubtfulLabels(all.Basis(0))))...)
	if setAside := failed.count(all.setAside); setAside > 0 {
		warnings.Addf("set_aside_in_bound", "an audit set aside %s: the rates leave those out, and the bound counts them under their earlier label", counted(setAside, "failed run"))
	}
	if traps := failed.count(all.traps()); traps > 0 {
		warnings.Addf("traps_in_bound", "%d of the failed runs are traps, so the bound holds for this mix and not for natural runs: choose one source with --where", traps)
	}
	if all.hard {
		warnings.Addf("hard_set", "these runs are a hard set, so the bound holds for runs as hard as these and is no population rate")
	}
	return all.Keep(func(row int) bool { return !inTest(row) }), all.Keep(inTest)
}

// falsePasses is the FPR that a ceiling is held against. Runs that an audit set
// aside are nearly all judge errors, so they count under their earlier label.
func (r *Runs) falsePasses(j *table.Judge) stats.Rate {
	return r.padded(r.Rate(func(row int) (float64, float64) {
		if r.earlierLabel(row) != label.No {
			return 0, 0
		}
		return shares(j.Votes(row))
	}), label.No)
}

// Ceiling is an FPR held against the most that it may be.
type Ceiling struct {
	MaxFPR float64 `json:"max_fpr"`
	Met    bool    `json:"met"`
	// FPR and its one-sided upper Bound are nil with no failed run to go by.
	FPR            *float64 `json:"fpr"`
	Bound          *float64 `json:"bound"`
	EffectiveTasks float64  `json:"effective_failed_tasks"`
	// TasksNeeded is how many effective failed tasks like these would meet it.
	// It is nil if it is met, or if no number would do.
	TasksNeeded *int `json:"effective_failed_tasks_needed"`
}

func holdTo(fpr stats.Rate, maxFPR, confidence float64) Ceiling {
	c := Ceiling{MaxFPR: maxFPR, EffectiveTasks: fpr.EffectiveTasks()}
	if fpr.Defined() {
		c.FPR, c.Bound = new(fpr.Value()), new(fpr.Upper(confidence))
		c.Met = *c.Bound <= maxFPR
	}
	if needed, possible := fpr.TasksNeeded(maxFPR, confidence); possible && !c.Met {
		c.TasksNeeded = &needed
	}
	return c
}

