// Package reward puts a measured judge or panel to work on new runs, as a
// filter of JSON lines or as a server. It stores nothing, unless it is told to keep
// a share of the runs.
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
	"github.com/overrule/overrule/internal/workspace"
)

// The causes of a missing reward, beside those of a missing verdict.
const (
	invalidRun verdict.Cause = "invalid_run" // the input is not a run
	noScore    verdict.Cause = "no_score"    // the score is served, and the verdict has none
)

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
	Judge     string          `json:"judge"`
	Identity  string          `json:"identity"`
	Value     workspace.Value `json:"value"`
	Threshold *float64        `json:"threshold"`
	// FPR and TPR are nil unless this very identity was measured.
	FPR *measure.Estimate `json:"fpr"`
	TPR *measure.Estimate `json:"tpr"`
	// FailedProbes names the probes that the judge failed, the worst first. It is nil unless this
	// very identity was probed.
	FailedProbes *[]string `json:"failed_probes"`
	// GradedReward is set if the score is served. Threshold, FPR and TPR are then nil,
	// since they would describe a reward that nobody gets.
	*measure.GradedReward
}

// Answer is the reward for one run.
type Answer struct {
	run.Key
	// Reward is from 0 to 1, or else nil, and Cause then says why.
	Reward *float64       `json:"reward"`
	Cause  *verdict.Cause `json:"cause"`
	Reason string         `json:"reason,omitzero"`
	// Retry says that a call failed on the way, so sending the run again may give a reward.
	Retry bool `json:"retry,omitzero"`
	// Fatal is set if further runs are unlikely to get a reward either, and says why.
	Fatal     string   `json:"fatal,omitzero"`
	Score     *float64 `json:"score"`
	DecidedBy string   `json:"decided_by,omitzero"`
	// Criteria is as in a Trial.
	Criteria any `json:"criteria,omitzero"`
	// Trials are those of a panel's members, in their order.
	Trials []Trial `json:"calls,omitempty"`
	// CostUSD is nil when some call has no known price.
	CostUSD *float64 `json:"cost_usd"`
	// KeptAs is the run's id in the study, and is set once it is stored there.
	KeptAs string `json:"kept_as,omitzero"`
	Card

	// keepErr is why a run that was drawn to be kept is not.
	keepErr error
}

func (a *Answer) decide(outcome verdict.Outcome, by string) {
	a.DecidedBy = by
	a.Reward = new(0.0)
	if outcome == verdict.Pass {
		a.Reward = new(1.0)
	}
}

// grade makes a reward of the score. A bare pass is not taken for the highest score.
func (a *Answer) grade() {
	if a.Score == nil {
		a.withhold(noScore, "the judge gave a verdict with no score", false)
		return
	}
	a.DecidedBy, a.Reward = byJudge, new(a.Range.Reward(*a.Score))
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

	deployment *workspace.Deployment
	// keeper is nil if nothing is stored.
	keeper      *workspace.Keeper
	keepFailure reminder
	streak      streak
	observer    workspace.Observer
}

// Answer gives the reward for one run in the format that import reads.
func (r *Rewarder) Answer(ctx context.Context, data []byte) Answer {
	return r.answerAs(ctx, data, native.Decode)
}

func (r *Rewarder) answerAs(ctx context.Context, data []byte, decode decoder) Answer {
	answer := Answer{Card: r.Card, CostUSD: new(0.0)}
	blobs := &blob.Memory{}
	subject, truth, err := decode(data, blobs, r.Root)
	if err != nil {
		answer.withhold(invalidRun, err.Error(), false)
		return answer
	}
	answer.Key = subject.Key
	var drawn *workspace.Drawn
	if r.keeper != nil {
		drawn = r.keeper.Draw(data, subject, truth)
	}
	var trials []Trial
	if truth.Passed != label.Unknown && truth.Status == label.Standing {
		answer.decide(verdict.OutcomeOf(truth.Passed == label.Yes), byLabel)
	} else {
		// A panel is measured where all of its members voted. Were that only where
		// the first ones left the outcome open, its figures on the kept runs would be biased.
		inFull := drawn != nil
		trials = r.judge(ctx, &subject.Content, blobs, inFull, &answer)
	}
	if drawn != nil {
		r.keep(drawn, trials, blobs, &answer)
	}
	return answer
}

// judge asks one member after another. Unless the votes are wanted inFull,
// it stops once the others could not change the outcome.
func (r *Rewarder) judge(
	ctx context.Context, content *run.Content, blobs blob.Store, inFull bool, answer *Answer,
) (trials []Trial) {
	if err := r.Slots.Acquire(ctx, 1); err != nil {
		answer.withhold(verdict.Error, err.Error(), true)
		return nil
	}
	defer r.Slots.Release(1)
	var votes panel.Tally
	outcome := verdict.Missing
	for _, member := range r.Members {
		vote, made := member.vote(ctx, content, blobs, inFull)
		votes.Add(vote)
		trials = append(trials, made...)
		outcome = r.Rule.Decide(votes, len(r.Members))
		if outcome != verdict.Missing && !inFull {
			break
		}
	}
	answer.conclude(outcome, trials, r.Rule != "")
	return trials
}

// conclude gives the reward for an outcome, with the trials behind it.
func (a *Answer) conclude(outcome verdict.Outcome, trials []Trial, ofPanel bool) {
	for _, trial := range trials {
		a.CostUSD = verdict.AddCosts(a.CostUSD, trial.attempt.Usage.CostUSD)
	}
	if ofPanel {
		a.Trials = trials
	} else {
		a.Score, a.Reason, a.Criteria = trials[0].Score, trials[0].Reason, trials[0].Criteria
	}
	if !ofPanel && a.GradedReward == nil {
		a.Threshold = cmp.Or(trials[0].Threshold, a.Threshold)
	}
	switch {
	case outcome == verdict.Missing:
		// With no call that failed, what withheld the verdict is a tie among a member's trials.
		a.Cause = new(verdict.Conflict)
		for _, trial := range trials {
			if trial.Cause != "" && !a.Retry {
				a.withhold(trial.Cause, trial.Reason, trial.attempt.Retry)
			}
			if trial.fatal {
				a.Fatal = shortened(trial.Reason)
			}
		}
	case a.GradedReward != nil:
		a.grade()
	default:
		a.decide(outcome, byJudge)
	}
}
