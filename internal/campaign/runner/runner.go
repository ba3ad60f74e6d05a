package runner

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/status"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask/retry"
	"github.com/overrule/overrule/internal/study"
)

// windDownNotice lets the calls that were only waiting return, before the rest are counted.
const windDownNotice = 100 * time.Millisecond

// Options say how the calls are made.
type Options struct {
	// Width is the most calls in flight, over all queues.
	Width int
	// Budget is nil if there is none.
	Budget *Budget
	// InStep keeps a fast queue from getting ahead of a slow one. It is for answers
	// that are only of use together, so that work which is cut short wastes few.
	InStep bool
}

// Runner makes the calls of some queues, once.
type Runner struct {
	study   *study.Study
	queues  []Queue
	options Options

	// The rest is set by Run.
	ctx      context.Context
	leases   Leases
	active   []*activeQueue
	done     int
	inFlight atomic.Int64
}

// call is one call of a queue, on its way to a goroutine and back.
type call struct {
	queue  *activeQueue
	number int
	ticket string
	answer Answer
	err    error
}

// Open finds what is wrong with any queue before the study is changed or money is spent.
func Open(ctx context.Context, s *study.Study, queues []Queue, options Options) (*Runner, error) {
	for _, q := range queues {
		if q.Len() == 0 {
			continue
		}
		if err := CheckPriced(q.Judge(), options.Budget); err != nil {
			return nil, err
		}
		if err := q.Open(ctx); err != nil {
			return nil, err
		}
	}
	return &Runner{study: s, queues: queues, options: options}, nil
}

// CheckPriced refuses a budget that cannot be kept.
func CheckPriced(j *judge.Judge, budget *Budget) error {
	if budget != nil && !j.Priced() {
		return bad.Errorf("--budget cannot be kept, since the price of %s is unknown: "+
			"give --price with --model, or declare its price (or price_per_call) in overrule.yaml", j.Name)
	}
	return nil
}

// Run makes the calls and stores each answer as it arrives. When ctx ends it starts no
// more, and waits for those in flight. Progress, if set, is told how many calls are done.
// The report says why any call is still due; an error means that the study could
// not be written.
func (r *Runner) Run(ctx context.Context, leases Leases, progress func(done int)) (Report, error) {
	calling, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	r.ctx, r.leases = ctx, leases
	for index, queue := range r.queues {
		q := &activeQueue{Queue: queue, Tally: Tally{CostUSD: new(0.0)}, index: index}
		q.running, q.stopRunning = context.WithCancel(ctx)
		q.ctx, q.cancel = context.WithCancel(retry.ForJob(calling, q.running))
		q.backlog = newBacklog(queue)
		r.active = append(r.active, q)
	}
	defer context.AfterFunc(ctx, r.windDown)()
	turn := func(returned []call, free int) ([]call, bool, error) {
		next, err := r.turn(returned, free)
		if err != nil {
			cancel() // an answer that cannot be stored is not worth waiting for
		}
		if progress != nil {
			progress(r.done)
		}
		return next, r.awaitsOtherProcess(), err
	}
	err := runPool(r.options.Width, turn, func(c call) call {
		r.inFlight.Add(1)
		defer r.inFlight.Add(-1)
		c.answer, c.err = c.queue.Call(c.queue.ctx, c.number, c.ticket)
		return c
	})
	return r.report(), err
}

// windDown says why an interrupted command has not ended yet.
func (r *Runner) windDown() {
	r.leases.recall()
	time.Sleep(windDownNotice)
	if calls := int(r.inFlight.Load()); calls > 0 {
		status.Of(r.ctx).Notef("interrupted: waiting for %s in flight, to store what is paid for; "+
			"interrupt again to end at once", words.Counted(calls, "call"))
	}
}

// turn stores the calls that have returned and leases the next ones, in one transaction.
// An answer is paid for, so it is stored even during an interrupt.
func (r *Runner) turn(returned []call, free int) (next []call, err error) {
	err = r.study.Update(context.WithoutCancel(r.ctx), func(tx *study.Tx) (err error) {
		for _, c := range returned {
			if err := r.finish(tx, c); err != nil {
				return err
			}
		}
		next, err = r.leaseNext(tx, free)
		return err
	})
	if r.options.Budget.exhausted() {
		r.leases.recall()
	}
	return next, err
}

// finish stores a call that has returned, and stops its queue if it gives a reason to.
func (r *Runner) finish(tx *study.Tx, c call) error {
	q := c.queue
	attempt := c.answer.Attempt
	q.inFlight--
	if q.paid() {
		r.options.Budget.settle(attempt.Usage, attempt.Cause)
	}
	if why, unanswered := errors.AsType[*job.Unanswered](c.err); unanswered {
		return r.requeue(tx, c, why)
	}
	q.release(c.number, !attempt.Retry)
	cancelled := c.err != nil && (q.ctx.Err() != nil || errors.Is(c.err, retry.ErrStopped))
	paid := attempt.Usage.AtLeastUSD() > 0 || attempt.Usage.LostRequests > 0
	if cancelled && !paid {
		// This is no attempt. A ticket from an earlier command may still have a result waiting.
		return r.leases.release(tx, c, c.ticket == "")
	}
	r.done++
	if c.answer.Reused {
		q.AnsweredElsewhere++
		return cmp.Or(c.answer.Store(tx), r.leases.release(tx, c, false))
	}
	q.count(attempt, c.err)
	q.countFailure(attempt)
	if err := c.answer.Store(tx); err != nil {
		return err
	}
	if reason := cmp.Or(c.err, q.reasonToStop(attempt, r.options)); reason != nil && !cancelled {
		q.stop(reason)
	}
	return r.leases.release(tx, c, false)
}

// requeue leaves a call due that was handed to other machines and came back with no attempt.
func (r *Runner) requeue(tx *study.Tx, c call, why *job.Unanswered) error {
	q := c.queue
	q.waiting = append(q.waiting, c.number)
	if q.running.Err() == nil && !errors.Is(why, job.ErrRecalled) {
		q.stop(why)
	}
	return r.leases.release(tx, c, why.Pending)
}
