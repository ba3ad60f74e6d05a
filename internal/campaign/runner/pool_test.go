package runner

import (
	"errors"
	"sync/atomic"
	"testing"
)

func TestAPoolKeepsItsWidthAndReturnsEveryResult(t *testing.T) {
	const width, jobs = 5, 500
	given, returned, sum := 0, 0, 0
	err := runPool(width, func(results []int, free int) (next []int, later bool, err error) {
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
	err := runPool(3, func(results []bool, _ int) ([]bool, bool, error) {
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
