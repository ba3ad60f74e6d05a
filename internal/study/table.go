package study

import (
	"context"
	"slices"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
)

// Query says what to read into a table beside the runs and their labels.
type Query struct {
	// Texts asks for expected answers and final messages.
	Texts bool
	// Verdicts asks for those of every judge's present identity.
	Verdicts bool
	// Details asks for each verdict's tokens, latency, evidence and flags.
	Details bool
	// Earlier adds NAME@previous for each judge that has one.
	Earlier bool
	// Judges adds the earlier identities among these names, such as NAME@HASH.
	Judges []string
	// BeforeAudit reads the labels as if there had been no audit.
	BeforeAudit bool
}

// RawTable reads every run, in the order in which they were stored. The verdicts are
// as the judges gave them: no threshold, panel or set applies. To measure a study,
// use the workspace package, which applies those.
func (tx *Tx) RawTable(q Query) (*table.Table, error) {
	t := &table.Table{Seed: tx.study.Seed, Columns: map[string]*table.Column{}}
	f := &filler{tx: tx, query: q, Table: t}
	steps := []func() error{f.startAttempts, f.runs, f.labels, f.claimReadings, f.verdicts}
	for _, fill := range steps {
		if err := fill(); err != nil {
			return nil, err
		}
	}
	for _, column := range t.Columns {
		column.Grow(t.Len())
	}
	return t, nil
}

// RawTable is [Tx.RawTable] in a transaction of its own.
func (s *Study) RawTable(ctx context.Context, q Query) (*table.Table, error) {
	return view(ctx, s, func(tx *Tx) (*table.Table, error) { return tx.RawTable(q) })
}

// RowOf finds a stored run in a raw table. Runs are numbered from 1 and never deleted.
func RowOf(runID int64) int { return int(runID - 1) }

// filler reads a study into a table.
type filler struct {
	*table.Table
	tx    *Tx
	query Query
	// attempts waits for every attempt in the study, by judge.
	attempts func() (map[int64][]digested, error)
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
			f.SetValue(name, row, text)
		}
		for _, cell := range [...][2]string{{table.Batch, r.Batch}, {table.Agent, r.Agent}, {table.TaskID, r.Task},
			{table.Source, r.source}, {table.Model, r.model}, {table.Kind, kind}} {
			f.SetValue(cell[0], row, cell[1])
		}
		hasParents = hasParents || parentID != 0
		f.ID.Append([]byte(r.ID))
		f.Stored, f.Parent, f.Actions = append(f.Stored, r.id), append(f.Parent, int32(RowOf(parentID))), append(f.Actions, int32(actions))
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
	return f.tx.each(`SELECT run, rank, passed, achieved, iif(rule, rule, ''), status, origin, expected FROM labels WHERE rank <= ? ORDER BY seq`,
		[]any{highestRank},
		[]any{&runID, &rank, &passed, &achieved, &rule, &status, &origin, &expected}, func() error {
			row := RowOf(runID)
			if rank < ranks[row] {
				return nil
			}
			ranks[row], f.Passed[row], f.Achieved[row] = rank, label.Truth(passed), label.Truth(achieved)
			f.SetValue(table.LabelStatus, row, status)
			f.SetValue(table.LabelOrigin, row, origin)
			f.SetValue(table.PassRule, row, rule)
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
		if row := RowOf(runID); explicit[row] == run.ClaimNotRecorded {
			f.Claim[row] = claim
			f.SetValue(table.ClaimReader, row, reader)
		}
		return nil
	})
}
