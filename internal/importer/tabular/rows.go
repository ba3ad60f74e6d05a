package tabular

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/run"
)

// Row is one row of a user's file. It is valid only during the call that is given it.
type Row struct {
	File string
	Line int

	batch *batch
	index int
}

// Rows calls visit with each row of a file in any of the formats of a table.
// Columns are the names that the caller knows, by which a header is found.
func Rows(
	ctx context.Context, path string, options Options, columns []string, visit func(Row) error,
) error {
	name := displayName(path)
	recognises := func(column string) bool { return slices.Contains(columns, normalise(column)) }
	open := options.opener(path)
	return stream(ctx, name, open, recognises, func(b *batch) (func() error, error) {
		for index, line := range b.lines {
			row := Row{File: name, Line: int(line), batch: b, index: index}
			for _, f := range b.fields {
				if recognises(f.name) && !utf8.Valid(b.text(f, index)) {
					return nil, row.Errorf(f.name, "%w", errEncoding)
				}
			}
			if err := visit(row); err != nil {
				return nil, err
			}
		}
		return func() error { return nil }, nil
	})
}

// Has reports whether the row has any of the columns, even an empty one.
func (r Row) Has(columns ...string) bool {
	return slices.ContainsFunc(r.batch.fields, func(f *field) bool {
		return slices.Contains(columns, f.key) && f.has(r.index)
	})
}

// Text returns the first cell that is not empty among the columns. A list or an object is
// returned as JSON.
func (r Row) Text(columns ...string) string {
	for _, column := range columns {
		for _, f := range r.batch.fields {
			if text := r.batch.text(f, r.index); f.key == column && len(text) > 0 {
				return string(text)
			}
		}
	}
	return ""
}

// List reads a cell as a list of names, in the spellings that selected_by may have.
func (r Row) List(column string) ([]string, error) {
	canonical, err := canonicalList(cellText{text: r.Text(column)})
	if err != nil {
		return nil, r.Errorf(column, "%w", err)
	}
	return strings.FieldsFunc(canonical, func(c rune) bool { return c == '\n' }), nil
}

// Key is the run that the row is about, with its id in the first of idColumns that is filled.
func (r Row) Key(idColumns ...string) run.Key {
	return run.Key{
		ID:    r.Text(idColumns...),
		Task:  r.Text(Task.Column()),
		Agent: r.Text(Agent.Column()),
		Batch: r.Text(Batch.Column()),
	}
}

// Errorf is bad input in the row, and in a column if one is named.
func (r Row) Errorf(column, format string, args ...any) error {
	return &bad.Input{File: r.File, Line: r.Line, Column: column, Err: fmt.Errorf(format, args...)}
}
