package job

import (
	"context"
	"fmt"
	"maps"

	"golang.org/x/time/rate"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask/retry"
)

// RateKey names a judge's rate limit. With the claim shown and hidden a judge has
// two identities, but it is declared once, and so has one limit.
func RateKey(j *judge.Judge) string {
	settings := maps.Clone(j.Settings)
	delete(settings, "claim")
	return blob.Hash(fmt.Appendf(nil, "%q", settings))
}

// evenPace spaces requests evenly, for retry.WithPace. A retry.Loop cannot do that,
// since it would wait for itself.
func evenPace(perMinute float64) func(context.Context) error {
	limiter := rate.NewLimiter(rate.Limit(perMinute/60), 1)
	return func(ctx context.Context) error { return retry.Sleep(ctx, limiter.Reserve().Delay()) }
}
