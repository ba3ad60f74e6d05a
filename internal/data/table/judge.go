package table

import (
	"cmp"
	"slices"

	"github.com/overrule/overrule/internal/data/verdict"
)

// Judge is one judge's verdicts, ordered by run and then by trial. The slices
// below Start have one entry per verdict.
type Judge struct {
	verdict.JudgeInfo

	// Start has an entry per run and one more: a run's verdicts are those from
	// Start[row] up to Start[row+1]. A run with none was not judged.
	Start []int32
	// Outcome is Pass, Fail or Missing: scores have met their threshold.
	Outcome []verdict.Outcome
	// Trial is nil when every verdict is trial 1.
	Trial []int32
	// Cause holds a verdict.Cause for each missing verdict; nil when there is none.
	Cause *Column
	// Score is the raw score. Cost covers every attempt at the trial.
	Score, Cost Numbers
	// Threshold is the one that was applied to the scores, or nil where the
	// verdicts came as passes and fails.
	Threshold *float64
	// Fit marks the runs that must not count in this judge's figures.
	Fit Fit

	// The rest is known only in a study, and loaded only on request.
	InputTokens, LatencyMS Numbers
	Evidence               *Column
	Flags                  []verdict.Flags
}

// Verdicts gives the range of a run's verdicts.
func (j *Judge) Verdicts(row int) (from, to int) {
	return int(j.Start[row]), int(j.Start[row+1])
}

// Votes counts a run's returned verdicts, and the passes among them.
func (j *Judge) Votes(row int) (passes, returned int) {
	for _, outcome := range j.Outcome[j.Start[row]:j.Start[row+1]] {
		if outcome != verdict.Missing {
			returned++
		}
		if outcome == verdict.Pass {
			passes++
		}
	}
	return passes, returned
}


// TrialOf is the trial number of verdict i.
func (j *Judge) TrialOf(i int) int {
	if j.Trial == nil {
		return 1
	}
	return int(j.Trial[i])
}

// CauseOf says why verdict i is missing.
func (j *Judge) CauseOf(i int) verdict.Cause { return verdict.Cause(j.Cause.At(i)) }

// ApplyThreshold decides again every returned verdict that has a score.
func (j *Judge) ApplyThreshold(threshold float64) {
	j.Threshold = &threshold
	for i, outcome := range j.Outcome {
		if score, known := j.Score.At(i); known && outcome != verdict.Missing {
			j.Outcome[i] = verdict.OutcomeOf(score >= threshold)
		}
	}
}

func (j *Judge) take(rows []int32) *Judge {
	start := make([]int32, 1, len(rows)+1)
	var entries []int32
	for _, row := range rows {
		for i := j.Start[row]; i < j.Start[row+1]; i++ {
			entries = append(entries, i)
		}
		start = append(start, int32(len(entries)))
	}
	taken := j.rearrange(start, entries)
	taken.Fit = j.Fit.take(rows)
	return taken
}

func (j *Judge) rearrange(start, entries []int32) *Judge {
	return &Judge{
		JudgeInfo: j.JudgeInfo, Start: start, Threshold: j.Threshold, Fit: j.Fit,
		Outcome: take(j.Outcome, entries), Trial: take(j.Trial, entries), Cause: j.Cause.take(entries),
		Score: j.Score.take(entries), Cost: j.Cost.take(entries),
		InputTokens: j.InputTokens.take(entries), LatencyMS: j.LatencyMS.take(entries),
		Evidence: j.Evidence.take(entries), Flags: take(j.Flags, entries),
	}
}

// JudgeBuilder gathers a judge's verdicts in any order. After Add, the caller
// may set the entry's other columns, such as Cost, by the index that it returned.
type JudgeBuilder struct {
	Judge
	rows []int32
}

// Rows has the row of each verdict so far, which the caller must not change.
func (b *JudgeBuilder) Rows() []int32 { return b.rows }

// Add appends a verdict on the run in row, and returns its index. A bare score
// is decided at the default threshold.
func (b *JudgeBuilder) Add(row, trial int, v verdict.Verdict) int {
	i := len(b.rows)
	b.rows = append(b.rows, int32(row))
	if trial != 1 && b.Trial == nil {
		b.Trial = slices.Repeat([]int32{1}, i)
	}
	if b.Trial != nil {
		b.Trial = append(b.Trial, int32(trial))
	}
	if v.Score != nil {
		b.Score.Set(i, *v.Score)
	}
	if v.Outcome == verdict.Scored {
		v.Outcome = verdict.OutcomeOf(*v.Score >= verdict.DefaultThreshold)
		if b.Threshold == nil {
			b.Threshold = new(verdict.DefaultThreshold)
		}
	}
	if v.Outcome == verdict.Missing {
		if b.Cause == nil {
			b.Cause = &Column{}
		}
		b.Cause.Set(i, string(cmp.Or(v.Cause, verdict.Blank)))
	}
	b.Outcome = append(b.Outcome, v.Outcome)
	return i
}

// Build orders the verdicts for a table of that many runs. The builder must not be used again.
func (b *JudgeBuilder) Build(runs int) *Judge {
	for _, column := range []*Column{b.Cause, b.Evidence} {
		if column != nil {
			column.Grow(len(b.rows))
		}
	}
	start := make([]int32, runs+1)
	ordered := true
	for i, row := range b.rows {
		start[row+1]++
		if i > 0 && (b.rows[i-1] > row || b.rows[i-1] == row && b.TrialOf(i-1) > b.TrialOf(i)) {
			ordered = false
		}
	}
	for row := range runs {
		start[row+1] += start[row]
	}
	if ordered {
		built := b.Judge
		built.Start = start
		return &built
	}
	entries, next := make([]int32, len(b.rows)), slices.Clone(start)
	for i, row := range b.rows {
		entries[next[row]] = int32(i)
		next[row]++
	}
	if b.Trial != nil {
		for row := range runs {
			slices.SortStableFunc(entries[start[row]:start[row+1]], func(x, y int32) int { return cmp.Compare(b.Trial[x], b.Trial[y]) })
		}
	}
	return b.rearrange(start, entries)
}
