package ledger

import (
	"time"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/verdict"
)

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
	// Program is a hash of a command's arguments and script.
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

// CallRecord is what one question to a model took and left behind.
type CallRecord struct {
	// Cause says why there is no answer. With Retry, the call itself failed, and is made again.
	Cause verdict.Cause `json:"cause,omitzero"`
	Retry bool          `json:"retry,omitzero"`
	Usage verdict.Usage `json:"usage,omitzero"`
	// Prompt, Reply and Logs are blobs.
	Prompt string            `json:"prompt,omitzero"`
	Reply  string            `json:"reply,omitzero"`
	Logs   map[string]string `json:"logs,omitempty"`
}
