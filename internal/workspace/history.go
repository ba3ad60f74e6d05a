package workspace

import (
	"context"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/workspace/history"
)

// History is the study's rows of history, oldest first.
func (w *Workspace) History(ctx context.Context) ([]history.Row, error) {
	rows, err := history.Read(w.Dir)
	if err == nil && len(rows) == 0 {
		// A folder that is no study is an error, and not an empty history.
		_, err = w.Study(ctx)
	}
	return rows, err
}

// HistoryEntry says what a new row of history measures.
type HistoryEntry struct {
	table.Selection
	// Batch is nil for the latest. The empty name is that of the runs which were given none.
	Batch *string
	Note  string
	// With no Commit, the row has that of the repository which holds the study.
	Commit string
}

// AddHistory appends one batch's figures to the history, and returns all of its rows.
func (w *Workspace) AddHistory(ctx context.Context, e HistoryEntry) ([]history.Row, error) {
	t, err := w.studyTable(ctx, e.Selection, study.Query{Verdicts: true, Texts: true})
	if err != nil {
		return nil, err
	}
	rows, err := history.Read(w.Dir)
	if err != nil {
		return nil, err
	}
	row, err := history.Measure(ctx, w.study, t, e.Batch, w.Confidence)
	if err != nil {
		return nil, err
	}
	row.Note = e.Note
	if e.Commit != "" {
		row.Commit, row.Dirty = &e.Commit, false
	}
	return append(rows, row), history.Append(w.Dir, row)
}
