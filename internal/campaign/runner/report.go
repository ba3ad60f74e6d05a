package runner

import "github.com/overrule/overrule/internal/data/verdict"

// Report is what a Runner did.
type Report struct {
	// Tallies are in the order of the queues.
	Tallies []Tally
	// Interrupted means that the context ended.
	Interrupted bool
	// OutOfBudget means that the budget ran out, and held back calls that could have been made.
	OutOfBudget bool
}

// Tally is what became of one queue's calls.
type Tally struct {
	// Answered calls are no longer due, even where the answer is of no use. Failed ones are.
	Answered, Failed int
	// AnsweredElsewhere counts the calls that another process made meanwhile.
	AnsweredElsewhere int
	// CostUSD is nil if that of any answered call is unknown.
	CostUSD *float64
	// LastFailure is what last went wrong, if anything did.
	LastFailure string
	// Stopped is why the queue was given up on, if it was.
	Stopped error
}

func (t *Tally) count(a verdict.Attempt, err error) {
	t.CostUSD = addCostOf(t.CostUSD, a)
	if a.Retry {
		t.Failed++
		t.LastFailure = a.Reason
	} else {
		t.Answered++
	}
	if err != nil {
		t.LastFailure = err.Error()
	}
}

// addCostOf takes a failed call that states no cost to be free.
func addCostOf(sum *float64, a verdict.Attempt) *float64 {
	if a.Retry && a.Usage.CostUSD == nil {
		return sum
	}
	return verdict.AddCosts(sum, a.Usage.CostUSD)
}

func (r *Runner) report() Report {
	report := Report{Interrupted: r.ctx.Err() != nil}
	for _, q := range r.active {
		report.Tallies = append(report.Tallies, q.Tally)
		heldBack := len(q.waiting)+len(q.leasedElsewhere) > 0 && q.Stopped == nil
		if heldBack && r.options.Budget.exhausted() {
			report.OutOfBudget = true
		}
	}
	return report
}
