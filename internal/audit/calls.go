package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/study"
)

// Spending says how an audit's calls are made.
type Spending struct {
	// Width is how many are in flight at once.
	Width int
	// Limit is the most to make; 0 is no limit.
	Limit  int
	Budget *runner.Budget
	// DryRun makes none, and guesses their cost.
	DryRun bool
	// Announce, if set, is told before the first call how many will be made, and their likely cost.
	Announce func(calls int, costUSD *float64)
	// Start, if set, is told how many calls are due. It returns the function that is
	// then told how many are done.
	Start func(due int) (progress func(done int))
}

// leaseKind names the one lease on all of a study's audit calls.
const leaseKind = "audit"

// question is one call that is due.
type question struct {
	to     *reviewer
	packet func() (ask.Packet, error)
	// store reads and stores the answer, and gives the call a cause if the answer is of
	// no use. Where the call has a cause already, text says what went wrong.
	store func(tx *study.Tx, call *ledger.CallRecord, text string) error
}

// askAll makes the calls, or in a dry run forecasts them. An error means that the
// work could not start, or that the study could not be written.
func askAll(
	ctx context.Context, s *study.Study, leases runner.Leases,
	questions []question, spending Spending,
) (result.Calls, error) {
	calls := result.Calls{Due: len(questions), CostUSD: new(0.0), Missing: map[string]int{}}
	if spending.Limit > 0 {
		questions = questions[:min(len(questions), spending.Limit)]
	}
	queues := queuesOf(questions, s, calls.Missing)
	if spending.DryRun {
		cost, err := forecast(ctx, queues)
		calls.Forecast = true
		calls.Due = len(questions)
		calls.CostUSD = cost
		return calls, err
	}
	// A run is settled only once every reviewer has answered, so the queues keep in step.
	options := runner.Options{Width: spending.Width, Budget: spending.Budget, InStep: true}
	var runnable []runner.Queue
	for _, q := range queues {
		runnable = append(runnable, q)
	}
	r, err := runner.Open(ctx, s, runnable, options)
	if err != nil {
		return calls, err
	}
	if spending.Announce != nil && len(questions) > 0 {
		// A cost that cannot be guessed is unknown, and the calls will tell what is wrong.
		cost, _ := forecast(ctx, queues)
		spending.Announce(len(questions), cost)
	}
	var progress func(done int)
	if spending.Start != nil {
		progress = spending.Start(len(questions))
	}
	report, err := r.Run(ctx, leases, progress)
	for _, tally := range report.Tallies {
		calls.Answered += tally.Answered
		calls.CostUSD = verdict.AddCosts(calls.CostUSD, tally.CostUSD)
	}
	calls.Due -= calls.Answered
	if report.Interrupted && calls.Answered < len(questions) {
		calls.Unfinished = "interrupted"
	} else {
		calls.Unfinished = whyUnfinished(queues, report)
	}
	return calls, err
}

func forecast(ctx context.Context, queues []*questionQueue) (costUSD *float64, err error) {
	costUSD = new(0.0)
	for _, q := range queues {
		workload := runner.Workload{Judge: q.Judge(), Len: q.Len(), Requests: q.requests}
		_, cost, err := runner.Forecast(ctx, workload)
		if err != nil {
			return nil, err
		}
		costUSD = verdict.AddCosts(costUSD, cost)
	}
	return costUSD, nil
}

// whyUnfinished is empty if nothing went wrong.
func whyUnfinished(queues []*questionQueue, report runner.Report) string {
	var reasons []string
	for i, tally := range report.Tallies {
		name := queues[i].to.Name
		if errors.Is(tally.Stopped, runner.ErrNoUsage) {
			reasons = append(reasons, fmt.Sprintf("%s was stopped: %v", name, tally.Stopped))
		} else if tally.Failed > 0 || tally.Stopped != nil {
			reason := fmt.Sprintf("%s was not heard: %.300s", name, tally.LastFailure)
			reasons = append(reasons, reason)
		}
	}
	slices.Sort(reasons)
	if report.OutOfBudget {
		reasons = append(reasons, "the budget is spent")
	}
	return strings.Join(reasons, "; ")
}
