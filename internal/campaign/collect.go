package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/study"
)

// Collected is what came of the jobs that earlier commands had handed out.
type Collected struct {
	Attempts int `json:"attempts"`
	// CostUSD is nil if that of any answered call is unknown.
	CostUSD *float64 `json:"cost_usd"`
}

// stray is a ticket whose process has ended.
type stray struct {
	study.Ticket
	attempt verdict.Attempt
	err     error
}

// Collect stores the results of the jobs that ended processes left with remote,
// whatever their judge or run. It grants no call, so it needs no budget, and a
// plan that is made afterwards has as due just what they did not get. If there
// are any such jobs, announce is told first, since they may take a while.
func Collect(ctx context.Context, s *study.Study, remote job.Remote, width int, announce func(jobs int)) (*Collected, error) {
	holder, err := s.Hold(ctx)
	if err != nil {
		return nil, err
	}
	waiting, err := leaseStrays(ctx, s, holder, remote.Bucket())
	if err != nil {
		return nil, errors.Join(err, holder.Close())
	}
	if len(waiting) > 0 {
		announce(len(waiting))
	}
	collected := &Collected{CostUSD: new(0.0)}
	var pending error
	err = Pool(width, func(results []stray, free int) (next []stray, _ bool, err error) {
		err = s.Update(context.WithoutCancel(ctx), func(tx *study.Tx) error {
			for _, result := range results {
				if u, is := errors.AsType[*job.Unanswered](result.err); is && u.Pending {
					pending = cmp.Or(pending, result.err)
				} else if err := collected.store(tx, result); err != nil {
					return err
				}
			}
			return nil
		})
		free = min(free, len(waiting))
		next, waiting = waiting[:free], waiting[free:]
		return next, false, err
	}, func(t stray) stray {
		t.attempt, t.err = remote.Collect(ctx, t.ID)
		return t
	})
	if err = cmp.Or(errors.Join(err, holder.Close()), ctx.Err(), pending); err != nil {
		return nil, fmt.Errorf("collecting what an earlier command handed out: %w", err)
	}
	return collected, nil
}

func leaseStrays(ctx context.Context, s *study.Study, holder *study.Holder, bucket string) (strays []stray, err error) {
	err = s.Update(ctx, func(tx *study.Tx) error {
		tickets, err := tx.Tickets()
		if err != nil {
			return err
		}
		seen, err := tx.LastAttempt()
		if err != nil {
			return err
		}
		for _, ticket := range slices.DeleteFunc(tickets, func(t study.Ticket) bool { return t.Bucket != bucket }) {
			if lease, err := tx.Lease(holder, ticket.Trial, seen); err != nil {
				return err
			} else if lease == study.Granted {
				strays = append(strays, stray{Ticket: ticket})
			}
		}
		return nil
	})
	return strays, err
}

func (c *Collected) store(tx *study.Tx, s stray) error {
	if _, unanswered := errors.AsType[*job.Unanswered](s.err); !unanswered {
		c.Attempts++
		if cost := s.attempt.Usage.CostUSD; cost != nil || !s.attempt.Retry {
			c.CostUSD = plus(c.CostUSD, cost)
		}
		if err := tx.AddAttempt(s.Run, s.Judge, s.Number, s.attempt); err != nil {
			return err
		}
	}
	return errors.Join(tx.DropTicket(s.Trial), tx.Release(s.Trial))
}

// Uncollected warns of results that wait in any bucket but the one given.
func Uncollected(ctx context.Context, s *study.Study, bucket string) (warnings finding.List, err error) {
	elsewhere := map[string]int{}
	err = s.View(ctx, func(tx *study.Tx) error {
		tickets, err := tx.Tickets()
		for _, ticket := range tickets {
			elsewhere[ticket.Bucket]++
		}
		return err
	})
	delete(elsewhere, bucket)
	for _, other := range slices.Sorted(maps.Keys(elsewhere)) {
		warnings.Addf("uncollected", "workers were handed %d of the trials, and judging those here may pay for them again; "+
			"judge with --temporal and --bucket %s collects them", elsewhere[other], other)
	}
	return warnings, err
}
