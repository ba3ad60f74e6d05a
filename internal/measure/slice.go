package measure

import (
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// Slice is one judge's figures over some runs. Positive means passed.
type Slice struct {
	// These count verdicts on labelled runs, with no weights. A run that was
	// not judged counts as one missing verdict.
	TP      int                   `json:"tp"`
	FP      int                   `json:"fp"`
	TN      int                   `json:"tn"`
	FN      int                   `json:"fn"`
	Missing int                   `json:"missing"`
	Causes  map[verdict.Cause]int `json:"causes"`

	// Runs and Tasks count what has a label to score against, answered or not.
	Runs       int `json:"runs"`
	Tasks      int `json:"tasks"`
	Unlabelled int `json:"unlabelled"`
	// SetAside counts the runs that an audit disputed or removed, or that labellers left undecided.
	SetAside   int       `json:"set_aside"`
	Failed     ClassSize `json:"failed"`
	Successful ClassSize `json:"successful"`

	FPR       *Estimate `json:"fpr"`
	TPR       *Estimate `json:"tpr"`
	TNR       *Estimate `json:"tnr"`
	Precision *Estimate `json:"precision"`
	Accuracy  *Estimate `json:"accuracy"`
	// FPRRange and TPRRange are nil when no run has that label.
	FPRRange *Range `json:"fpr_range"`
	TPRRange *Range `json:"tpr_range"`
	Weighted bool   `json:"weighted"`

	// Caveats say why a low FPR is not to be praised. Of groups, only sources have them.
	Caveats []finding.Code `json:"caveats,omitempty"`

	// CostUSD covers unlabelled runs too. It is nil if any reply has no cost.
	CostUSD *float64 `json:"cost_usd"`

	// CountsTraps says that traps are among the failed runs. It is set only beside Caveats.
	CountsTraps bool `json:"-"`
}

// ClassSize is the runs with one label: what FPR, or TPR, rests on.
type ClassSize struct {
	Runs int `json:"runs"`
	// Answered counts the runs with a returned verdict, and Tasks their tasks.
	Answered       int     `json:"answered"`
	Tasks          int     `json:"tasks"`
	EffectiveTasks float64 `json:"effective_tasks"`
}

// Slice scores one of the table's judges, or any judge laid out for the same rows.
func (r *Runs) Slice(j *table.Judge, confidence float64) Slice {
	return r.sliceWithCaveats(r.cellsOf(j), confidence)
}

func (r *Runs) sliceWithCaveats(j judgeCells, confidence float64) Slice {
	s := r.slice(j, confidence)
	s.Caveats = r.caveats(j.Judge, &s, confidence)
	s.CountsTraps = s.Caveats != nil && r.countLabelled(traps(r.table)) > 0
	return s
}

func (r *Runs) slice(j judgeCells, confidence float64) Slice {
	c := r.confusion(j)
	failed, successful := &c.classes[label.No], &c.classes[label.Yes]
	s := Slice{
		TP:         successful.passes,
		FP:         failed.passes,
		TN:         failed.fails,
		FN:         successful.fails,
		Causes:     c.causes,
		Runs:       failed.runs + successful.runs,
		Tasks:      c.tasks,
		Unlabelled: c.unlabelled,
		SetAside:   c.setAside,
		Failed:     failed.size(),
		Successful: successful.size(),
		FPR:        r.estimates.of(failed.passed, confidence),
		TPR:        r.estimates.of(successful.passed, confidence),
		TNR:        r.estimates.of(failed.passed.Complement(), confidence),
		Precision:  r.estimates.of(c.precision, confidence),
		Accuracy:   r.estimates.of(c.accuracy, confidence),
		FPRRange:   failed.rateRange(),
		TPRRange:   successful.rateRange(),
		Weighted:   r.weighted,
		CostUSD:    r.cost(j.Judge),
	}
	for _, count := range c.causes {
		s.Missing += count
	}
	return s
}
