// Package ledger defines what an audit records: reviews, outcomes and readings
// of judges' mistakes. All three are appended and never changed.
package ledger

import (
	"time"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/verdict"
)

// Status is how far the audit of a run's label has come.
type Status string

// The statuses. They are stored, but for the first two, which mean that there is no outcome.
const (
	Waiting    Status = "waiting"    // for reviews
	Given      Status = "given"      // a member of an imported set, with no audit on record
	Split      Status = "split"      // the reviewers disagree, and a person must rule
	Kept       Status = "kept"       // the label stands
	Defect     Status = "defect"     // the label is wrong, and a person must relabel or remove the run
	Relabelled Status = "relabelled" // a defect that has been mended
	Removed    Status = "removed"
	Disputed   Status = "disputed"
)

// InSet reports whether a candidate with this status is in its hard set.
func (s Status) InSet() bool { return s == Kept || s == Given }

// Outcome is one decision about a run's label.
type Outcome struct {
	Status Status `json:"status"`
	// Origin is label.Reviewed, label.Ruled or label.External, and empty where there is no outcome.
	Origin label.Origin `json:"origin,omitzero"`
	By     string       `json:"decided_by,omitzero"`
	Reason string       `json:"reason,omitzero"`
	// Votes are those that it rests on. An imported outcome's are as they were given.
	Votes []Ballot `json:"votes,omitempty"`
	// Passed is the label as the outcome left it. The outcome lapses if an import changes that.
	Passed label.Truth `json:"-"`
	At     time.Time   `json:"-"`
}

// Vote is a reviewer's answer. The empty vote is a missing review.
type Vote string

// The votes.
const (
	Genuine     Vote = "genuine"
	Defective   Vote = "defect"
	Undecidable Vote = "undecidable"
)

// Reviewer says who gave an answer.
type Reviewer struct {
	Name   string `json:"reviewer"`
	Family string `json:"family,omitzero"`
	Model  string `json:"model,omitzero"`
	// Program stands for a command's arguments and script.
	Program string `json:"program,omitzero"`
	// Identity is a hash of all that can change an answer.
	Identity string `json:"identity,omitzero"`
}

// Ballot is a vote with its reviewer.
type Ballot struct {
	Reviewer
	Vote Vote `json:"vote"`
}

// LeastFamilies is how many model families an audit takes.
const LeastFamilies = 3

// Families counts the known families that cast a vote.
func Families(ballots []Ballot) int {
	families := map[string]bool{}
	for _, b := range ballots {
		if b.Vote != "" && b.Family != "" {
			families[b.Family] = true
		}
	}
	return len(families)
}

// CallRecord is what one question to a model took and left behind.
type CallRecord struct {
	// Cause says why there is no answer. With Retry, the model was not heard, and is asked again.
	Cause verdict.Cause `json:"cause,omitzero"`
	Retry bool          `json:"retry,omitzero"`
	Usage verdict.Usage `json:"usage,omitzero"`
	// Prompt, Reply and Logs are blobs.
	Prompt string            `json:"prompt,omitzero"`
	Reply  string            `json:"reply,omitzero"`
	Logs   map[string]string `json:"logs,omitempty"`
}

// Review is one reviewer's try at one run.
type Review struct {
	Ballot
	CallRecord
	// Reason is the reviewer's own, or what went wrong.
	Reason string `json:"reason,omitzero"`
	// Passed is the label that the reviewer was shown.
	Passed label.Truth `json:"-"`
	At     time.Time   `json:"-"`
}

// Unquoted is the cause of a reading whose quote is not in the judge's text.
const Unquoted verdict.Cause = "quote_rejected"

// Reading is a model's account of why a judge missed a run.
type Reading struct {
	Reviewer
	CallRecord
	Run int64 `json:"-"`
	// Attempt is the number of the judge's attempt that was read.
	Attempt int64  `json:"-"`
	Judge   string `json:"judge"`
	// Mechanism is empty where there is a Cause.
	Mechanism string `json:"mechanism,omitzero"`
	Quote     string `json:"quote,omitzero"`
}
