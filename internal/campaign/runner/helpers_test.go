package runner

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/testutil/must"
)

func newStudy(t *testing.T) *study.Study {
	t.Helper()
	s, err := study.Create(t.Context(), t.TempDir(), 0)
	must.Succeed(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// newJudge declares a command that is never run. A nil price is unknown.
func newJudge(t *testing.T, name string, pricePerCall *float64) *judge.Judge {
	t.Helper()
	spec := config.JudgeSpec{Kind: config.KindCommand, Command: []string{name}}
	spec.PricePerCall = pricePerCall
	j, err := judge.New(t.Context(), verdict.NameOf(name), spec, judge.Env{Dir: t.TempDir()})
	must.Succeed(t, err)
	return j
}

// script answers call i.
type script func(ctx context.Context, i int) (verdict.Attempt, error)

func always(a verdict.Attempt) script {
	return func(context.Context, int) (verdict.Attempt, error) { return a, nil }
}

func costing(usd float64) verdict.Attempt {
	return verdict.Attempt{
		Verdict: verdict.Verdict{Outcome: verdict.Pass},
		Usage:   verdict.Usage{CostUSD: &usd},
	}
}

var (
	noUsage     = verdict.Attempt{Verdict: verdict.Verdict{Outcome: verdict.Pass}}
	unavailable = verdict.Attempt{Verdict: verdict.Absent(verdict.Error, "status 503"), Retry: true}
)

// fakeQueue answers from a script, and keeps which calls were stored.
type fakeQueue struct {
	judge   *judge.Judge
	length  int
	script  script
	openErr error
	// store, if set, is called for each answer too.
	store  func(tx *study.Tx, i int, a verdict.Attempt) error
	calls  atomic.Int32
	stored []int
}

func newQueue(t *testing.T, length int, s script) *fakeQueue {
	t.Helper()
	return &fakeQueue{judge: newJudge(t, "j", new(0.01)), length: length, script: s}
}

func (q *fakeQueue) Judge() *judge.Judge        { return q.judge }
func (q *fakeQueue) Len() int                   { return q.length }
func (q *fakeQueue) Open(context.Context) error { return q.openErr }

func (q *fakeQueue) Call(ctx context.Context, i int, _ string) (Answer, error) {
	q.calls.Add(1)
	attempt, err := q.script(ctx, i)
	return Answer{Attempt: attempt, Store: func(tx *study.Tx) error {
		q.stored = append(q.stored, i)
		if q.store == nil {
			return nil
		}
		return q.store(tx, i, attempt)
	}}, err
}

// runAll runs the queues on a new study.
func runAll(ctx context.Context, t *testing.T, options Options, queues ...Queue) (Report, error) {
	t.Helper()
	r, err := Open(ctx, newStudy(t), queues, options)
	must.Succeed(t, err)
	return r.Run(ctx, exclusiveLeases{}, nil)
}

func mustRun(t *testing.T, options Options, queues ...Queue) Report {
	t.Helper()
	report, err := runAll(t.Context(), t, options, queues...)
	must.Succeed(t, err)
	return report
}
