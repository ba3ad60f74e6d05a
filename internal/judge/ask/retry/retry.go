// Package retry is the program's one retry loop, with a rate limit in front of it.
package retry

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/time/rate"
)

// maxRetryAfter is the longest Retry-After that is waited for. Work that is put
// off for longer is left to a later run.
const maxRetryAfter = 5 * time.Minute

// Loop paces the requests to one server. It is safe for concurrent use.
type Loop struct {
	retries int
	limiter *rate.Limiter
}

// New makes a loop that spaces all tries evenly. A rate of 0 is no limit.
func New(retries int, perMinute float64) *Loop {
	limit := rate.Inf
	if perMinute > 0 {
		limit = rate.Limit(perMinute / 60)
	}
	return &Loop{retries: retries, limiter: rate.NewLimiter(limit, 1)}
}

type paceKey struct{}

// WithPace makes every request under the returned context wait for pace too, as
// for a rate limit that several processes share. Pace fails only when its ctx ends.
func WithPace(ctx context.Context, pace func(context.Context) error) context.Context {
	return context.WithValue(ctx, paceKey{}, pace)
}

// Wait returns when the rate limit allows one more request, or when ctx ends.
func (l *Loop) Wait(ctx context.Context) error {
	if pace, shared := ctx.Value(paceKey{}).(func(context.Context) error); shared {
		if err := pace(ctx); err != nil {
			return err
		}
	}
	turn := l.limiter.Reserve()
	err := Sleep(ctx, turn.Delay())
	if err != nil {
		turn.Cancel()
	}
	return err
}

// Do calls try until it no longer asks to go again or the retries are used up.
// Pauses double from half a second, with jitter, and are never shorter than
// after. The only error is that of ctx.
func (l *Loop) Do(ctx context.Context, try func() (again bool, after time.Duration)) error {
	pauses := backoff.ExponentialBackOff{
		InitialInterval:     500 * time.Millisecond,
		Multiplier:          2,
		RandomizationFactor: 0.5,
		MaxInterval:         30 * time.Second,
	}
	for retries := 0; ; retries++ {
		if err := l.Wait(ctx); err != nil {
			return err
		}
		again, after := try()
		if !again {
			return nil
		}
		if retries == l.retries || after > maxRetryAfter {
			return ctx.Err()
		}
		pause := pauses.NextBackOff()
		if after > 0 {
			// Calls that were turned away together must not come back together.
			pause = max(pause, after+rand.N(after/5+1))
		}
		if err := Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// Sleep returns after the pause, or with the error of ctx.
func Sleep(ctx context.Context, pause time.Duration) error {
	if pause > 0 {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
