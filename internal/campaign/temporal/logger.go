package temporal

import (
	"fmt"
	"log/slog"
	"slices"

	"go.temporal.io/sdk/log"
	"golang.org/x/time/rate"
)

// throttledLogger passes on one of the SDK's warnings now and then.
// Without the server, every poll has one.
type throttledLogger struct {
	log.Logger
	sayf     func(string, ...any)
	throttle rate.Sometimes
}

func (t *throttledLogger) Error(message string, pairs ...any) { t.Warn(message, pairs...) }

func (t *throttledLogger) Warn(message string, pairs ...any) {
	if at := slices.Index(pairs, any("Error")); at >= 0 && at+1 < len(pairs) {
		message = fmt.Sprintf("%s %v", message, pairs[at+1])
	}
	t.throttle.Do(func() { t.sayf("warning: Temporal: %s", message) })
}

var discardLogger = log.NewStructuredLogger(slog.New(slog.DiscardHandler))
