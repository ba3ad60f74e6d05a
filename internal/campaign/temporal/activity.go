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

// heartbeatInterval leaves room for several heartbeats to go astray, and lets a cancellation arrive soon.
func heartbeatInterval(timeout time.Duration) time.Duration { return min(timeout/6, 5*time.Second) }

// judgeWorker is where a worker does the jobs of one judge.
type judgeWorker struct {
	*workerProcess
	own   *judge.Judge
	pacer pacer

	mu sync.Mutex
	// priced is own at the prices of the last order.
	priced *judge.Judge
}

func (c *workerProcess) newJudgeWorker(j *judge.Judge) *judgeWorker {
	return &judgeWorker{workerProcess: c, own: j, priced: j, pacer: pacer{client: c.client, key: job.RateKey(j)}}
}

// delivery is one delivery of a job.
type delivery struct {
	*judgeWorker
	jobInput
	token  []byte
	cancel context.CancelFunc
}

// runActivity is the activity. It sends its own heartbeats, since the SDK's would end a
// call that is being paid for whenever the server is away. What it returns goes
// into history, so nothing of the evidence or the reply may be in an error.
func (d *judgeWorker) runActivity(ctx context.Context, o jobInput) (string, error) {
	e := &delivery{judgeWorker: d, jobInput: o, token: activity.GetInfo(ctx).TaskToken}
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
		temporal.ApplicationErrorOptions{NonRetryable: is[afterCallError](err)})
}

// afterCallError is a failure after the call, which another delivery would repeat.
type afterCallError struct{ error }

func (e *delivery) run(ctx context.Context) (string, error) {
	stopHeartbeats := every(heartbeatInterval(e.Heartbeat), func(ctx context.Context) {
		if err := e.heartbeat(ctx); temporal.IsCanceledError(err) || is[*serviceerror.NotFound](err) {
			e.cancel()
		}
	})
	defer stopHeartbeats()
	if e.calls.Acquire(e.accepting, 1) != nil {
		return "", errors.New("it is stopping")
	}
	defer e.calls.Release(1)
	j, err := e.judgeFor(ctx)
	if err != nil {
		return "", err
	}
	// An earlier delivery may have got a result, or may still be at work, cut off from the server.
	note, err := relay.AwaitNote(ctx, e.bucket, e.Ticket)
	if err != nil || note.Result != "" {
		return note.Result, err
	}
	stopHeartbeats()
	return e.callUnderNote(ctx, j)
}

func (e *delivery) heartbeat(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, e.Heartbeat/2)
	defer cancel()
	return e.client.RecordActivityHeartbeat(ctx, e.token)
}

// judgeFor returns the worker's own judge at the order's prices. One that runs a
// program is described anew each time, since the program may have been replaced.
func (e *delivery) judgeFor(ctx context.Context) (*judge.Judge, error) {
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

// callUnderNote makes the call under a note, and leaves in its place the result, or nothing.
func (e *delivery) callUnderNote(ctx context.Context, j *judge.Judge) (string, error) {
	note := relay.Note{Worker: e.name, LostAfterMS: e.Heartbeat.Milliseconds()}
	if err := note.Write(ctx, e.bucket, e.Ticket); err != nil {
		return "", fmt.Errorf("the bucket cannot be written: %w", err)
	}
	// A write of the note is never broken off, lest it land after the last one.
	uncancelled := context.WithoutCancel(ctx)
	stopNoteUpdates := every(heartbeatInterval(e.Heartbeat), func(context.Context) {
		note.Pulse++
		_ = note.Write(uncancelled, e.bucket, e.Ticket) // the next may get through
	})
	defer every(heartbeatInterval(e.Heartbeat), func(ctx context.Context) {
		if temporal.IsCanceledError(e.heartbeat(ctx)) {
			e.cancel()
		}
	})()
	result, err := e.call(ctx, j)
	stopNoteUpdates()
	last := func() error { return relay.Note{Result: result}.Write(uncancelled, e.bucket, e.Ticket) }
	if err != nil {
		_ = last() // it only spares the next worker a wait
		return "", err
	}
	_ = relay.Retry(uncancelled, last) // the workflow carries the result too
	return result, nil
}

func (e *delivery) call(ctx context.Context, j *judge.Judge) (hash string, err error) {
	if err := e.heartbeat(ctx); err != nil {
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
	err = relay.Retry(context.WithoutCancel(ctx), func() (err error) {
		hash, err = result.Put(e.bucket)
		return err
	})
	if err != nil {
		return "", afterCallError{fmt.Errorf("a result is lost, since the bucket cannot be written: %w", err)}
	}
	e.attempts.Add(1)
	return hash, nil
}
