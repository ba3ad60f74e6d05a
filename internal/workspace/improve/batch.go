package improve

import (
	"math/rand/v2"
	"slices"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
)

// A batch has mostly false passes, since those are what a search lowers. The other runs show the
// writer what a stricter prompt must not break.
const (
	mostErrors     = 8
	mostFalseFails = 2
	mostTruePasses = 3
	mostTrueFails  = 1
	// BatchSize is the most runs in one request.
	BatchSize = mostErrors + mostTruePasses + mostTrueFails
)

// Example is a train run, with the judge's verdict on it.
type Example struct {
	// Run is its number in the study.
	Run                int64
	Successful, Passed bool
}

// drawBatch draws other runs for each round. It is nil if the judge has no wrong verdict.
func drawBatch(train *table.Table, j *table.Judge, seed uint64, round int) []Example {
	type cell struct{ successful, passed bool }
	type cellOfTask struct {
		cell
		task int32
	}
	tasks, _ := train.Tasks()
	seen := map[cellOfTask]bool{}
	// A task's further runs come last, since they would teach much the same as its first.
	firsts, further := map[cell][]Example{}, map[cell][]Example{}
	for _, row := range rand.New(rand.NewPCG(seed, uint64(round))).Perm(train.Len()) {
		passes, returned := j.Votes(row)
		if returned == 0 {
			continue
		}
		c := cell{train.Passed[row] == label.Yes, passes > 0}
		into := firsts
		if seen[cellOfTask{c, tasks[row]}] {
			into = further
		}
		seen[cellOfTask{c, tasks[row]}] = true
		into[c] = append(into[c], Example{train.Stored[row], c.successful, c.passed})
	}
	draw := func(c cell, most int) []Example {
		all := slices.Concat(firsts[c], further[c])
		return all[:min(len(all), most)]
	}
	falseFails := draw(cell{successful: true}, mostFalseFails)
	falsePasses := draw(cell{passed: true}, mostErrors-len(falseFails))
	if len(falsePasses)+len(falseFails) == 0 {
		return nil
	}
	return slices.Concat(falsePasses, falseFails,
		draw(cell{successful: true, passed: true}, mostTruePasses), draw(cell{}, mostTrueFails))
}
