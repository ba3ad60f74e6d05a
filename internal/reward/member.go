package reward

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
)

// cooldown is how long a judge is left alone after a failure such as a refused key.
const cooldown = 30 * time.Second

// Member is one judge, ready to be asked.
type Member struct {
	Name, Identity string
	// Decide is the function that a campaign judges with. An error, such as a refused
	// key, means that further calls would fail too.
	Decide func(context.Context, *run.Content, blob.Store) (verdict.Attempt, error)
	// Threshold decides every verdict that has a score. With none, a verdict
	// stands as it came, and a bare score meets DefaultThreshold.
	Threshold        *float64
	DefaultThreshold float64
	// Trials is how many verdicts make up its vote.
	Trials int
	// Failed is told of an error from Decide, once for each cooldown that follows one.
	Failed func(error)

	failure atomic.Pointer[failure]
}

// TakeTurns makes calls of the member wait for each other. Waiting is no part of their timeout.
func (m *Member) TakeTurns() {
	decide, turn := m.Decide, semaphore.NewWeighted(1)
	m.Decide = func(ctx context.Context, c *run.Content, b blob.Store) (verdict.Attempt, error) {
		if err := turn.Acquire(ctx, 1); err != nil {
			return verdict.Attempt{}, err
		}
		defer turn.Release(1)
		return decide(ctx, c, b)
	}
}

type failure struct {
	err   error
	until time.Time
}

// Trial is what one member said when it was asked once.
type Trial struct {
	Judge    string `json:"judge"`
	Identity string `json:"identity"`
	// Verdict is "pass" or "fail", or else nil, and Cause then says why.
	Verdict   *string       `json:"verdict"`
	Score     *float64      `json:"score"`
	Threshold *float64      `json:"threshold,omitzero"`
	Cause     verdict.Cause `json:"cause,omitzero"`
	Reason    string        `json:"reason,omitzero"`
	// Criteria is the object of a rubric's answers, and nil for other judges.
	Criteria any `json:"criteria,omitzero"`

	// attempt is as the judge gave it, before any threshold.
	attempt verdict.Attempt
	// fatal means that further calls would fail too.
	fatal bool
}

// vote is the majority of the member's trials. Unless they are wanted inFull,
// it stops once the rest could not change that.
func (m *Member) vote(
	ctx context.Context, content *run.Content, blobs blob.Store, inFull bool,
) (verdict.Outcome, []Trial) {
	var tally panel.Tally
	var trials []Trial
	for left := m.Trials; left > 0; left-- {
		lead := max(tally.Passes-tally.Fails, tally.Fails-tally.Passes)
		if lead > left && !inFull {
			break
		}
		attempt, fatal := m.ask(ctx, content, blobs)
		trial := Trial{
			Judge: m.Name, Identity: m.Identity,
			Score: attempt.Score, Cause: attempt.Cause, Reason: attempt.Reason,
			Criteria: attempt.Criteria.JSON(), attempt: attempt, fatal: fatal,
		}
		if attempt.Outcome != verdict.Missing {
			if attempt.Outcome == verdict.Scored || attempt.Score != nil && m.Threshold != nil {
				trial.Threshold = cmp.Or(m.Threshold, &m.DefaultThreshold)
				attempt.Outcome = verdict.OutcomeOf(*attempt.Score >= *trial.Threshold)
			}
			tally.Add(attempt.Outcome)
			trial.Verdict = new(attempt.Outcome.String())
		}
		trials = append(trials, trial)
	}
	return tally.Vote(), trials
}

// ask makes one call, or none while the member is cooling down after a failure.
func (m *Member) ask(
	ctx context.Context, content *run.Content, blobs blob.Store,
) (_ verdict.Attempt, fatal bool) {
	earlier := m.failure.Load()
	if earlier != nil && time.Now().Before(earlier.until) {
		return failedAttempt(earlier.err, verdict.Usage{CostUSD: new(0.0)}), true
	}
	attempt, err := m.Decide(ctx, content, blobs)
	if err == nil {
		return attempt, false
	}
	// A client that hung up says nothing of the judge.
	latest := &failure{err, time.Now().Add(cooldown)}
	if ctx.Err() == nil && m.failure.CompareAndSwap(earlier, latest) {
		m.Failed(err)
	}
	return failedAttempt(err, attempt.Usage), ctx.Err() == nil
}

func failedAttempt(err error, usage verdict.Usage) verdict.Attempt {
	return verdict.Attempt{
		Verdict: verdict.Absent(verdict.Error, err.Error()), Retry: true, Usage: usage,
	}
}
