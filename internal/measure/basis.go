package measure

import (
	"strings"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
)

// Scope says what a rate over some runs is a rate of.
type Scope string

// The scopes. Only the first two speak for a population.
const (
	ScopeRuns    Scope = "runs"
	ScopeSample  Scope = "sample" // weighted back to the runs that it was drawn from
	ScopeHardSet Scope = "hard_set"
	ScopeTraps   Scope = "traps"
	ScopePooled  Scope = "pooled" // natural runs and traps together
)

// Basis says which runs a result rests on, and where their labels came from.
type Basis struct {
	Runs int `json:"runs"`
	// These four add up to Runs.
	Failed     int `json:"failed"`
	Successful int `json:"successful"`
	Unlabelled int `json:"unlabelled"`
	SetAside   int `json:"set_aside"`

	Tasks int    `json:"tasks"`
	Scope Scope  `json:"scope"`
	Set   string `json:"set,omitzero"`
	// These count labelled runs.
	Traps         int `json:"traps"`
	ModelLabels   int `json:"model_labels"`
	AssumedLabels int `json:"assumed_labels"`

	Confidence float64 `json:"confidence"`
}

// Basis describes the runs.
func (r *Runs) Basis(confidence float64) Basis {
	var labelled [3]int
	for row := range r.each() {
		labelled[r.labels[row]]++
	}
	origins := r.table.Columns[table.LabelOrigin]
	b := Basis{
		Runs: r.Len(), Failed: labelled[label.No], Successful: labelled[label.Yes], Tasks: len(r.ends),
		Set: r.table.Set, Confidence: confidence,
		Traps:         r.countLabelled(r.traps()),
		ModelLabels:   r.countLabelled(matching(origins, string(label.Model), string(label.Reviewed))),
		AssumedLabels: r.countLabelled(matching(origins, string(label.Assumed))),
	}
	if labelled[label.Unknown] > 0 {
		b.SetAside = r.count(r.setAside)
		b.Unlabelled = labelled[label.Unknown] - b.SetAside
	}
	switch {
	case r.hard:
		b.Scope = ScopeHardSet
	case b.Traps > 0 && b.Traps == b.Failed+b.Successful:
		b.Scope = ScopeTraps
	case b.Traps > 0:
		b.Scope = ScopePooled
	case r.weighted:
		b.Scope = ScopeSample
	default:
		b.Scope = ScopeRuns
	}
	return b
}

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
func (f *frame) traps() rowTest {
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

// groupings finds the columns to group by: those named, or else the usual one where it has a value.
func groupings(t *table.Table, named []string, usual string) (map[string]*table.Column, error) {
	columns := map[string]*table.Column{}
	if column := t.Columns[usual]; len(named) == 0 && column != nil && len(column.Values) > 1 {
		columns[usual] = column
	}
	for _, name := range named {
		column, err := t.Column(name)
		if err != nil {
			return nil, err
		}
		columns[name] = column
	}
	return columns, nil
}
