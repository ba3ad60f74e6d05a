// Package reward puts a measured judge or panel to work on new runs, as a
// filter of JSON lines or as a server. It stores nothing.
package reward

import (
	"cmp"
	"context"
	"os"

	"golang.org/x/sync/semaphore"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/importer/native"
	"github.com/overrule/overrule/internal/measure"
)

// invalidRun is the cause of a missing reward for input that is not a run.
const invalidRun verdict.Cause = "invalid_run"

// What can decide a reward.
const (
	byLabel = "label"
	byJudge = "judge"
)

// Envelope is what every JSON object of Overrule's starts with.
type Envelope struct {
	Schema   int          `json:"schema"`
	Warnings finding.List `json:"warnings"`
}

// Card says which judge is at work, and how far it can be trusted.
type Card struct {
	Envelope
	Judge     string   `json:"judge"`
	Identity  string   `json:"identity"`
	Threshold *float64 `json:"threshold"`
	// FPR and TPR are nil unless this very identity was measured.
	FPR *measure.Estimate `json:"fpr"`
	TPR *measure.Estimate `json:"tpr"`
}

// Answer is the reward for one run.
type Answer struct {
	run.Key
	// Reward is 1 or 0, or else nil, and Cause then says why.
	Reward *int           `json:"reward"`
	Cause  *verdict.Cause `json:"cause"`
	Reason string         `json:"reason,omitzero"`
	// Retry says that a call failed on the way, so sending the run again may give a reward.
	Retry     bool     `json:"retry,omitzero"`
	Score     *float64 `json:"score"`
	DecidedBy string   `json:"decided_by,omitzero"`
	// Trials are those of a panel's members, in their order.
	Trials []Trial `json:"calls,omitempty"`
	// CostUSD is nil when some call has no known price.
	CostUSD *float64 `json:"cost_usd"`
	Card
}

func (a *Answer) decide(outcome verdict.Outcome, by string) {
	a.DecidedBy = by
	a.Reward = new(0)
	if outcome == verdict.Pass {
		a.Reward = new(1)
	}
}

// withhold says why there is no reward.
func (a *Answer) withhold(cause verdict.Cause, reason string, retry bool) {
	a.Cause = &cause
	a.Reason = reason
	a.Retry = retry
}

func (a *Answer) invalid() bool { return a.Cause != nil && *a.Cause == invalidRun }

// Rewarder answers for runs. It is safe for concurrent use.
type Rewarder struct {
	Card Card
	// Rule is empty for a single judge, which is then the only member.
	Rule panel.Rule
	// Members are asked in this order.
	Members []*Member
	// Slots limits how many runs are being judged at once.
	Slots *semaphore.Weighted
	// Root is the folder in which a run's paths are read.
	// With none, a run must hold its own data.
	Root *os.Root
}

// Answer gives the reward for one run in the format that import reads.
func (r *Rewarder) Answer(ctx context.Context, data []byte) Answer {
	answer := Answer{Card: r.Card, CostUSD: new(0.0)}
	blobs := &blob.Memory{}
	subject, truth, err := native.Decode(data, blobs, r.Root)
	if err != nil {
		answer.withhold(invalidRun, err.Error(), false)
		return answer
	}
	answer.Key = subject.Key
	if truth.Passed != label.Unknown && truth.Status == label.Standing {
		answer.decide(verdict.OutcomeOf(truth.Passed == label.Yes), byLabel)
		return answer
	}
	if err := r.Slots.Acquire(ctx, 1); err != nil {
		answer.withhold(verdict.Error, err.Error(), true)
		return answer
	}
	defer r.Slots.Release(1)
	r.judge(ctx, &subject.Content, blobs, &answer)
	return answer
}

// judge asks one member after another, until the others could not change the outcome.
func (r *Rewarder) judge(
	ctx context.Context, content *run.Content, blobs blob.Store, answer *Answer,
) {
	var votes panel.Tally
	var trials []Trial
	outcome := verdict.Missing
	for _, member := range r.Members {
		vote, made := member.vote(ctx, content, blobs)
		votes.Add(vote)
		trials = append(trials, made...)
		outcome = r.Rule.Decide(votes, len(r.Members))
		if outcome != verdict.Missing {
			break
		}
	}
	for _, trial := range trials {
		answer.CostUSD = verdict.AddCosts(answer.CostUSD, trial.costUSD)
	}
	if r.Rule == "" {
		answer.Score = trials[0].Score
		answer.Reason = trials[0].Reason
		answer.Threshold = cmp.Or(trials[0].Threshold, answer.Threshold)
	} else {
		answer.Trials = trials
	}
	if outcome != verdict.Missing {
		answer.decide(outcome, byJudge)
		return
	}
	// With no call that failed, what withheld the verdict is a tie among a member's trials.
	answer.Cause = new(verdict.Conflict)
	for _, trial := range trials {
		if trial.Cause != "" && !answer.Retry {
			answer.withhold(trial.Cause, trial.Reason, trial.retry)
		}
	}
}
