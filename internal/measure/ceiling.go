package measure

import (
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure/stats"
)

// falsePasses is the FPR that a ceiling is held against. Runs that an audit set
// aside are nearly all judge errors, so they count under their earlier label.
func (r *Runs) falsePasses(j *table.Judge) stats.Rate {
	return r.withPseudoWeight(r.Rate(func(row int) (float64, float64) {
		if r.labelForBounds(row) != label.No {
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

func ceilingOf(fpr stats.Rate, maxFPR, confidence float64) Ceiling {
	c := Ceiling{MaxFPR: maxFPR, EffectiveTasks: fpr.EffectiveTasks()}
	if fpr.Defined() {
		c.FPR = new(fpr.Value())
		c.Bound = new(fpr.Upper(confidence))
		c.Met = *c.Bound <= maxFPR
	}
	if needed, possible := fpr.TasksNeeded(maxFPR, confidence); possible && !c.Met {
		c.TasksNeeded = &needed
	}
	return c
}
