package load

import (
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
)

// countedRun is a run that the summary has counted, with the label that it was counted
// under.
type countedRun struct {
	key    run.Key
	passed label.Truth
}

func (j *importJob) countRun(r *countedRun) {
	j.summary.Count(r.passed, 1)
	j.remember(r)
}

func (j *importJob) remember(r *countedRun) {
	for _, key := range [][2]string{{r.key.ID, r.key.Task}, {r.key.ID, ""}} {
		if j.counted[key] == nil {
			j.counted[key] = r
		}
	}
}

// countRow counts a table's row, unless it is about a run that this import has counted already.
func (j *importJob) countRow(key run.Key, passed label.Truth) {
	earlier := j.counted[[2]string{key.ID, key.Task}]
	switch {
	case earlier == nil,
		key.Agent != "" && earlier.key.Agent != "" && key.Agent != earlier.key.Agent:
		j.summary.Count(passed, 1)
	case passed != label.Unknown:
		j.summary.Count(earlier.passed, -1)
		j.summary.Count(passed, 1)
		earlier.passed = passed
	}
}
