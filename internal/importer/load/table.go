package load

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/tabular"
	"github.com/overrule/overrule/internal/study"
)

// tableFile is a table that waits for the runs to be stored.
type tableFile struct {
	path string
	// named says that the user gave it as a path, so that --labels is joined to it.
	named bool
}

func (j *importJob) readTable(ctx context.Context, file tableFile) (*table.Table, error) {
	options := j.Tables
	options.KeepAll, options.Texts, options.Reasons = true, true, true
	if !file.named {
		options.Labels = ""
	}
	if j.PassAtGiven {
		options.PassAt = &j.PassAt
	}
	options.Columns = j.tableColumns(ctx, file.path, options.Labels)
	if err := j.stopIfAllUsed(); err != nil {
		return nil, err
	}
	source := file.path
	if j.Aliases[source] != "" {
		spooled, err := input.Open(source)
		if err != nil {
			return nil, err
		}
		defer spooled.Close()
		source, options.Stdin = tabular.Stdin, spooled
	}
	result, err := tabular.Files(ctx, []string{source}, options)
	if err := j.checkIsTable(ctx, file, result, err); err != nil {
		return nil, err
	}
	for role := range options.Columns {
		j.used[j.Mapping.Flag(string(role))] = true
	}
	if result.Graded {
		j.used[importer.PassAtFlag] = true
	}
	if err := j.stopIfAllUsed(); err != nil {
		return nil, err
	}
	if result.Numbered {
		return result.Table, nameRows(result.Table, file.path)
	}
	return result.Table, nil
}

// rowsToJoin keeps the rows of a table of columns alone that are about runs of the study.
// The others would become runs of which nothing is known.
func (j *importJob) rowsToJoin(
	ctx context.Context, tx *study.Tx, t *table.Table, path string,
) (*table.Table, error) {
	rows, err := tx.MatchedRows(t, j.Batch)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		const unmatched = ", and none of its rows is about a run in the study"
		return nil, j.advise(ctx, path).refusal(unmatched)
	}
	joined := t.Take(rows)
	if len(rows) < t.Len() {
		joined.Warnings.Addf(finding.UnmatchedRows,
			"%d of the table's %d rows match no run in the study, and are left out",
			t.Len()-len(rows), t.Len())
	}
	return joined, nil
}

// holdsNothing reports whether a table has no verdicts, claims or labels.
func holdsNothing(t *table.Table) bool {
	return len(t.Judges) == 0 && t.Claim == nil && !isLabelled(t)
}

func isLabelled(t *table.Table) bool {
	known := func(truth label.Truth) bool { return truth != label.Unknown }
	return slices.ContainsFunc(t.Passed, known) || slices.ContainsFunc(t.Achieved, known) ||
		t.Columns[table.CriteriaLabels] != nil
}

// nameRows makes ids for a table that has none, from the file's hash and the row's number.
// The rows then match on a second import, and never match those of another file.
func nameRows(t *table.Table, path string) error {
	prefix, err := rowPrefix(path)
	if err != nil {
		return err
	}
	var ids table.Texts
	for row := range t.Len() {
		ids.Append(append([]byte(prefix), t.ID.Bytes(row)...))
	}
	t.ID = ids
	t.Warnings.Addf(finding.NoRunID, "a table has no run_id, so each of its rows is a new run, "+
		"and would be again from an edited copy: name the id with --col run=COLUMN")
	return nil
}

// rowPrefix is what the ids of a file's rows start with.
func rowPrefix(path string) (string, error) {
	file, err := input.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x-", hash.Sum(nil)[:6]), err
}

func (j *importJob) importTable(ctx context.Context, file tableFile) error {
	t, err := j.readTable(ctx, file)
	if err != nil {
		return err
	}
	shown := cmp.Or(j.Aliases[file.path], file.path)
	var added *study.Added
	err = j.update(ctx, func(tx *study.Tx) (err error) {
		if holdsNothing(t) {
			t, err = j.rowsToJoin(ctx, tx, t, file.path)
			if err != nil {
				return err
			}
		}
		added, err = tx.AddTable(t, j.Batch)
		return err
	})
	if placed, ok := errors.AsType[*bad.Input](err); ok && placed.File == "" {
		return bad.At(shown, 0, "%w", err)
	} else if err != nil {
		return err
	}
	found := importer.Found{
		Path: shown, Format: tableFormat, Counts: importer.Counts{Added: added.Runs},
	}
	for row, passed := range t.Passed {
		found.Count(passed, 1)
		j.countRow(t.Key(row), passed)
	}
	if len(j.tables) > 1 {
		for row, passed := range t.Passed {
			j.remember(&countedRun{t.Key(row), passed})
		}
	}
	s := &j.summary
	s.Found = append(s.Found, found)
	s.Added += added.Runs
	s.Updated += added.Updated
	s.LabelsAdded += added.Labels
	s.VerdictsAdded += added.Verdicts
	s.Warnings.Add(t.Warnings...)
	s.Warnings.Add(added.Warnings...)
	return nil
}
