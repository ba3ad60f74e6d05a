package campaign

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/study"
)

// Options say how a campaign is run.
type Options struct {
	Executor job.Executor
	// Width is the most jobs in flight, over all judges.
	Width  int
	Budget *runner.Budget
	// Progress, if set, is told how many of the due verdicts have been dealt with.
	Progress func(done int)
}

// Run gets the verdicts that are due. Ending ctx stops it, once the calls in
// flight are stored. The summary says whether anything is left to do; an error
// means that the work could not start, or that the study could not be written.
func (c *Campaign) Run(ctx context.Context, options Options) (*Summary, error) {
	var queues []runner.Queue
	var tallies []*Tally
	for _, q := range c.queues {
		tally := newTally(q)
		tallies = append(tallies, tally)
		queues = append(queues, jobQueue{c, q, options.Executor, tally})
	}
	limits := runner.Options{Width: options.Width, Budget: options.Budget}
	r, err := runner.Open(ctx, c.study, queues, limits)
	if err != nil {
		return nil, err
	}
	if err := c.study.Update(ctx, c.addJudges); err != nil {
		return nil, err
	}
	trials := runner.Trials{Seen: c.seen, Of: func(queue, i int) study.Trial {
		q := c.queues[queue]
		return c.trial(q, q.due[i])
	}}
	trials.Remote, _ = options.Executor.(job.Remote)
	declare := sync.OnceValue(func() error { return c.declare(ctx) })
	var report runner.Report
	err = runner.LeaseTrials(ctx, c.study, trials, func(leases runner.Leases) (err error) {
		report, err = r.Run(ctx, leases, func(done int) {
			if slices.ContainsFunc(tallies, (*Tally).hasAnswer) {
				// The error is kept for the end, so that the calls in flight are stored.
				_ = declare()
			}
			if options.Progress != nil {
				options.Progress(done)
			}
		})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("storing verdicts: %w", err)
	}
	summary := c.summary(tallies, report, options.Budget)
	if len(summary.Unfinished) > 0 && !slices.ContainsFunc(tallies, (*Tally).hasAnswer) {
		summary.Undeclared = c.order.Declare != nil
		return summary, nil
	}
	return summary, declare()
}

// declare runs in a transaction, which keeps two processes from editing the config at once.
func (c *Campaign) declare(ctx context.Context) error {
	if c.order.Declare == nil {
		return nil
	}
	return c.study.Update(context.WithoutCancel(ctx), func(tx *study.Tx) error {
		for _, j := range c.order.Judges {
			if _, err := tx.AddJudge(j.JudgeInfo); err != nil {
				return err
			}
		}
		return c.order.Declare()
	})
}

// addJudges stores every judge of the order, also one that shares another's queue.
func (c *Campaign) addJudges(tx *study.Tx) error {
	for _, j := range c.order.Judges {
		id, err := tx.AddIdentity(j.Identity)
		if err == nil && !c.order.Unnamed && c.order.Declare == nil {
			_, err = tx.AddJudge(j.JudgeInfo)
		}
		if err != nil {
			return err
		}
		for _, q := range c.queues {
			if q.judge == j {
				q.id = id
			}
		}
	}
	return nil
}

// jobQueue is a runner.Queue whose calls are one judge's jobs.
type jobQueue struct {
	campaign *Campaign
	queue    *queue
	executor job.Executor
	tally    *Tally
}

func (q jobQueue) Judge() *judge.Judge            { return q.queue.judge }
func (q jobQueue) Len() int                       { return len(q.queue.due) }
func (q jobQueue) Open(ctx context.Context) error { return q.executor.Open(ctx, q.Judge()) }

func (q jobQueue) Call(ctx context.Context, i int, ticket string) (runner.Answer, error) {
	due := q.queue.due[i]
	j := q.campaign.job(q.queue, due)
	j.Ticket = ticket
	trial := q.campaign.trial(q.queue, due)
	if attempt, paid := q.queue.copied[trial]; paid {
		return runner.Answer{Reused: true, Store: func(tx *study.Tx) error {
			return tx.AddAttempt(trial.Run, trial.Judge, trial.Number, attempt)
		}}, nil
	}
	j.First = q.campaign.firstAnswer(ctx, q.queue, due)
	j.KeepFirst = func(a verdict.FirstAnswer) { q.campaign.keepFirstAnswer(ctx, trial, a) }
	attempt, err := q.executor.Execute(ctx, j)
	store := func(tx *study.Tx) error {
		q.tally.count(attempt, q.Judge())
		return tx.AddAttempt(trial.Run, trial.Judge, trial.Number, attempt)
	}
	return runner.Answer{Attempt: attempt, Store: store}, err
}
