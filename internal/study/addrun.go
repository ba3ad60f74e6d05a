package study

import (
	"cmp"
	"maps"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
)

// AddRun stores a run whose screenshots and files are in tx.Blobs, and returns
// its number in the study. A run that is there already is not added again, and
// the same identity with other content is bad input. A run that was known only
// from a table gets its content. A trap's parent is linked if it is in the study.
func (tx *Tx) AddRun(r *run.Run) (id int64, added bool, err error) {
	content, err := run.Encode(&r.Content)
	if err != nil {
		return 0, false, err
	}
	row := runRow{
		Key: r.Key, source: r.Source, model: r.Model, kind: r.Kind, claim: r.Claim, verified: label.TruthOfPointer(r.Verified),
		actions: -1, contentHash: blob.Hash(content), finalMessage: r.FinalMessage,
	}
	if len(r.Steps) > 0 || r.Instruction != "" {
		row.actions = int32(r.Actions())
	}
	if r.Parent != nil {
		if parent, found, err := tx.FindRun(*r.Parent); err != nil {
			return 0, false, err
		} else if found {
			row.parent = &parent
		}
	}
	stored, err := tx.sameRun(r.Key)
	if err != nil {
		return 0, false, err
	}
	added = stored.contentHash == ""
	if !added && (stored.contentHash != row.contentHash || stored.contradicts(&row) != "") {
		return 0, false, bad.Errorf("the study already has the run %s with other content; to keep both, import under a new name with --batch NAME", r.Key)
	}
	if _, err := tx.Blobs().Put(content); err != nil {
		return 0, false, err
	}
	if id, err = tx.saveRun(row.filledFrom(&stored), &stored, r.Extra); err == nil && added {
		err = tx.addInstruction(id, r.Instruction)
	}
	return id, added, err
}

// sameRun finds the row that a run belongs in: its own, or that of a run which
// is known only from a table that lacked part of the key. Its id is 0 if there is none.
func (tx *Tx) sameRun(key run.Key) (runRow, error) {
	like, err := tx.runsLike(key)
	if err == nil && len(like) == 1 && like[0].Batch == key.Batch && (like[0].Key == key || like[0].contentHash == "") {
		return like[0], nil
	}
	return runRow{}, err
}

// runsLike finds the run with that key or, without one, the runs that agree
// with it in every part that both have. A named batch matches only itself, and
// a key with none matches a named batch only if it matches nothing else.
func (tx *Tx) runsLike(key run.Key) ([]runRow, error) {
	var row runRow
	args := []any{key.ID, key.Task, key.Agent, key.Batch}
	found, err := tx.one(`SELECT `+runColumns+` FROM runs WHERE run_id = ? AND task = ? AND agent = ? AND batch = ?`, args, row.fields())
	if found || err != nil {
		return []runRow{row}, err
	}
	task := `task IN (?2, '')`
	if key.Task == "" {
		task = `?2 = ''`
	}
	var like []runRow
	err = tx.each(`SELECT `+runColumns+` FROM runs WHERE run_id = ?1 AND `+task+` AND (?3 = '' OR agent IN (?3, '')) AND ?4 IN (batch, '') ORDER BY batch LIMIT 2`,
		args, row.fields(), func() error {
			like = append(like, row)
			return nil
		})
	if len(like) == 2 && like[0].Batch == "" && like[1].Batch != "" {
		like = like[:1]
	}
	return like, err
}

// contradicts names a field that both rows have, with different values.
func (r *runRow) contradicts(other *runRow) string {
	switch {
	case differ(r.statedSource(), other.statedSource()):
		return "source"
	case differ(r.model, other.model):
		return "model"
	case differ(r.kind, other.kind):
		return "kind"
	case differ(r.claim, other.claim):
		return "claimed"
	case differ(r.verified, other.verified):
		return "verified"
	}
	return ""
}

// statedSource is empty for a natural run, which is what any run is taken for until something says more.
func (r *runRow) statedSource() string {
	if r.source == run.SourceNatural {
		return ""
	}
	return r.source
}

func differ[T comparable](a, b T) bool {
	var absent T
	return a != absent && b != absent && a != b
}

// filledFrom is r with what it lacks taken from other.
func (r runRow) filledFrom(other *runRow) runRow {
	r.Agent, r.Task = cmp.Or(r.Agent, other.Agent), cmp.Or(r.Task, other.Task)
	r.source = cmp.Or(r.statedSource(), other.source, r.source)
	r.model, r.kind = cmp.Or(r.model, other.model), cmp.Or(r.kind, other.kind)
	r.claim, r.verified = cmp.Or(r.claim, other.claim), cmp.Or(r.verified, other.verified)
	r.parent, r.finalMessage = cmp.Or(other.parent, r.parent), cmp.Or(r.finalMessage, other.finalMessage)
	return r
}

// saveRun writes row in the place of stored, or as a new run if stored has no id.
func (tx *Tx) saveRun(row runRow, stored *runRow, extra map[string]string) (id int64, err error) {
	merged := map[string]string{}
	if err := decodeColumn(stored.extra, &merged); err != nil {
		return 0, err
	}
	maps.Copy(merged, extra)
	if row.extra, err = encodeColumn(merged); err != nil {
		return 0, err
	}
	values := []any{row.Batch, row.Agent, row.Task, row.ID, row.source, row.model, row.kind, row.parent,
		row.claim, row.verified, row.actions, row.contentHash, row.extra, row.finalMessage}
	const columns = `batch, agent, task, run_id, source, model, kind, parent, claim, verified, actions, content_hash, extra, final_message`
	if row.id = stored.id; row.id == 0 {
		return tx.exec(`INSERT INTO runs (`+columns+`, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, append(values, tx.now)...)
	}
	if row != *stored {
		_, err = tx.exec(`UPDATE runs SET (`+columns+`) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?`, append(values, row.id)...)
	}
	return row.id, err
}
