package table

import (
	"slices"
	"strings"
)

// FreshFor is the column that names, between commas, the selectors of a run
// whose verdicts on it all come from trials that selected nothing.
const FreshFor = "fresh_for"

// IsFresh reports whether a selector's verdicts on a run are known to be fresh.
func (t *Table) IsFresh(row int, selector string) bool {
	return slices.Contains(strings.Split(t.Value(FreshFor, row), ","), selector)
}

// KeepVerdicts returns the judge with only the verdicts i for which keep is true.
func (j *Judge) KeepVerdicts(keep func(row, i int) bool) *Judge {
	start := make([]int32, 1, len(j.Start))
	var entries []int32
	for row := range len(j.Start) - 1 {
		for i := j.Start[row]; i < j.Start[row+1]; i++ {
			if keep(row, int(i)) {
				entries = append(entries, i)
			}
		}
		start = append(start, int32(len(entries)))
	}
	return j.rearrange(start, entries)
}
