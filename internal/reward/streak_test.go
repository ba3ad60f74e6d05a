package reward

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/overrule/overrule/internal/data/verdict"
)

func (s *streak) verdict() { s.end(nil, &Answer{DecidedBy: byJudge}, s.begin(), false) }

// lastOf ends so many different runs, one after another, and reports whether the last was fatal.
func (s *streak) lastOf(runs int, cause verdict.Cause, retry bool) (fatal bool) {
	for id := range runs {
		a := Answer{Cause: &cause, Retry: retry}
		s.end(fmt.Append(nil, cause, id), &a, s.begin(), false)
		fatal = a.Fatal != ""
	}
	return fatal
}

func TestAnOutageIsFatalOnlyAfterFiveMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s streak
		if !s.lastOf(100, verdict.Error, true) {
			t.Error("a judge that has never worked is waited for")
		}
		s.verdict()
		s.lastOf(1000, verdict.Error, true)
		time.Sleep(299 * time.Second)
		if s.lastOf(1, verdict.Error, true) || s.lastOf(1, invalidRun, false) {
			t.Error("fatal after 299 seconds")
		}
		time.Sleep(time.Second)
		if !s.lastOf(1, verdict.Error, true) {
			t.Error("not fatal after 300 seconds")
		}
		s.verdict()
		if s.lastOf(1000, verdict.Error, true) {
			t.Error("a second outage gets no time")
		}
	})
}

func TestTheSlowestRunsOfABatchAreNoStreak(t *testing.T) {
	var s streak
	var began []int
	for range 200 {
		began = append(began, s.begin())
	}
	s.verdict()
	for id, verdicts := range began {
		a := Answer{Cause: new(verdict.OutputCap)}
		s.end(fmt.Append(nil, id), &a, verdicts, false)
		if a.Fatal != "" {
			t.Fatalf("run %d: %s", id, a.Fatal)
		}
	}
	if !s.lastOf(100, verdict.OutputCap, false) {
		t.Error("100 later runs are no streak either")
	}
}
