package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/study"
)

// Collected is what came of the jobs that earlier commands had handed out.
type Collected struct {
	Attempts int `json:"attempts"`
	// CostUSD is nil if that of any answered call is unknown.
	CostUSD *float64 `json:"cost_usd"`
}

// orphan is a job whose submitter has ended, with its result once that is fetched.
type orphan struct {
	study.Ticket
	attempt verdict.Attempt
	err     error
}

// Collect stores the results of the jobs that ended processes left with remote,
// whatever their judge or run. It starts no call, so it needs no budget, and
// afterwards just the trials that they did not answer are due. If there are any
// such jobs, announce is told first, since they may take a while.
func Collect(
	ctx context.Context, s *study.Study, remote job.Remote, width int, announce func(jobs int),
) (*Collected, error) {
	holder, err := s.Hold(ctx)
	if err != nil {
		return nil, err
	}
	waiting, err := leaseOrphans(ctx, s, holder, remote.Bucket())
	if err != nil {
		return nil, errors.Join(err, holder.Close())
	}
	if len(waiting) > 0 {
		announce(len(waiting))
	}
	c := collector{Collected: Collected{CostUSD: new(0.0)}}
	turn := func(results []orphan, free int) (next []orphan, later bool, err error) {
		err = s.Update(context.WithoutCancel(ctx), func(tx *study.Tx) error {
			return c.storeAll(tx, results)
		})
		free = min(free, len(waiting))
		next, waiting = waiting[:free], waiting[free:]
		return next, false, err
	}
	err = runPool(width, turn, func(o orphan) orphan {
		o.attempt, o.err = remote.Collect(ctx, o.ID)
		return o
	})
	if err := cmp.Or(errors.Join(err, holder.Close()), ctx.Err(), c.pending); err != nil {
		return nil, fmt.Errorf("collecting what an earlier command handed out: %w", err)
	}
	return &c.Collected, nil
}

// leaseOrphans leases the trials that have a ticket for bucket and no living holder.
func leaseOrphans(
	ctx context.Context, s *study.Study, holder *study.Holder, bucket string,
) (orphans []orphan, err error) {
	err = s.Update(ctx, func(tx *study.Tx) error {
		tickets, err := tx.Tickets()
		if err != nil {
			return err
		}
		seen, err := tx.LastAttempt()
		if err != nil {
			return err
		}
		for _, ticket := range tickets {
			if ticket.Bucket != bucket {
				continue
			}
			lease, err := tx.Lease(holder, ticket.Trial, seen)
			if err != nil {
				return err
			}
			if lease == study.Granted {
				orphans = append(orphans, orphan{Ticket: ticket})
			}
		}
		return nil
	})
	return orphans, err
}

type collector struct {
	Collected
	// pending is the error of the first job that may still leave a result.
	pending error
}

func (c *collector) storeAll(tx *study.Tx, results []orphan) error {
	for _, o := range results {
		why, unanswered := errors.AsType[*job.Unanswered](o.err)
		if unanswered && why.Pending {
			c.pending = cmp.Or(c.pending, o.err)
			continue
		}
		if !unanswered {
			c.Attempts++
			c.CostUSD = addCostOf(c.CostUSD, o.attempt)
			if err := tx.AddAttempt(o.Run, o.Judge, o.Number, o.attempt); err != nil {
				return err
			}
		}
		if err := errors.Join(tx.DropTicket(o.Trial), tx.Release(o.Trial)); err != nil {
			return err
		}
	}
	return nil
}
