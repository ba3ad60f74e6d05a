package temporal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/campaign/relay"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask/retry"
)

// beatEvery leaves room for several heartbeats to go astray, and lets a cancellation arrive soon.
func beatEvery(timeout time.Duration) time.Duration { return min(timeout/6, 5*time.Second) }

// desk is where a worker does the jobs of one judge.
type desk struct {
	*crew
	own   *judge.Judge
	pacer pacer

	mu sync.Mutex
	// priced is own at the prices of the last order.
	priced *judge.Judge
}

func (c *crew) newDesk(j *judge.Judge) *desk {
	return &desk{crew: c, own: j, priced: j, pacer: pacer{client: c.client, key: job.RateKey(j)}}
}

// errand is one delivery of a job.
type errand struct {
	*desk
	order
	token  []byte
	cancel context.CancelFunc
}

// take is the activity. It sends its own heartbeats, since the SDK's would end a
// call that is being paid for whenever the server is away. What it returns goes
// into history, so nothing of the evidence or the reply may be in an error.
func (d *desk) take(ctx context.Context, o order) (string, error) {
	e := &errand{desk: d, order: o, token: activity.GetInfo(ctx).TaskToken}
	ctx, e.cancel = context.WithCancel(context.WithoutCancel(ctx))
	defer e.cancel()
	result, err := e.run(ctx)
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return "", temporal.NewApplicationErrorWithOptions("one of its jobs was ended on the Temporal server", "",
			temporal.ApplicationErrorOptions{Category: temporal.ApplicationErrorCategoryBenign})
	}
	return "", temporal.NewApplicationErrorWithOptions(fmt.Sprintf("on the worker %s: %v", d.name, err), "",
		temporal.ApplicationErrorOptions{NonRetryable: is[paidFor](err)})
}

// paidFor is a failure after the call, which another delivery would repeat.
type paidFor struct{ error }

func (e *errand) run(ctx context.Context) (string, error) {
	stopBeating := every(beatEvery(e.Heartbeat), func(ctx context.Context) {
		if err := e.beat(ctx); temporal.IsCanceledError(err) || is[*serviceerror.NotFound](err) {
			e.cancel()
		}
	})
	defer stopBeating()
	if e.calls.Acquire(e.onDuty, 1) != nil {
		return "", errors.New("it is stopping")
	}
	defer e.calls.Release(1)
	j, err := e.judgeFor(ctx)
	if err != nil {
		return "", err
	}
	// An earlier delivery may have got a result, or may still be at work, cut off from the server.
	note, err := relay.Follow(ctx, e.bucket, e.Ticket)
	if err != nil || note.Result != "" {
		return note.Result, err
	}
	stopBeating()
	return e.claim(ctx, j)
}

func (e *errand) beat(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, e.Heartbeat/2)
	defer cancel()
	return e.client.RecordActivityHeartbeat(ctx, e.token)
}

// judgeFor returns the worker's own judge at the order's prices. One that runs a
// program is described anew each time, since the program may have been replaced.
func (e *errand) judgeFor(ctx context.Context) (*judge.Judge, error) {
	e.mu.Lock()
	j := e.priced
	e.mu.Unlock()
	samePrices := reflect.DeepEqual(pricesOf(j.Spec), e.Prices)
	now := j
	if !samePrices || j.Kind == config.KindCommand || j.Kind == config.KindAgent {
		var err error
		if now, err = e.own.Redeclared(ctx, e.Prices.in(e.own.Spec)); err != nil {
			return nil, err
		}
	}
	if now.Identity != e.Identity {
		return nil, fmt.Errorf("its %s is no longer the judge %.12s (changed: %s), so it refuses the job; restart it",
			j.Name, e.Identity, judge.Differences(e.own.JudgeInfo, now.JudgeInfo))
	}
	if samePrices {
		return j, nil
	}
	if err := now.Open(ctx); err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.priced = now
	return now, nil
}

// claim makes the call under a note, and leaves in its place the result, or nothing.
func (e *errand) claim(ctx context.Context, j *judge.Judge) (string, error) {
	note := relay.Note{Worker: e.name, LostAfterMS: e.Heartbeat.Milliseconds()}
	if err := note.Write(ctx, e.bucket, e.Ticket); err != nil {
		return "", fmt.Errorf("the bucket cannot be written: %w", err)
	}
	// A write of the note is never broken off, lest it land after the last one.
	lasting := context.WithoutCancel(ctx)
	stopPulse := every(beatEvery(e.Heartbeat), func(context.Context) {
		note.Pulse++
		_ = note.Write(lasting, e.bucket, e.Ticket) // the next may get through
	})
	defer every(beatEvery(e.Heartbeat), func(ctx context.Context) {
		if temporal.IsCanceledError(e.beat(ctx)) {
			e.cancel()
		}
	})()
	result, err := e.call(ctx, j)
	stopPulse()
	last := func() error { return relay.Note{Result: result}.Write(lasting, e.bucket, e.Ticket) }
	if err != nil {
		_ = last() // it only spares the next worker a wait
		return "", err
	}
	_ = relay.Insist(lasting, last) // the workflow carries the result too
	return result, nil
}

func (e *errand) call(ctx context.Context, j *judge.Judge) (hash string, err error) {
	if err := e.beat(ctx); err != nil {
		return "", fmt.Errorf("the server does not confirm the job: %w", err)
	}
	own := j.Spec.RequestsPerMinute
	if perMinute := min(cmp.Or(e.PerMinute, own), cmp.Or(own, e.PerMinute)); perMinute > 0 {
		ctx = retry.WithPace(ctx, func(ctx context.Context) error { return e.pacer.wait(ctx, perMinute) })
	}
	result, err := relay.Decide(ctx, e.bucket, j, e.Content)
	if err != nil {
		return "", err
	}
	result.Worker = e.name
	err = relay.Insist(context.WithoutCancel(ctx), func() (err error) {
		hash, err = result.Put(e.bucket)
		return err
	})
	if err != nil {
		return "", paidFor{fmt.Errorf("a result is lost, since the bucket cannot be written: %w", err)}
	}
	e.attempts.Add(1)
	return hash, nil
}
