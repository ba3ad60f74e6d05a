package panel

import (
	"cmp"

	"github.com/overrule/overrule/internal/data/table"
)

// Expense is what one vote of a judge takes, to go by its stored verdicts.
type Expense struct {
	// Trials is the commonest number of trials on a run, and at least 1.
	Trials int
	// USD is the mean cost of that many trials, where Priced.
	USD    float64
	Priced bool
}

// ExpenseOf reads a judge's expense from its verdicts.
func ExpenseOf(j *table.Judge) Expense {
	e := Expense{Trials: 1}
	runsWith := map[int]int{}
	for row := range len(j.Start) - 1 {
		if from, to := j.Verdicts(row); to > from {
			trials := to - from
			runsWith[trials]++
			// A tie goes to the smaller number of trials.
			if cmp.Or(runsWith[trials]-runsWith[e.Trials], e.Trials-trials) > 0 {
				e.Trials = trials
			}
		}
	}
	var total, priced float64
	for i := range j.Outcome {
		if cost, known := j.Cost.At(i); known {
			total += cost
			priced++
		}
	}
	if priced > 0 {
		e.USD = total / priced * float64(e.Trials)
		e.Priced = true
	}
	return e
}

// Compare orders expenses from the cheapest up. An unknown price comes last.
func (e Expense) Compare(other Expense) int {
	switch {
	case e.Priced == other.Priced:
		return cmp.Compare(e.USD, other.USD)
	case e.Priced:
		return -1
	}
	return 1
}
