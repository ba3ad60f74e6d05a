package workspace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/study"
)

// Replies reads what judges said in the verdicts of a study's table, one verdict at a time.
type Replies struct {
	tx     *study.Tx
	table  *table.Table
	redact func(string) string
	// attempts are those of one judge on one row, since its trials are asked for in turn.
	judge    *table.Judge
	row      int
	attempts []study.StoredAttempt
}

// WithReplies lends read the replies behind a table of the study.
func (w *Workspace) WithReplies(
	ctx context.Context, t *table.Table, read func(*Replies) error,
) error {
	c, err := w.Config()
	if err != nil {
		return err
	}
	// Keys are taken out before a reply is stored, but the first release let a program's through.
	var variables []string
	for _, spec := range c.Judges {
		variables = slices.AppendSeq(append(variables, spec.APIKeyEnv), maps.Values(spec.HeadersEnv))
	}
	return w.view(ctx, func(tx *study.Tx) error {
		return read(&Replies{tx: tx, table: t, redact: ask.EnvironmentRedactor(variables...)})
	})
}

// Reason is the judge's own reason for its verdict i, which is on that row, or what went wrong.
func (r *Replies) Reason(j *table.Judge, row, i int) (string, error) {
	a, err := r.attempt(j, row, i)
	return r.redact(a.Reason), err
}

// Reply is all that the judge answered. It is empty for a verdict that was imported.
func (r *Replies) Reply(j *table.Judge, row, i int) (string, error) {
	a, err := r.attempt(j, row, i)
	if err != nil || a.Reply == "" {
		return "", err
	}
	text, err := r.tx.Blobs().Get(a.Reply)
	if err != nil {
		return "", fmt.Errorf(`the reply of %s on run %s cannot be read, so run "overrule doctor": %w`,
			j.Name, r.table.Key(row), err)
	}
	return r.redact(string(text)), nil
}

// attempt finds the one that gave a verdict. A panel has none, nor has an invalidated trial.
func (r *Replies) attempt(j *table.Judge, row, i int) (none study.StoredAttempt, err error) {
	if j != r.judge || row != r.row {
		id, stored, findErr := r.tx.FindJudge(j.Identity)
		r.judge, r.row, r.attempts = j, row, nil
		if stored {
			r.attempts, err = r.tx.Attempts(r.table.Stored[row], id)
		}
		err = cmp.Or(findErr, err)
	}
	for _, a := range slices.Backward(r.attempts) {
		// The cause tells a failed call from a retry that was stored after the table was read.
		if a.Trial == j.TrialOf(i) && a.InvalidatedFor == nil && a.Cause == j.CauseOf(i) {
			return a, err
		}
	}
	return none, err
}
