package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// RemoveBatch takes a batch's runs out of the study, with all that refers to them. It
// first passes what will go to agree, whose error stops it. The rows go in one
// transaction, and the blobs that nothing else uses in a second.
func (s *Study) RemoveBatch(
	ctx context.Context, batch string, agree func(*Removal) error,
) (removal *Removal, err error) {
	if err := s.CheckWritable(); err != nil {
		return nil, err
	}
	var blobs map[string]bool
	err = s.Update(ctx, func(tx *Tx) (err error) {
		removal, err = tx.Removal(batch)
		if err != nil {
			return err
		}
		if err := cmp.Or(agree(removal), tx.checkIdle()); err != nil {
			return err
		}
		// A damaged run can be removed too. Only its screenshots and files stay behind.
		blobs, _, err = tx.usedBlobs()
		if err != nil {
			return err
		}
		return tx.remove(removal)
	})
	if err != nil {
		return removal, err
	}
	err = s.Update(context.WithoutCancel(ctx), func(tx *Tx) error { return tx.deleteUnused(blobs) })
	if err != nil {
		err = fmt.Errorf("the runs are removed, but not all of their files: %w", err)
	}
	return removal, err
}

// checkIdle fails while another process is paying for calls or recording, since it
// could not store what it gets.
func (tx *Tx) checkIdle() error {
	data := os.DirFS(filepath.Join(tx.study.Dir, DataDir))
	for _, pattern := range []string{"holders/*", "*.lock"} {
		names, err := fs.Glob(data, pattern)
		if err != nil {
			return err
		}
		for _, name := range names {
			if name == migrateLock {
				continue
			}
			lock := flock.New(filepath.Join(tx.study.Dir, DataDir, name))
			free, err := lock.TryLock()
			if err := errors.Join(err, lock.Close()); err != nil {
				return err
			}
			if !free {
				return errors.New("another command is judging, auditing or recording in this " +
					"study, so nothing was changed: wait for it to end, or stop it")
			}
		}
	}
	return nil
}

// generationQuery counts the times that run numbers have come to mean something else.
const generationQuery = `SELECT coalesce(max(CAST(value AS INTEGER)), 0) FROM settings
	WHERE name = 'generation'`

// checkGeneration keeps a process that read the study before runs were removed or read
// again from storing anything about a run as it was.
func (tx *Tx) checkGeneration() error {
	var generation int64
	_, err := tx.one(generationQuery, nil, []any{&generation})
	if err == nil && generation != tx.study.generation.Load() {
		return errors.New("runs were removed or replaced after this command opened the study, " +
			"so nothing was stored: start it again")
	}
	return err
}

func (tx *Tx) nextGeneration() error {
	tx.renewed = true
	_, err := tx.exec(`INSERT OR REPLACE INTO settings
		VALUES ('generation', CAST((` + generationQuery + `) + 1 AS TEXT))`)
	return err
}

// reference is a column that holds another table's row numbers.
type reference struct{ table, column string }

// referencesTo reads the schema, so that a table which is added later is not forgotten.
func (tx *Tx) referencesTo(table string) (all []reference, err error) {
	var r reference
	const query = `SELECT t.name, k."from"
		FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
		WHERE t.type = 'table' AND k."table" = ? ORDER BY t.name`
	err = tx.each(query, []any{table}, []any{&r.table, &r.column}, func() error {
		all = append(all, r)
		return nil
	})
	return all, err
}

func (tx *Tx) remove(r *Removal) error {
	toRuns, err := tx.referencesTo("runs")
	if err != nil {
		return err
	}
	toAttempts, err := tx.referencesTo("attempts")
	if err != nil {
		return err
	}
	// Without an index on each reference, SQLite would scan its table once for every row.
	indexed := slices.Concat(toRuns, toAttempts)
	script := []string{`PRAGMA defer_foreign_keys = ON`, `PRAGMA secure_delete = ON`}
	for i, ref := range indexed {
		script = append(script,
			fmt.Sprintf(`CREATE INDEX removing_%d ON %q (%q)`, i, ref.table, ref.column))
	}
	script = slices.Concat(script, deletions(toRuns, toAttempts), renumbering(toRuns))
	for i := range indexed {
		script = append(script, fmt.Sprintf(`DROP INDEX removing_%d`, i))
	}
	for _, statement := range script {
		if err := tx.ctx.Err(); err != nil {
			return err
		}
		if _, err := tx.sql.Exec(statement, r.Batch); err != nil {
			return err
		}
	}
	if err := tx.removeChoices(r); err != nil {
		return err
	}
	return cmp.Or(tx.rebuildDigests(), tx.nextGeneration())
}

// deletions are the statements that delete the rows of a batch.
func deletions(toRuns, toAttempts []reference) []string {
	script := []string{
		`DELETE FROM plans
			WHERE id IN (SELECT plan FROM planned_runs WHERE run IN ` + inBatch + `)`,
		`DELETE FROM planned_runs WHERE plan NOT IN (SELECT id FROM plans)`,
		`DELETE FROM rewrites
			WHERE request IN (SELECT request FROM rewrite_runs WHERE run IN ` + inBatch + `)`,
		`UPDATE runs SET parent = NULL WHERE parent IN ` + inBatch,
	}
	for _, ref := range toAttempts {
		script = append(script, fmt.Sprintf(
			`DELETE FROM %q WHERE %q IN (SELECT id FROM attempts WHERE run IN %s)`,
			ref.table, ref.column, inBatch))
	}
	for _, ref := range toRuns {
		if ref.table != "runs" {
			script = append(script,
				fmt.Sprintf(`DELETE FROM %q WHERE %q IN %s`, ref.table, ref.column, inBatch))
		}
	}
	return append(script,
		`DELETE FROM runs WHERE batch = ?1`,
		`DELETE FROM unusable_episodes WHERE batch = ?1`,
		`DELETE FROM instructions WHERE id NOT IN (SELECT instruction FROM run_instructions)`,
		`DELETE FROM invalidations WHERE id NOT IN (SELECT invalidation FROM invalidated_attempts)`,
	)
}

// renumbering closes the gaps between the runs' numbers, on which [RowOf] relies. The new
// numbers are raised beyond any real one at first, so that none meets an old one.
func renumbering(toRuns []reference) []string {
	const raise int64 = 1 << 40
	script := []string{
		`CREATE TABLE renumbered (old INTEGER PRIMARY KEY, new INTEGER NOT NULL)`,
		`INSERT INTO renumbered SELECT id, row_number() OVER (ORDER BY id) FROM own_runs`,
		`DELETE FROM renumbered WHERE old = new`,
	}
	for _, ref := range append(slices.Clone(toRuns), reference{"runs", "id"}) {
		script = append(script,
			fmt.Sprintf(`UPDATE %[1]q
				SET %[2]q = %[3]d + (SELECT new FROM renumbered WHERE old = %[1]q.%[2]q)
				WHERE %[2]q IN (SELECT old FROM renumbered)`, ref.table, ref.column, raise),
			fmt.Sprintf(`UPDATE %[1]q SET %[2]q = %[2]q - %[3]d WHERE %[2]q > %[3]d`,
				ref.table, ref.column, raise))
	}
	return append(script, `DROP TABLE renumbered`)
}

// removeChoices removes the sets, thresholds and panels. A judge with no verdict left
// gives its name back to the identity that had it before.
func (tx *Tx) removeChoices(r *Removal) (err error) {
	for _, name := range r.Sets {
		_, failure := tx.exec(`DELETE FROM sets WHERE name = ?`, name)
		err = errors.Join(err, failure)
	}
	for _, identity := range r.calibrated {
		err = errors.Join(err, tx.ForgetThreshold(identity))
	}
	for _, name := range r.Panels {
		err = errors.Join(err, tx.ForgetPanel(name))
	}
	for _, judge := range r.unusedJudges {
		_, failure := tx.exec(`DELETE FROM judge_names WHERE judge = ?`, judge)
		err = errors.Join(err, failure)
	}
	return err
}
