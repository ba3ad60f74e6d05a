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
	"github.com/overrule/overrule/internal/judge"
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
	ctx context.Context, s *study.Study, leases runner.Leases, questions []question, spending Spending,
) (result.Calls, error) {
	calls := result.Calls{Due: len(questions), CostUSD: new(0.0), Missing: map[string]int{}}
	if spending.Limit > 0 {
		questions = questions[:min(len(questions), spending.Limit)]
	}
	queues := queuesOf(questions, s, calls.Missing)
	if spending.DryRun {
		cost, err := forecast(ctx, queues)
		calls.Forecast, calls.Due, calls.CostUSD = true, len(questions), cost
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
	var progress func(done int)
	if spending.Start != nil {
		progress = spending.Start(len(questions))
	}
	report, err := r.Run(ctx, leases, progress)
	for _, tally := range report.Tallies {
		calls.Answered += tally.Answered
		calls.CostUSD = runner.AddCosts(calls.CostUSD, tally.CostUSD)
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
		costUSD = runner.AddCosts(costUSD, cost)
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
			reasons = append(reasons, fmt.Sprintf("%s was not heard: %.300s", name, tally.LastFailure))
		}
	}
	slices.Sort(reasons)
	if report.OutOfBudget {
		reasons = append(reasons, "the budget is spent")
	}
	return strings.Join(reasons, "; ")
}

// questionQueue is a runner.Queue of the questions to one reviewer.
type questionQueue struct {
	to        *reviewer
	questions []question
	study     *study.Study
	asker     ask.Asker
	// missing counts the answers that are of no use, by cause. All queues share it.
	missing map[string]int
}

// queuesOf sorts questions by reviewer, and keeps their order.
func queuesOf(questions []question, s *study.Study, missing map[string]int) (queues []*questionQueue) {
	byReviewer := map[*reviewer]*questionQueue{}
	for _, due := range questions {
		q := byReviewer[due.to]
		if q == nil {
			q = &questionQueue{to: due.to, study: s, missing: missing}
			byReviewer[due.to] = q
			queues = append(queues, q)
		}
		q.questions = append(q.questions, due)
	}
	return queues
}

func (q *questionQueue) Judge() *judge.Judge { return q.to.judge }
func (q *questionQueue) Len() int            { return len(q.questions) }

func (q *questionQueue) Open(ctx context.Context) error {
	asker, err := judge.Asker(ctx, q.to.judge.Spec, q.to.env)
	if err != nil {
		return fmt.Errorf("%s: %w", q.to.Name, err)
	}
	q.asker = asker
	return nil
}

func (q *questionQueue) Call(ctx context.Context, i int, _ string) (runner.Answer, error) {
	due := q.questions[i]
	text, a, err := q.to.judge.Consult(ctx, q.asker, due.packet, q.study.Blobs)
	if a.Cause != "" {
		text = a.Reason
	}
	store := func(tx *study.Tx) error {
		call := ledger.CallRecord{
			Cause: a.Cause, Retry: a.Retry, Usage: a.Usage, Prompt: a.Prompt, Reply: a.Reply, Logs: a.Logs,
		}
		err := due.store(tx, &call, text)
		if call.Cause != "" && !call.Retry {
			q.missing[string(call.Cause)]++
		}
		return err
	}
	return runner.Answer{Attempt: a, Store: store}, err
}

// requests is what question i would send, which is nothing if its packet cannot be built.
func (q *questionQueue) requests(i int) (packets []ask.Packet, _ error) {
	if packet, err := q.questions[i].packet(); err == nil {
		packets = append(packets, packet)
	}
	return packets, nil
}
