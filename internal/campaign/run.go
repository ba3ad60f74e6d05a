package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/study"
)

// Options say how a plan is carried out.
type Options struct {
	Executor job.Executor
	// Width is the most jobs in flight, over all judges.
	Width  int
	Budget *Budget
	// Progress, if set, is told how many of the due verdicts have been dealt with.
	Progress func(done int)
}

const (
	// mostFailures in a row stop a judge, beyond those that were in flight together.
	mostFailures = 50
	// grace lets the calls of a stopped judge that may be paid for come back.
	grace = 2 * time.Second
)

// lane is a queue while it is worked on.
type lane struct {
	*queue
	*Tally
	ctx    context.Context
	cancel context.CancelFunc

	waiting []slot
	// elsewhere are in flight in another process, and are looked at again in case it dies.
	elsewhere          []slot
	inFlight, failures int
}

// work is a job on its way to a worker and back.
type work struct {
	lane    *lane
	slot    slot
	ticket  string
	attempt verdict.Attempt
	err     error
}

type runner struct {
	*Plan
	Options
	ctx    context.Context
	holder *study.Holder
	// remote is the executor, if its jobs need tickets.
	remote job.Remote
	lanes  []*lane
	done   int
}

// Run gets the verdicts that are due. Ending ctx stops it, and loses only the
// calls in flight. The summary says whether anything is left to do; an error
// means that the work could not start, or that the study could not be written.
func (p *Plan) Run(ctx context.Context, options Options) (*Summary, error) {
	if err := p.open(ctx, options); err != nil {
		return nil, err
	}
	holder, err := p.study.Hold(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &runner{Plan: p, Options: options, ctx: ctx, holder: holder}
	r.remote, _ = options.Executor.(job.Remote)
	for _, q := range p.queues {
		l := &lane{queue: q, Tally: q.tally(), waiting: q.due}
		l.ctx, l.cancel = context.WithCancel(ctx)
		r.lanes = append(r.lanes, l)
	}
	err = Pool(options.Width, func(results []work, free int) ([]work, bool, error) {
		next, err := r.turn(results, free)
		if err != nil {
			cancel() // an answer that cannot be stored is not worth waiting for
		}
		return next, r.awaitsOthers(), err
	}, r.execute)
	if err = cmp.Or(err, holder.Close()); err != nil {
		return nil, fmt.Errorf("storing verdicts: %w", err)
	}
	return r.summary(), nil
}

// open finds what is wrong with any judge before the study is changed or money is spent.
func (p *Plan) open(ctx context.Context, options Options) error {
	for _, q := range p.queues {
		if len(q.due) == 0 {
			continue
		}
		if options.Budget != nil && !q.judge.Priced() {
			return bad.Errorf("--budget cannot be kept, since the price of %s is unknown: declare its price, or its price_per_call if it is not paid by the token", q.judge.Name)
		}
		if err := options.Executor.Open(ctx, q.judge); err != nil {
			return err
		}
	}
	return p.study.Update(ctx, func(tx *study.Tx) error {
		for _, j := range p.order.Judges {
			id, err := tx.AddJudge(j.JudgeInfo)
			if err != nil {
				return err
			}
			for _, q := range p.queues {
				if q.judge == j {
					q.id = id
				}
			}
		}
		return nil
	})
}

func (r *runner) execute(w work) work {
	j := r.job(w.lane.queue, w.slot)
	j.Ticket = w.ticket
	w.attempt, w.err = r.Executor.Execute(w.lane.ctx, j)
	return w
}

// turn stores the results and leases the next jobs, in one transaction.
func (r *runner) turn(results []work, free int) (next []work, err error) {
	err = r.study.Update(context.WithoutCancel(r.ctx), func(tx *study.Tx) (err error) {
		for _, w := range results {
			if err := r.store(tx, w); err != nil {
				return err
			}
		}
		next, err = r.lease(tx, free)
		return err
	})
	if r.remote != nil && r.Budget.Spent() {
		r.remote.Recall()
	}
	if r.Progress != nil {
		r.Progress(r.done)
	}
	return next, err
}

func (r *runner) store(tx *study.Tx, w work) error {
	l, trial, cost := w.lane, r.trial(w.lane.queue, w.slot), w.attempt.Usage.CostUSD
	l.inFlight--
	if l.paid() {
		r.Budget.Settle(cost, w.attempt.Cause)
	}
	if unanswered, is := errors.AsType[*job.Unanswered](w.err); is {
		return r.putBack(tx, w, unanswered)
	}
	// A call that was broken off is no attempt, unless it was paid for.
	brokenOff := w.err != nil && l.ctx.Err() != nil
	attempted := !brokenOff || cost != nil && *cost > 0
	if attempted {
		r.done++
		l.count(w.attempt, l.judge)
		if err := tx.AddAttempt(trial.Run, trial.Judge, trial.Number, w.attempt); err != nil {
			return err
		}
	}
	if reason := r.reasonToStop(w); reason != nil && !brokenOff {
		l.stop(reason)
	}
	if !attempted && r.remote == nil {
		return tx.Release(trial) // a worker's result for it may still wait in a bucket
	}
	return errors.Join(tx.DropTicket(trial), tx.Release(trial))
}

// putBack leaves a trial due, with no attempt.
func (r *runner) putBack(tx *study.Tx, w work, why *job.Unanswered) error {
	l, trial := w.lane, r.trial(w.lane.queue, w.slot)
	l.waiting = append(l.waiting, w.slot)
	if l.ctx.Err() == nil && !errors.Is(why, job.ErrRecalled) {
		l.stop(why)
	}
	if why.Pending {
		return tx.Release(trial)
	}
	return errors.Join(tx.DropTicket(trial), tx.Release(trial))
}

func (r *runner) reasonToStop(w work) error {
	l := w.lane
	if !w.attempt.Retry {
		l.failures = 0
	} else if w.attempt.Cause != verdict.BrokenEvidence {
		l.failures++
	}
	switch {
	case w.err != nil:
		return w.err
	case l.failures >= mostFailures+r.Width:
		return fmt.Errorf("%d calls in a row failed, the last with: %s", l.failures, w.attempt.Reason)
	case r.Budget != nil && !w.attempt.Retry && w.attempt.Usage.CostUSD == nil && !turnedAway(w.attempt.Cause):
		return errors.New("the server does not say how many tokens it used, so --budget cannot be kept")
	}
	return nil
}

// turnedAway reports whether a request may have been rejected before any token was billed.
func turnedAway(cause verdict.Cause) bool {
	return cause == verdict.TooLong || cause == verdict.Refused
}

func (r *runner) lease(tx *study.Tx, free int) (next []work, err error) {
	for _, l := range r.lanes {
		if len(l.waiting) == 0 {
			l.waiting, l.elsewhere = l.elsewhere, nil
		}
	}
	for l := r.nextLane(); l != nil && len(next) < free; l = r.nextLane() {
		s := l.waiting[0]
		l.waiting = l.waiting[1:]
		lease, err := tx.Lease(r.holder, r.trial(l.queue, s), r.seen)
		switch {
		case err != nil:
			return nil, err
		case lease == study.InFlight:
			l.elsewhere = append(l.elsewhere, s)
		case lease == study.Answered:
			r.done++
			l.Stored, l.Due = l.Stored+1, l.Due-1
		default:
			w, err := r.start(tx, l, s)
			if err != nil {
				return nil, err
			}
			next = append(next, w)
		}
	}
	return next, nil
}

func (r *runner) start(tx *study.Tx, l *lane, s slot) (w work, err error) {
	w = work{lane: l, slot: s}
	l.inFlight++
	if l.paid() {
		r.Budget.Start()
	}
	if l.paid() && r.remote != nil {
		w.ticket, err = tx.IssueTicket(r.trial(l.queue, s), r.remote.Bucket())
	}
	return w, err
}

// nextLane prefers the judge with the fewest jobs in flight, so that a slow one
// holds up no other, and then the one that is furthest behind.
func (r *runner) nextLane() (best *lane) {
	for _, l := range r.lanes {
		if len(l.waiting) == 0 || !r.goesOn(l) || l.paid() && !r.Budget.Allows() {
			continue
		}
		if best == nil || l.inFlight < best.inFlight || l.inFlight == best.inFlight && len(l.waiting) > len(best.waiting) {
			best = l
		}
	}
	return best
}

func (r *runner) goesOn(l *lane) bool {
	return r.ctx.Err() == nil && l.Stopped == "" && (!l.paid() || !r.Budget.Spent())
}

func (r *runner) awaitsOthers() bool {
	for _, l := range r.lanes {
		if len(l.elsewhere) > 0 && r.goesOn(l) {
			return true
		}
	}
	return false
}

func (l *lane) stop(reason error) {
	if l.Stopped == "" {
		l.Stopped = reason.Error()
		time.AfterFunc(grace, l.cancel)
	}
}

func (l *lane) paid() bool { return l.judge.Kind != judge.KindBuiltIn }
