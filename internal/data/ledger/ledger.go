// Package ledger defines what an audit records: reviews, outcomes and readings
// of judges' mistakes. All three are appended and never changed.
package ledger

import (
	"time"

	"github.com/overrule/overrule/internal/data/label"
)

// Status is how far the audit of a run's label has come.
type Status string

// The statuses. Waiting and Given mean that there is no outcome, and the others are stored.
const (
	Waiting    Status = "waiting"    // for reviews
	Given      Status = "given"      // a member of an imported set, with no audit on record
	Split      Status = "split"      // the reviewers disagree, and a person must rule
	Kept       Status = "kept"       // the label stands
	Defect     Status = "defect"     // a wrong label: a person must relabel or remove the run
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
	// Votes are the ballots that the outcome rests on, or those that were imported with it.
	Votes []Ballot `json:"votes,omitempty"`
	// Passed is the label as the outcome left it. The outcome lapses if an import changes that.
	Passed label.Truth `json:"-"`
	At     time.Time   `json:"-"`
}
