package reward

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
)

// rest is how long a judge is left alone after a failure such as a refused key.
const rest = 30 * time.Second

// Member is one judge, ready to be asked.
type Member struct {
	Name, Identity string
	// Decide is the function that a campaign judges with. An error means that no
	// call will do better for now.
	Decide func(context.Context, *run.Content, blob.Store) (verdict.Attempt, error)
	// Threshold decides every verdict that has a score. With none, a verdict
	// stands as it came, and a bare score meets the default.
	Threshold *float64
	// Trials is how many verdicts make up its vote.
	Trials int
	// Failed is told of an error from Decide, once for each rest that follows one.
	Failed func(error)

	failure atomic.Pointer[failure]
}

type failure struct {
	err   error
	until time.Time
}

// Call is one trial of one member.
type Call struct {
	Judge    string `json:"judge"`
	Identity string `json:"identity"`
	// Verdict is "pass" or "fail", or else nil, and Cause then says why.
	Verdict   *string       `json:"verdict"`
	Score     *float64      `json:"score"`
	Threshold *float64      `json:"threshold,omitzero"`
	Cause     verdict.Cause `json:"cause,omitzero"`
	Reason    string        `json:"reason,omitzero"`

	retry   bool
	costUSD *float64
}

// vote is the majority of the member's trials. It stops once the rest could not change that.
func (m *Member) vote(ctx context.Context, content *run.Content, blobs blob.Store) (_ verdict.Outcome, calls []Call) {
	var trials panel.Tally
	for left := m.Trials; left > 0 && max(trials.Passes-trials.Fails, trials.Fails-trials.Passes) <= left; left-- {
		attempt := m.ask(ctx, content, blobs)
		call := Call{
			Judge: m.Name, Identity: m.Identity, Score: attempt.Score, Cause: attempt.Cause, Reason: attempt.Reason,
			retry: attempt.Retry, costUSD: attempt.Usage.CostUSD,
		}
		if attempt.Outcome != verdict.Missing {
			if attempt.Outcome == verdict.Scored || attempt.Score != nil && m.Threshold != nil {
				call.Threshold = cmp.Or(m.Threshold, new(verdict.DefaultThreshold))
				attempt.Outcome = verdict.OutcomeOf(*attempt.Score >= *call.Threshold)
			}
			trials.Add(attempt.Outcome)
			call.Verdict = new(attempt.Outcome.String())
		}
		calls = append(calls, call)
	}
	return trials.Vote(), calls
}

func (m *Member) ask(ctx context.Context, content *run.Content, blobs blob.Store) verdict.Attempt {
	earlier := m.failure.Load()
	if earlier != nil && time.Now().Before(earlier.until) {
		return verdict.Attempt{Verdict: verdict.Absent(verdict.Error, earlier.err.Error()), Retry: true, Usage: verdict.Usage{CostUSD: new(0.0)}}
	}
	attempt, err := m.Decide(ctx, content, blobs)
	if err == nil {
		return attempt
	}
	// A client that hung up says nothing of the judge.
	if ctx.Err() == nil && m.failure.CompareAndSwap(earlier, &failure{err, time.Now().Add(rest)}) {
		m.Failed(err)
	}
	return verdict.Attempt{Verdict: verdict.Absent(verdict.Error, err.Error()), Retry: true, Usage: attempt.Usage}
}
