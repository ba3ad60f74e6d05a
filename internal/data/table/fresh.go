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
