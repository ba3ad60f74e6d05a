package study

import (
	"context"
	"fmt"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
)

// runRow is a row of the table runs.
type runRow struct {
	id int64
	run.Key
	source, model string
	kind          run.Kind
	parent        *int64
	claim         run.Claim
	verified      label.Truth
	actions       int32
	contentHash   string
	extra         string
	finalMessage  string
}

const runColumns = `id, batch, agent, task, run_id, source, model, kind, parent, claim, verified, actions, content_hash, extra, final_message`

func (r *runRow) fields() []any {
	return []any{&r.id, &r.Batch, &r.Agent, &r.Task, &r.ID, &r.source, &r.model, &r.kind, &r.parent,
		&r.claim, &r.verified, &r.actions, &r.contentHash, &r.extra, &r.finalMessage}
}

// FindRun returns the number of the run with exactly that key.
func (tx *Tx) FindRun(key run.Key) (id int64, found bool, err error) {
	found, err = tx.one(`SELECT id FROM runs WHERE run_id = ? AND task = ? AND agent = ? AND batch = ?`,
		[]any{key.ID, key.Task, key.Agent, key.Batch}, []any{&id})
	return id, found, err
}

// SetParent links a trap to a parent that was stored after it.
func (tx *Tx) SetParent(trap, parent int64) error {
	_, err := tx.exec(`UPDATE runs SET parent = ? WHERE id = ? AND parent IS NULL`, parent, trap)
	return err
}

func (tx *Tx) runRow(id int64) (row runRow, err error) {
	found, err := tx.one(`SELECT `+runColumns+` FROM runs WHERE id = ?`, []any{id}, row.fields())
	if err == nil && !found {
		err = bad.Errorf("the study has no run number %d", id)
	}
	return row, err
}

// ContentHash names the blob that holds a run's run.Content. It is
// empty for a run that is known only from a table.
func (tx *Tx) ContentHash(id int64) (string, error) {
	row, err := tx.runRow(id)
	return row.contentHash, err
}

// Run reads a run whole.
func (s *Study) Run(ctx context.Context, id int64) (*run.Run, error) {
	return view(ctx, s, func(tx *Tx) (*run.Run, error) { return tx.Run(id) })
}

// Run reads a run whole.
func (tx *Tx) Run(id int64) (*run.Run, error) {
	row, err := tx.runRow(id)
	if err != nil {
		return nil, err
	}
	r := &run.Run{Key: row.Key, Source: row.source, Model: row.model, Kind: row.kind, Verified: row.verified.Pointer()}
	if row.contentHash == "" {
		r.FinalMessage = row.finalMessage
	} else if content, err := tx.Blobs().Get(row.contentHash); err != nil {
		return nil, fmt.Errorf("run %s: %w", row.Key, err)
	} else if err := run.Decode(content, &r.Content); err != nil {
		return nil, fmt.Errorf("run %s: %w", row.Key, err)
	}
	r.Claim = row.claim
	if row.parent != nil {
		parent, err := tx.runRow(*row.parent)
		if err != nil {
			return nil, err
		}
		r.Parent = &parent.Key
	}
	return r, decodeColumn(row.extra, &r.Extra)
}
