package measure

import (
	"strings"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
)

// rowTest picks rows. A nil one picks none, which lets a caller skip the walk.
type rowTest func(row int) bool

func (test rowTest) picks(row int) bool { return test != nil && test(row) }

// matching picks the rows that hold one of the values, in any case.
func matching(column *table.Column, values ...string) rowTest {
	if column == nil {
		return nil
	}
	matches, some := make([]bool, len(column.Values)), false
	for code, text := range column.Values {
		for _, value := range values {
			if strings.EqualFold(text, value) {
				matches[code], some = true, true
			}
		}
	}
	if !some {
		return nil
	}
	return func(row int) bool { return matches[column.Codes[row]] }
}

// traps picks the runs that were cut short on purpose.
func (f *scoredTable) traps() rowTest {
	bySource, parents := matching(f.table.Columns[table.Source], run.SourceTruncated), f.table.Parent
	if parents == nil {
		return bySource
	}
	return func(row int) bool { return parents[row] >= 0 || bySource.picks(row) }
}

func (r *Runs) count(test rowTest) (n int) {
	if test == nil {
		return 0
	}
	for row := range r.each() {
		n += oneIf(test(row))
	}
	return n
}

func (r *Runs) countLabelled(test rowTest) (n int) {
	if test == nil {
		return 0
	}
	for row := range r.each() {
		n += oneIf(r.labels[row] != label.Unknown) & oneIf(test(row))
	}
	return n
}

func (r *Runs) withoutTraps() *Runs {
	traps := r.traps()
	return r.Keep(func(row int) bool { return !traps.picks(row) })
}

func (f *scoredTable) hasLabel(row int) bool { return f.labels[row] != label.Unknown }

// lacksLabel is false for a run that an audit set aside.
func (f *scoredTable) lacksLabel(row int) bool {
	return f.table.Passed[row] == label.Unknown && f.table.Value(table.LabelStatus, row) == ""
}

func answeredBy(j *table.Judge) rowTest {
	return func(row int) bool {
		_, returned := j.Votes(row)
		return returned > 0
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// gather picks the rows' values. In so tight a loop the processor fetches many of them at once.
func gather[T any](values []T, rows []int32) []T {
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}
