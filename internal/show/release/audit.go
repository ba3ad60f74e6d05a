package release

import (
	"io"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/run"
)

// auditLine says who decided a run's label, and why.
type auditLine struct {
	run.Key
	Label      *bool                  `json:"label"`
	Outcome    ledger.Status          `json:"outcome"`
	DecidedBy  string                 `json:"decided_by"`
	Reason     string                 `json:"reason"`
	Votes      map[string]ledger.Vote `json:"reviewer_votes"`
	SelectedBy []string               `json:"selected_by"`
	Checker    string                 `json:"checker_output"`
	Canary     string                 `json:"canary"`
}

var deciders = map[label.Origin]string{
	label.Reviewed: "model review: ",
	label.Ruled:    "a person's ruling: ",
}

func (p *part) writeAudit(w io.Writer) error {
	for row, it := range p.items {
		if it.outcome.Status != ledger.Kept {
			continue
		}
		line := auditLine{
			Key:        it.run.Key,
			Label:      it.label.Passed.Pointer(),
			Outcome:    it.outcome.Status,
			DecidedBy:  deciders[it.outcome.Origin] + it.outcome.By,
			Reason:     it.outcome.Reason,
			Votes:      map[string]ledger.Vote{},
			SelectedBy: p.selectorsOf(row),
			Checker:    it.checked.Detail,
			Canary:     p.Canary,
		}
		for _, b := range it.outcome.Votes {
			line.Votes[b.Name] = b.Vote
		}
		if err := writeLine(w, line); err != nil {
			return err
		}
	}
	return nil
}

func (p *part) selectorsOf(row int) []string {
	if p.rows.SelectedBy == nil {
		return nil
	}
	return p.rows.SelectedBy[row]
}
