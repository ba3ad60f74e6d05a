package campaign

import (
	"errors"
	"sync/atomic"
	"testing"

	"github.com/overrule/overrule/internal/data/verdict"
)

func TestABudgetStartsNoMoreCallsThanItExpectsToPayFor(t *testing.T) {
	b, started := &Budget{LimitUSD: 1}, 0
	startAll := func() {
		for ; b.Allows() && started < 100; started++ {
			b.Start()
		}
	}
	if startAll(); started != 1 {
		t.Fatalf("%d calls started before any cost was known", started)
	}
	b.Settle(new(0.25), "")
	if startAll(); started != 4 || b.Spent() {
		t.Fatalf("%d calls started at a quarter of the budget each", started)
	}
	b.Settle(nil, verdict.Error)
	if startAll(); started != 5 {
		t.Fatalf("%d calls started after one failed for free", started)
	}
	for range 3 {
		b.Settle(new(0.25), "")
	}
	if !b.Spent() || b.Allows() {
		t.Error("the budget is not spent")
	}
}

func TestOnlyAnAnswerShowsThatCallsAreFree(t *testing.T) {
	for cause, want := range map[verdict.Cause]bool{"": true, verdict.Error: false, verdict.TooLong: false, verdict.Skipped: false} {
		b := &Budget{LimitUSD: 1}
		b.Start()
		b.Settle(new(0.0), cause)
		if b.Start(); b.Allows() != want {
			t.Errorf("after a free call with the cause %q, a second may be in flight: %v", cause, !want)
		}
	}
}

func TestRoundingGrantsNoExtraCall(t *testing.T) {
	for cents := 1; cents <= 200; cents++ {
		b, started := &Budget{LimitUSD: float64(cents) / 100}, 1
		b.Start()
		for b.Settle(new(0.01), ""); b.Allows(); started++ {
			b.Start()
		}
		if started != cents {
			t.Errorf("%d cents were granted as %d calls of a cent", cents, started)
		}
	}
}

func TestAPoolKeepsItsWidthAndReturnsEveryResult(t *testing.T) {
	const width, jobs = 5, 500
	given, returned, sum := 0, 0, 0
	err := Pool(width, func(results []int, free int) (next []int, later bool, err error) {
		for _, result := range results {
			returned, sum = returned+1, sum+result
		}
		if free != width-(given-returned) {
			t.Errorf("%d are free with %d in flight", free, given-returned)
		}
		for ; len(next) < free && given < jobs; given++ {
			next = append(next, given+1)
		}
		return next, false, nil
	}, func(job int) int { return 2 * job })
	if err != nil || sum != jobs*(jobs+1) {
		t.Errorf("the results sum to %d: %v", sum, err)
	}
}

func TestAFailedPoolWaitsForItsJobs(t *testing.T) {
	full, release := errors.New("disk full"), make(chan struct{})
	var ended atomic.Int32
	err := Pool(3, func(results []bool, _ int) ([]bool, bool, error) {
		if len(results) > 0 {
			close(release)
			return nil, false, full
		}
		return []bool{false, true, true}, false, nil
	}, func(waits bool) bool {
		if waits {
			<-release
		}
		ended.Add(1)
		return waits
	})
	if !errors.Is(err, full) || ended.Load() != 3 {
		t.Errorf("%d jobs ended: %v", ended.Load(), err)
	}
}
