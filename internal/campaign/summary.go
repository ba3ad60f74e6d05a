package campaign

import (
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/finding"
)

// Summary is what one campaign did.
type Summary struct {
	Runs   int      `json:"runs"`
	Judges []*Tally `json:"judges"`
	// Collected is an earlier command's work on other machines, which was stored beforehand.
	Collected *runner.Collected `json:"collected,omitzero"`
	// Unfinished says why verdicts within the limit are still due; it is empty if none is.
	Unfinished []string     `json:"unfinished"`
	Warnings   finding.List `json:"-"`
	// Deferred counts the verdicts that are due beyond the limit.
	Deferred int `json:"-"`
	// Undeclared says that the order's Declare was not called, since no judge answered.
	Undeclared bool `json:"-"`
}

func (c *Campaign) summary(tallies []*Tally, report runner.Report, budget *runner.Budget) *Summary {
	s := &Summary{Runs: c.order.Runs.Len(), Judges: tallies, Warnings: c.warnings}
	left := 0
	for i, t := range tallies {
		t.finish(report.Tallies[i], c.queues[i].judge)
		t.warn(&s.Warnings)
		if t.Stopped != "" {
			s.Unfinished = append(s.Unfinished, t.Name+" was stopped: "+t.Stopped)
		}
		s.Deferred += c.queues[i].deferred
		left += t.Due - c.queues[i].deferred
	}
	switch {
	case left == 0:
	case report.Interrupted:
		s.Unfinished = append(s.Unfinished, "interrupted")
	case report.OutOfBudget:
		s.Unfinished = append(s.Unfinished, budget.RanOut())
	case len(s.Unfinished) == 0:
		s.Unfinished = append(s.Unfinished, "some calls got no answer")
	}
	return s
}
