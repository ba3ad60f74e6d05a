package study

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
)

// Query says which table to fill.
type Query struct {
	table.Selection
	// Texts asks for expected answers and final messages.
	Texts bool
	// Details asks for each verdict's tokens, latency, evidence and flags.
	Details bool
	// NoVerdicts is for commands that read runs alone.
	NoVerdicts bool
	// Earlier adds NAME@previous for each judge that has one.
	Earlier bool
	// LabelsAsOf reads the labels as they stood at that sequence number; 0 is now.
	LabelsAsOf int64
	// BeforeAudit reads the labels as if there had been no audit.
	BeforeAudit bool
	// Prepare, if set, may change the table of all runs before the selection is made.
	Prepare func(*Tx, *table.Table) error
}

// Table fills a table with the runs and judges of a selection, in the order in
// which the runs were stored.
func (s *Study) Table(ctx context.Context, q Query) (*table.Table, error) {
	if q.NoVerdicts {
		q.Judges = nil
	}
	// One transaction, so that a set or an audit that arrives meanwhile is seen whole or not at all.
	t, err := view(ctx, s, func(tx *Tx) (*table.Table, error) { return tx.tableOfSet(q) })
	if err != nil {
		return nil, err
	}
	return t.Select(q.Selection)
}

func (tx *Tx) tableOfSet(q Query) (*table.Table, error) {
	t, err := tx.wholeTable(q)
	if err != nil {
		return nil, err
	}
	if q.Prepare != nil {
		if err := tx.freshTrialsOf(t, q.Set); err != nil {
			return nil, err
		}
		if err := q.Prepare(tx, t); err != nil {
			return nil, err
		}
	}
	return tx.applySet(t, q.Set, q.Judges)
}

func (tx *Tx) wholeTable(q Query) (*table.Table, error) {
	f := &filler{tx: tx, query: q, Table: &table.Table{Seed: tx.study.Seed, Columns: map[string]*table.Column{}}}
	for _, fill := range []func() error{f.startAttempts, f.runs, f.labels, f.claimReadings, f.verdicts} {
		if err := fill(); err != nil {
			return nil, err
		}
	}
	for _, column := range f.Columns {
		column.Grow(f.Len())
	}
	return f.Table, nil
}

// filler reads a study into a table.
type filler struct {
	*table.Table
	tx    *Tx
	query Query
	// attempts waits for every attempt in the study, by judge.
	attempts func() (map[int64][]digested, error)
}

// rowOf finds a stored run in a table of all runs. Runs are numbered from 1 and never deleted.
func rowOf(runID int64) int { return int(runID - 1) }

// setText makes a column only for a value, so that the table has the columns that the runs have.
func setText(t *table.Table, name string, row int, text string) {
	column := t.Columns[name]
	if column == nil {
		if text == "" {
			return
		}
		column = &table.Column{}
		column.Grow(t.Len())
		t.Columns[name] = column
	}
	column.Set(row, text)
}

func (f *filler) runs() error {
	var r runRow
	hasParents := false
	// Plain types are scanned without reflection, which counts over many runs.
	var kind string
	var parentID, claim, verified, actions int64
	columns := `id, batch, agent, task, run_id, source, model, kind, coalesce(parent, 0), claim, verified, actions, extra`
	into := []any{&r.id, &r.Batch, &r.Agent, &r.Task, &r.ID, &r.source, &r.model, &kind, &parentID, &claim, &verified, &actions, &r.extra}
	if f.query.Texts {
		columns, into = columns+`, final_message`, append(into, &r.finalMessage)
	}
	err := f.tx.each(`SELECT `+columns+` FROM runs ORDER BY id`, nil, into, func() error {
		row := f.Len()
		var extra map[string]string
		if err := decodeColumn(r.extra, &extra); err != nil {
			return err
		}
		for name, text := range extra {
			setText(f.Table, name, row, text)
		}
		for _, cell := range [...][2]string{{table.Batch, r.Batch}, {table.Agent, r.Agent}, {table.TaskID, r.Task},
			{table.Source, r.source}, {table.Model, r.model}, {table.Kind, kind}} {
			setText(f.Table, cell[0], row, cell[1])
		}
		hasParents = hasParents || parentID != 0
		f.ID.Append([]byte(r.ID))
		f.Stored, f.Parent, f.Actions = append(f.Stored, r.id), append(f.Parent, int32(rowOf(parentID))), append(f.Actions, int32(actions))
		f.Passed, f.Claim, f.Verified = append(f.Passed, label.Unknown), append(f.Claim, run.Claim(claim)), append(f.Verified, label.Truth(verified))
		if f.query.Texts {
			f.FinalMessage = append(f.FinalMessage, r.finalMessage)
		}
		return nil
	})
	if !hasParents {
		f.Parent = nil
	}
	return err
}

func (f *filler) labels() error {
	f.Achieved = make([]label.Truth, f.Len())
	if f.query.Texts {
		f.Expected = make([]string, f.Len())
	}
	highestRank := rankRuled
	if f.query.BeforeAudit {
		highestRank = rankImported
	}
	ranks := make([]int64, f.Len())
	var runID, rank, passed, achieved int64
	var rule, status, origin, expected string
	return f.tx.each(`SELECT run, rank, passed, achieved, iif(rule, rule, ''), status, origin, expected FROM labels WHERE seq <= ? AND rank <= ? ORDER BY seq`,
		[]any{cmp.Or(f.query.LabelsAsOf, math.MaxInt64), highestRank},
		[]any{&runID, &rank, &passed, &achieved, &rule, &status, &origin, &expected}, func() error {
			row := rowOf(runID)
			if rank < ranks[row] {
				return nil
			}
			ranks[row], f.Passed[row], f.Achieved[row] = rank, label.Truth(passed), label.Truth(achieved)
			setText(f.Table, table.LabelStatus, row, status)
			setText(f.Table, table.LabelOrigin, row, origin)
			setText(f.Table, table.PassRule, row, rule)
			if f.query.Texts {
				f.Expected[row] = expected
			}
			return nil
		})
}

func (f *filler) claimReadings() error {
	explicit := slices.Clone(f.Claim)
	var runID int64
	var claim run.Claim
	var reader string
	return f.tx.each(`SELECT run, claim, reader FROM claim_readings WHERE claim != 0 ORDER BY id`, nil, []any{&runID, &claim, &reader}, func() error {
		if row := rowOf(runID); explicit[row] == run.ClaimNotRecorded {
			f.Claim[row] = claim
			setText(f.Table, table.ClaimReader, row, reader)
		}
		return nil
	})
}
