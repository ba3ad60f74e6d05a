package measure

import (
	"cmp"
	"math"
	"slices"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure/stats"
)

// WithinTask is how a judge ranks a failed run against a successful run of the
// same task, over all such pairs that it answered. Training learns from that ranking.
type WithinTask struct {
	Tasks int `json:"tasks"`
	Pairs int `json:"pairs"`
	// ByScore means that runs are ranked by their mean raw score, and not by their share of passes.
	ByScore     bool      `json:"by_score"`
	TiesOrBeats *Estimate `json:"ties_or_beats"`
	Beats       *Estimate `json:"beats"`
}

// reward is what a judge gave a run.
type reward struct{ value, weight float64 }

// withinTask ranks a task by sorting its runs, and has two fast paths for a task of only plain
// runs. TestFastPathsAgreeWithTheGeneralOnes holds all three to the same results.
func (r *Runs) withinTask(j judgeCells, confidence float64) *WithinTask {
	if len(r.ends) == r.Len() {
		return nil
	}
	w := &WithinTask{ByScore: alwaysScores(j.Judge)}
	cells := gather(j.cells, r.rows)
	var scores []float64
	if w.ByScore {
		scores = r.firstScores(j.Judge)
	}
	var tiesOrBeats, beats stats.Rate
	var n cellCounts
	var scratch [2][]float64
	for from, to := range r.spans() {
		if to-from < 2 {
			continue
		}
		n.count(cells[from:to])
		pairs := int((n[cellTN] + n[cellFP]) * (n[cellFN] + n[cellTP]))
		var above, tied, below float64
		switch {
		case n[notPlain] > 0 || w.ByScore && pairs > fewPairs:
			failed, successful := r.rewards(j.Judge, r.rows[from:to], w.ByScore)
			pairs = len(failed) * len(successful)
			above, tied, below = rankBySorting(failed, successful)
		case w.ByScore:
			above, below = rankByPairs(cells[from:to], scores[from:to], &scratch)
			tied = float64(pairs) - above - below
		default:
			above, below = float64(n[cellFP]*n[cellFN]), float64(n[cellTN]*n[cellTP])
			tied = float64(pairs) - above - below
		}
		w.Pairs += pairs
		tiesOrBeats.Add(above+tied, below)
		beats.Add(above, tied+below)
	}
	if w.Pairs == 0 {
		return nil
	}
	w.Tasks = beats.Tasks()
	w.TiesOrBeats = EstimateOf(tiesOrBeats, confidence)
	w.Beats = EstimateOf(beats, confidence)
	return w
}

// firstScores has the score of each run's first verdict, in the order of the rows.
func (r *Runs) firstScores(j *table.Judge) []float64 {
	scores := make([]float64, r.Len())
	for i, first := range gather(j.Start, r.rows) {
		score, _ := j.Score.At(int(first))
		scores[i] = dropRounding(score)
	}
	return scores
}

func (s *scoredTable) rewards(
	j *table.Judge, task []int32, byScore bool,
) (failed, successful []reward) {
	var byLabel [3][]reward
	for _, row := range task {
		if value, answered := rewardOf(j, int(row), byScore); answered {
			truth := s.labels[row]
			byLabel[truth] = append(byLabel[truth], reward{value, s.Weight(int(row))})
		}
	}
	return byLabel[label.No], byLabel[label.Yes]
}

func alwaysScores(j *table.Judge) bool {
	for i, outcome := range j.Outcome {
		if _, known := j.Score.At(i); !known && outcome != verdict.Missing {
			return false
		}
	}
	return j.Score.Any()
}

func rewardOf(j *table.Judge, row int, byScore bool) (value float64, answered bool) {
	from, to := j.Verdicts(row)
	var sum stats.Sum
	returned := 0
	for i := from; i < to; i++ {
		if j.Outcome[i] == verdict.Missing {
			continue
		}
		returned++
		value = float64(oneIf(j.Outcome[i] == verdict.Pass))
		if byScore {
			value, _ = j.Score.At(i)
		}
		sum.Add(value)
	}
	if returned > 1 {
		value = sum.Value() / float64(returned)
	}
	return dropRounding(value), returned > 0
}

// dropRounding keeps about twelve digits, so that the mean of 0.1 and 0.5
// ties with that of 0.2 and 0.4.
func dropRounding(x float64) float64 {
	const dropped = 1 << 12
	return math.Float64frombits((math.Float64bits(x) + dropped/2) &^ (dropped - 1))
}

// fewPairs is up to how many pairs it is quicker to try them all than to sort.
const fewPairs = 256

// rankByPairs counts the pairs of plain runs in which the failed one scores
// above, and below, the successful one.
func rankByPairs(cells []cell, scores []float64, scratch *[2][]float64) (above, below float64) {
	var filled [2]int
	for class := range scratch {
		scratch[class] = slices.Grow(scratch[class][:0], len(cells))[:len(cells)]
	}
	for i, c := range cells {
		class := oneIf(c >= cellFN)
		scratch[class][filled[class]] = scores[i]
		filled[class]++
	}
	higher, lower := 0, 0
	for _, failed := range scratch[0][:filled[0]] {
		for _, successful := range scratch[1][:filled[1]] {
			higher += oneIf(failed > successful)
			lower += oneIf(failed < successful)
		}
	}
	return float64(higher), float64(lower)
}

// rankBySorting weighs the pairs in which the failed run is above, tied with
// and below the successful one.
func rankBySorting(failed, successful []reward) (above, tied, below float64) {
	order := func(a, b reward) int {
		return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.weight, b.weight))
	}
	slices.SortFunc(failed, order)
	slices.SortFunc(successful, order)
	// upTo[i] is the weight of the first i successful runs.
	upTo := make([]float64, len(successful)+1)
	for i, run := range successful {
		upTo[i+1] = upTo[i] + run.weight
	}
	lower, notHigher := 0, 0
	for _, run := range failed {
		for lower < len(successful) && successful[lower].value < run.value {
			lower++
		}
		for notHigher < len(successful) && successful[notHigher].value <= run.value {
			notHigher++
		}
		above += run.weight * upTo[lower]
		tied += run.weight * (upTo[notHigher] - upTo[lower])
		below += run.weight * (upTo[len(successful)] - upTo[notHigher])
	}
	return above, tied, below
}
