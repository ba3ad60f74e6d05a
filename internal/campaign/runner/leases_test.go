package runner

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/testutil/must"
)

func TestAnExclusiveLeaseIsForOneKindAndEndsWithItsWork(t *testing.T) {
	s, nothing := newStudy(t), func(Leases) error { return nil }
	must.Succeed(t, Exclusively(s, "audit", func(Leases) error {
		if Exclusively(s, "audit", nothing) == nil {
			t.Error("the lease was granted twice")
		}
		return Exclusively(s, "reader", nothing)
	}))
	must.Succeed(t, Exclusively(s, "audit", nothing))
}

// trialStudy has one run and one judge, whose trials are a queue's calls.
type trialStudy struct {
	*study.Study
	runID, judgeID int64
}

func newTrialStudy(t *testing.T) *trialStudy {
	t.Helper()
	s := &trialStudy{Study: newStudy(t)}
	must.Succeed(t, s.Update(t.Context(), func(tx *study.Tx) (err error) {
		s.runID, _, err = tx.AddRun(&run.Run{Key: run.Key{ID: "r"}})
		if err == nil {
			s.judgeID, err = tx.AddJudge(newJudge(t, "j", nil).JudgeInfo)
		}
		return err
	}))
	return s
}

func (s *trialStudy) run(ctx context.Context, q *fakeQueue, remote job.Remote) (Tally, error) {
	q.store = func(tx *study.Tx, i int, a verdict.Attempt) error {
		return tx.AddAttempt(s.runID, s.judgeID, i+1, a)
	}
	r, err := Open(ctx, s.Study, []Queue{q}, Options{Width: 1})
	if err != nil {
		return Tally{}, err
	}
	trials := Trials{Remote: remote, Of: func(_, i int) study.Trial {
		return study.Trial{Run: s.runID, Judge: s.judgeID, Number: i + 1}
	}}
	var tally Tally
	err = LeaseTrials(ctx, s.Study, trials, func(leases Leases) error {
		report, err := r.Run(ctx, leases, nil)
		tally = report.Tallies[0]
		return err
	})
	return tally, err
}

func TestTwoRunnersShareTrialsAndRepeatNone(t *testing.T) {
	s := newTrialStudy(t)
	// The first runner stays in call 0 until the second has come to the last call.
	begun, release := make(chan struct{}), make(chan struct{})
	first := newQueue(t, 1, func(context.Context, int) (verdict.Attempt, error) {
		close(begun)
		<-release
		return costing(1), nil
	})
	second := newQueue(t, 4, func(_ context.Context, i int) (verdict.Attempt, error) {
		if i == 3 {
			close(release)
		}
		return costing(1), nil
	})
	done := make(chan error)
	go func() {
		_, err := s.run(t.Context(), first, nil)
		done <- err
	}()
	<-begun
	tally, err := s.run(t.Context(), second, nil)
	must.Succeed(t, errors.Join(err, <-done))
	if !slices.Equal(second.stored, []int{1, 2, 3}) || tally.AnsweredElsewhere != 1 {
		t.Errorf("the second runner stored %v: %+v", second.stored, tally)
	}
}

// fakeRemote has a result for every ticket.
type fakeRemote struct{ job.Remote }

func (fakeRemote) Bucket() string { return "file:///bucket" }

func (fakeRemote) Collect(context.Context, string) (verdict.Attempt, error) {
	return costing(2), nil
}

func TestAJobThatMayStillAnswerIsCollectedLater(t *testing.T) {
	for pending, want := range map[bool]int{true: 1, false: 0} {
		s := newTrialStudy(t)
		q := newQueue(t, 3, func(context.Context, int) (verdict.Attempt, error) {
			return verdict.Attempt{}, &job.Unanswered{Err: errors.New("no server"), Pending: pending}
		})
		tally, err := s.run(t.Context(), q, fakeRemote{})
		must.Succeed(t, err)
		if tally.Stopped == nil || len(q.stored) > 0 {
			t.Errorf("pending %v: stored %v: %+v", pending, q.stored, tally)
		}
		// The second time, nothing is left to collect.
		for _, attempts := range []int{want, 0} {
			got, err := Collect(t.Context(), s.Study, fakeRemote{}, 1, func(int) {})
			must.Succeed(t, err)
			if got.Attempts != attempts || *got.CostUSD != 2*float64(attempts) {
				t.Errorf("pending %v: collected %+v, want %d attempts", pending, got, attempts)
			}
		}
	}
}
