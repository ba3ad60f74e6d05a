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
	"github.com/overrule/overrule/internal/show/report"
)

// InvalidRun is the cause of a missing reward for input that is not a run.
const InvalidRun verdict.Cause = "invalid_run"

// What can decide a reward.
const (
	ByLabel = "label"
	ByJudge = "judge"
)

// Envelope is what every JSON object of Overrule's starts with.
type Envelope struct {
	Schema   int          `json:"schema"`
	Warnings finding.List `json:"warnings"`
}

const schema = report.Schema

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
	// Calls are those that a panel made, in their order.
	Calls []Call `json:"calls,omitempty"`
	// CostUSD is nil when some call has no known price.
	CostUSD *float64 `json:"cost_usd"`
	Card
}

func (a *Answer) decide(outcome verdict.Outcome, by string) {
	a.Reward, a.DecidedBy = new(0), by
	if outcome == verdict.Pass {
		a.Reward = new(1)
	}
}

func (a *Answer) invalid() bool { return a.Cause != nil && *a.Cause == InvalidRun }

// Rewarder answers for runs. It is safe for concurrent use.
type Rewarder struct {
	Card Card
	// Rule is empty for a single judge, which is then the only member.
	Rule panel.Rule
	// Members are asked in this order.
	Members []*Member
	// Calls limits how many runs are being judged at once.
	Calls *semaphore.Weighted
	// Root is the folder in which a run's paths are read. With none, a run must hold its own data.
	Root *os.Root
}

// Answer gives the reward for one run in the format that import reads.
func (r *Rewarder) Answer(ctx context.Context, data []byte) Answer {
	answer := Answer{Card: r.Card, CostUSD: new(0.0)}
	blobs := &blob.Memory{}
	subject, truth, err := native.Decode(data, blobs, r.Root)
	if err != nil {
		answer.Cause, answer.Reason = new(InvalidRun), err.Error()
		return answer
	}
	answer.Key = subject.Key
	if truth.Passed != label.Unknown && truth.Status == label.Standing {
		answer.decide(verdict.OutcomeOf(truth.Passed == label.Yes), ByLabel)
		return answer
	}
	if err := r.Calls.Acquire(ctx, 1); err != nil {
		answer.Cause, answer.Reason, answer.Retry = new(verdict.Error), err.Error(), true
		return answer
	}
	defer r.Calls.Release(1)
	r.judge(ctx, &subject.Content, blobs, &answer)
	return answer
}

// judge asks one member after another, until the others could not change the outcome.
func (r *Rewarder) judge(ctx context.Context, content *run.Content, blobs blob.Store, answer *Answer) {
	var votes panel.Tally
	var calls []Call
	outcome := verdict.Missing
	for _, member := range r.Members {
		vote, made := member.vote(ctx, content, blobs)
		votes.Add(vote)
		calls = append(calls, made...)
		if outcome = r.Rule.Decide(votes, len(r.Members)); outcome != verdict.Missing {
			break
		}
	}
	answer.CostUSD = totalCost(calls)
	if r.Rule == "" {
		answer.Score, answer.Reason, answer.Threshold = calls[0].Score, calls[0].Reason, cmp.Or(calls[0].Threshold, answer.Threshold)
	} else {
		answer.Calls = calls
	}
	if outcome != verdict.Missing {
		answer.decide(outcome, ByJudge)
		return
	}
	// With no call that failed, what withheld the verdict is a tie among a member's trials.
	answer.Cause = new(verdict.Conflict)
	for _, call := range calls {
		if call.Cause != "" && !answer.Retry {
			answer.Cause, answer.Reason, answer.Retry = &call.Cause, call.Reason, call.retry
		}
	}
}

func totalCost(calls []Call) *float64 {
	var total float64
	for _, call := range calls {
		if call.costUSD == nil {
			return nil
		}
		total += *call.costUSD
	}
	return &total
}
