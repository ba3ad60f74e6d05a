// Package baseline sets the present verdicts beside earlier ones that were exported, perhaps on
// another machine and from a study that no longer exists. It finds each judge's earlier self
// (judges.go) and each run's earlier row (runs.go), and makes one table of both (table.go).
//
// Whatever the baseline had and the present lacks is kept, as a gap that counts at a gate.
// Otherwise a worse judge would pass by leaving out the runs that it gets wrong.
package baseline

import (
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
)

// Input is the two sides of a comparison.
type Input struct {
	// Now is the selected runs and judges. Before is the whole baseline, which File names.
	Now, Before *table.Table
	File        string
	// Selection is the one that Now was chosen by.
	Selection table.Selection
	// Was gives the names that present judges have in the baseline, where the user has said.
	Was map[string]string
	// Declared reports whether overrule.yaml has a judge of that key. It is nil for files.
	Declared func(key string) bool
	// StatesThresholds says that the baseline gives the thresholds that its scores met.
	StatesThresholds bool
}

// Join makes a table of the baseline's runs, with each present judge and its earlier self.
func Join(in Input) (*table.Table, *measure.Baseline, error) {
	j := &joiner{Input: in, result: &measure.Baseline{File: in.File}}
	j.joined = &table.Table{Columns: map[string]*table.Column{}, Set: in.Now.Set, Seed: in.Now.Seed}
	if err := j.pairJudges(); err != nil {
		return nil, nil, err
	}
	if err := j.matchRuns(); err != nil {
		return nil, nil, err
	}
	j.addRuns()
	j.addWeights()
	for _, pair := range j.pairs {
		j.addJudges(pair)
	}
	return j.joined, j.result, nil
}

type joiner struct {
	Input
	pairs []judgePair
	// nowRows and beforeRows say where each joined run is on either side. One that is gone is
	// table.Absent now.
	nowRows, beforeRows []int32
	joined              *table.Table
	result              *measure.Baseline
}
