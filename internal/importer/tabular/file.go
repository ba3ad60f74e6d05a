package tabular

import (
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
)

var errTooManyLines = fmt.Errorf("the table has more than the limit of %d million lines",
	maxLines/1_000_000)

// position is a line of the input, counted through all of its files. The zero position
// means none.
type position int32

// file is what is known of one file so far. In JSON, any row may bring a new column.
type file struct {
	name string
	// before is the position before the file's first line, and last that of its last row.
	before, last position
	columns      []string
	// keys holds the columns' normalised names.
	keys map[string]bool
	// roles holds each role that it has a column for, with that column's name.
	roles map[Role]string
	// firstNoID and firstNoJudge are rows that are wrong if the file has such a column.
	firstNoID, firstNoJudge position
	// idByDefault says that the file lacks the mapped id, and has run_id.
	idByDefault bool
}

func displayName(path string) string {
	if path == Stdin {
		return "standard input"
	}
	return path
}

func (r *inputState) addFile(path string) *file {
	f := &file{name: displayName(path), keys: map[string]bool{}, roles: map[Role]string{}}
	if len(r.files) > 0 {
		f.before = r.files[len(r.files)-1].last
	}
	f.last = f.before
	r.files = append(r.files, f)
	return f
}

func (f *file) has(role Role) bool { return f.roles[role] != "" }

func (f *file) position(b *batch, row int) position { return f.before + position(b.lines[row]) }

// addBatch records a batch's columns and lines.
func (f *file) addBatch(b *batch) error {
	for _, field := range b.fields {
		if !f.keys[field.key] && field.key != "" {
			f.keys[field.key] = true
			f.columns = append(f.columns, field.name)
		}
	}
	if b.rows() > 0 {
		f.last = f.position(b, b.rows()-1)
	}
	if len(f.columns) > maxColumns {
		return bad.At(f.name, 0, "%w", errTooManyColumns)
	} else if f.last > maxLines {
		return bad.At(f.name, 0, "%w", errTooManyLines)
	}
	return nil
}

// check finds the errors that show only once the whole file has been read.
func (f *file) check() error {
	switch {
	case f.last == f.before && len(f.columns) > 0:
		return bad.At(f.name, 0, "the table has no rows below its header: %s", columnList(f))
	case f.last == f.before:
		return bad.At(f.name, 0, "the table has no rows")
	case f.firstNoJudge != 0 && f.has(Judge):
		return f.errorAt(f.firstNoJudge, f.roles[Judge], "the row has a verdict and names no judge")
	}
	return nil
}

// checkIDs requires that either all of a file's rows have a run id, or none.
func (f *file) checkIDs() error {
	if f.firstNoID != 0 && f.has(Run) {
		return f.errorAt(f.firstNoID, f.roles[Run], "the row has no run id")
	}
	return nil
}

func (f *file) errorAt(p position, column, format string, args ...any) error {
	return &bad.Input{
		File: f.name, Line: int(p - f.before), Column: column, Err: fmt.Errorf(format, args...),
	}
}

func (f *file) errorf(b *batch, row int, column *field, format string, args ...any) error {
	return f.errorAt(f.position(b, row), column.name, format, args...)
}

func (r *inputState) fileAt(p position) *file {
	return r.files[slices.IndexFunc(r.files, func(f *file) bool { return p <= f.last })]
}

// describePosition names p in a message about from. It leaves out the file if they share
// it.
func (r *inputState) describePosition(p, from position) string {
	f := r.fileAt(p)
	if f == r.fileAt(from) {
		return fmt.Sprintf("line %d", p-f.before)
	}
	return fmt.Sprintf("%s, line %d", f.name, p-f.before)
}
