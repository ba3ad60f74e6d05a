package tabular

import (
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
)

var errTooManyLines = fmt.Errorf("the table has more than the limit of %d million lines", maxLines/1_000_000)

// position is a line of the input, counted through all of its files. 0 is nowhere.
type position int32

// file is what is known of one file so far. In JSON, any row may bring a new column.
type file struct {
	name string
	// before and last are the places before its first line and of its last row.
	before, last position
	columns      []string
	// keys holds the columns' folded names.
	keys map[string]bool
	// roles holds each role that it has a column for, with that column's name.
	roles map[Role]string
	// firstNoID and firstNoJudge are rows that are wrong if the file has such a column.
	firstNoID, firstNoJudge position
	// idByDefault says that the file lacks the mapped id, and has run_id.
	idByDefault bool
}

func (r *inputState) addFile(path string) *file {
	f := &file{name: path, keys: map[string]bool{}, roles: map[Role]string{}}
	if path == Stdin {
		f.name = "standard input"
	}
	if len(r.files) > 0 {
		f.before = r.files[len(r.files)-1].last
	}
	f.last = f.before
	r.files = append(r.files, f)
	return f
}

func (f *file) has(role Role) bool { return f.roles[role] != "" }

func (f *file) position(b *batch, row int) position { return f.before + position(b.lines[row]) }

// addBatch takes in a batch's columns and lines.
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

// check finds what is wrong only in the light of the whole file.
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

// checkIDs lets all of a file's rows lack an id, or none.
func (f *file) checkIDs() error {
	if f.firstNoID != 0 && f.has(Run) {
		return f.errorAt(f.firstNoID, f.roles[Run], "the row has no run id")
	}
	return nil
}

func (f *file) errorAt(p position, column, format string, args ...any) error {
	return &bad.Input{File: f.name, Line: int(p - f.before), Column: column, Err: fmt.Errorf(format, args...)}
}

func (f *file) errorf(b *batch, row int, column *field, format string, args ...any) error {
	return f.errorAt(f.position(b, row), column.name, format, args...)
}

func (r *inputState) fileAt(p position) *file {
	return r.files[slices.IndexFunc(r.files, func(f *file) bool { return p <= f.last })]
}

// describePosition names a place in a message about another.
func (r *inputState) describePosition(p, from position) string {
	f := r.fileAt(p)
	if f == r.fileAt(from) {
		return fmt.Sprintf("line %d", p-f.before)
	}
	return fmt.Sprintf("%s, line %d", f.name, p-f.before)
}

func fileNames(files []*file) string {
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.name
	}
	return joinAtMost(names, 3)
}

func columnList(files ...*file) string {
	var names []string
	for _, f := range files {
		for _, name := range f.columns {
			if len(name) > 60 || strings.ContainsAny(name, ",\r\n") {
				name = quote(name)
			}
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return joinAtMost(names, 40)
}
