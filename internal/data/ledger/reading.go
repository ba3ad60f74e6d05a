package ledger

import "github.com/overrule/overrule/internal/data/verdict"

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
