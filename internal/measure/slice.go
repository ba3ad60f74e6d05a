package measure

import (
	"slices"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure/stats"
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
	// SetAside counts the runs that an audit disputed or removed.
	SetAside   int  `json:"set_aside"`
	Failed     Side `json:"failed"`
	Successful Side `json:"successful"`

	FPR       *Estimate `json:"fpr"`
	TPR       *Estimate `json:"tpr"`
	TNR       *Estimate `json:"tnr"`
	Precision *Estimate `json:"precision"`
	Accuracy  *Estimate `json:"accuracy"`
	// FPRRange and TPRRange are nil when no run has that label.
	FPRRange *Range `json:"fpr_range"`
	TPRRange *Range `json:"tpr_range"`
	Weighted bool   `json:"weighted"`

	// CostUSD covers unlabelled runs too. It is nil if any reply has no cost.
	CostUSD *float64 `json:"cost_usd"`
}

// Side is the runs with one label: what FPR, or TPR, rests on.
type Side struct {
	Runs int `json:"runs"`
	// Answered counts the runs with a returned verdict, and Tasks their tasks.
	Answered       int     `json:"answered"`
	Tasks          int     `json:"tasks"`
	EffectiveTasks float64 `json:"effective_tasks"`
}

// Slice scores one of the table's judges, or any judge laid out for the same rows.
func (r *Runs) Slice(j *table.Judge, confidence float64) Slice {
	return r.slice(r.mark(j), confidence)
}

func (r *Runs) slice(j marked, confidence float64) Slice {
	c := r.confusion(j)
	failed, successful := &c.sides[label.No], &c.sides[label.Yes]
	s := Slice{
		TP: successful.passes, FP: failed.passes, TN: failed.fails, FN: successful.fails, Causes: c.causes,
		Runs: failed.runs + successful.runs, Tasks: c.tasks, Unlabelled: c.unlabelled, SetAside: c.setAside,
		Failed: failed.side(), Successful: successful.side(),
		FPR:       r.estimates.of(failed.passed, confidence),
		TPR:       r.estimates.of(successful.passed, confidence),
		TNR:       r.estimates.of(failed.passed.Complement(), confidence),
		Precision: r.estimates.of(c.precision, confidence),
		Accuracy:  r.estimates.of(c.accuracy, confidence),
		FPRRange:  failed.reach(), TPRRange: successful.reach(),
		Weighted: r.weighted, CostUSD: r.cost(j.Judge),
	}
	for _, count := range c.causes {
		s.Missing += count
	}
	return s
}

// Rates is a judge's FPR and TPR over its returned verdicts, for one-sided bounds.
func (r *Runs) Rates(j *table.Judge) (fpr, tpr stats.Rate) {
	c := r.confusion(r.mark(j))
	return c.sides[label.No].passed, c.sides[label.Yes].passed
}

// WorstCase is the share of the runs with this label that a judge got wrong, as
// a gate counts it: every missing verdict is an error, but for those that the
// judge skipped by design, and a run that an audit set aside has its earlier label.
func (r *Runs) WorstCase(j *table.Judge, truth label.Truth) stats.Rate {
	right := verdict.OutcomeOf(truth == label.Yes)
	return r.padded(r.Rate(func(row int) (float64, float64) {
		if r.earlierLabel(row) != truth {
			return 0, 0
		}
		from, to := j.Verdicts(row)
		if from == to {
			return 1, 0
		}
		wrong, counted := 0, 0
		for i := from; i < to; i++ {
			if j.Outcome[i] == verdict.Missing && j.CauseOf(i) == verdict.Skipped {
				continue
			}
			counted++
			if j.Outcome[i] != right {
				wrong++
			}
		}
		return shares(wrong, counted)
	}), truth)
}

// replyCauses are those of a judge that replied, and so was paid, but gave no verdict.
var replyCauses = []verdict.Cause{verdict.Unparsed, verdict.Conflict, verdict.OutputCap, verdict.Refused, verdict.OutOfRange, verdict.Unrecognised}

func (r *Runs) cost(j *table.Judge) *float64 {
	if !j.Cost.Any() {
		return nil
	}
	var total stats.Sum
	priced := false
	for row := range r.each() {
		for i, to := j.Verdicts(row); i < to; i++ {
			cost, known := j.Cost.At(i)
			if !known && (j.Outcome[i] != verdict.Missing || slices.Contains(replyCauses, j.CauseOf(i))) {
				return nil
			}
			total.Add(cost)
			priced = priced || known
		}
	}
	if !priced {
		return nil
	}
	return new(total.Value())
}
