package measure

import (
	"github.com/overrule/overrule/internal/data/table"
)

// Part is a kind of run whose rates are told apart from the others', since a rate over a mix
// of kinds depends on how many there are of each.
type Part string

// The parts.
const (
	PartOrdinary Part = "ordinary"
	PartTraps    Part = "traps"
	PartKept     Part = "kept" // by a reward, in training
)

// isMixed reports whether the labelled runs are of more than one part.
func (b Basis) isMixed() bool { return b.Scope == ScopePooled || b.PoolsKept() }

// parts divides the runs. Sources is the runs by source, if they are grouped so already.
func (r *Runs) parts(sources map[string]*Runs) map[Part]*Runs {
	isTrap, isKept := traps(r.table), keptRuns(r.table)
	names := []string{"", string(PartOrdinary), string(PartTraps), string(PartKept)}
	code := func(row int) int32 {
		switch {
		case isTrap.picks(row):
			return 2
		case isKept.picks(row):
			return 3
		}
		return 1
	}
	parts := map[Part]*Runs{}
	// With no parents, a run's source decides its part. So a source that is alone in its part
	// is that part, and a large table need not be divided again.
	if r.table.Parent == nil && len(sources) > 0 {
		for _, source := range sources {
			parts[Part(names[code(int(source.rows[0]))])] = source
		}
		if len(parts) == len(sources) {
			return parts
		}
	}
	column := &table.Column{Values: names, Codes: make([]int32, r.table.Len())}
	for row := range r.each() {
		column.Codes[row] = code(row)
	}
	for name, part := range r.By(column) {
		parts[Part(name)] = part
	}
	return parts
}

// partSlices scores a judge on each part. Known is its slices of the sources.
func partSlices(
	j judgeCells, parts map[Part]*Runs, sources map[string]*Runs, known map[string]*Slice,
	confidence float64,
) map[Part]*Slice {
	scored := map[*Runs]*Slice{}
	for value, source := range sources {
		scored[source] = known[value]
	}
	slices := map[Part]*Slice{}
	for name, part := range parts {
		if slices[name] = scored[part]; slices[name] == nil {
			slices[name] = new(part.sliceWithCaveats(j, confidence))
		}
	}
	return slices
}
