package audit

import (
	"context"

	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/study"
)

// History is all that audits have recorded of one run, oldest first.
type History struct {
	Reviews  []ledger.Review
	Outcomes []ledger.Outcome
}

// HistoryOf reads a run's reviews and outcomes.
func HistoryOf(ctx context.Context, s *study.Study, runID int64) (h History, err error) {
	err = s.View(ctx, func(tx *study.Tx) error {
		h.Reviews, err = tx.Reviews(runID)
		if err != nil {
			return err
		}
		h.Outcomes, err = tx.OutcomeHistory(runID)
		return err
	})
	return h, err
}
