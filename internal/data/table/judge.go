package table

import (
	"math"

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
	// Lost has an entry for each verdict with a request that broke off, and may be billed.
	Lost Numbers
	// Threshold is the one that was applied to the scores, or nil where the
	// verdicts came as passes and fails.
	Threshold *float64
	// Defaulted means that nobody chose that threshold.
	Defaulted bool
	// Outdated means that the judge is now declared otherwise than when it gave these verdicts.
	Outdated bool
	// Unsure marks the verdicts of a panel that its members' missing trials could have changed.
	// It is nil for other judges.
	Unsure []bool
	// Fit marks the runs that must not count in this judge's figures.
	Fit Fit
	// ServedBy holds the model and host that each response named; nil when none did.
	ServedBy *Column
	// Criteria holds a verdict.Criteria for each verdict of a rubric; nil for other judges.
	Criteria *Column
	// Reason holds the reasons that a file gives, on request. A study's are read one at a time.
	Reason *Column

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

// CriteriaOf is a rubric's answers in verdict i.
func (j *Judge) CriteriaOf(i int) verdict.Criteria { return verdict.Criteria(j.Criteria.At(i)) }

// ReasonOf is the reason that a file gives for verdict i, if any.
func (j *Judge) ReasonOf(i int) string {
	if j.Reason == nil || i >= len(j.Reason.Codes) {
		return ""
	}
	return j.Reason.At(i)
}

// ScoreRange is the lowest and the highest of the returned scores, if there is any.
func (j *Judge) ScoreRange() (low, high float64, scored bool) {
	low, high = math.Inf(1), math.Inf(-1)
	if !j.Score.Any() {
		return low, high, false
	}
	for i, outcome := range j.Outcome {
		if score, known := j.Score.At(i); known && outcome != verdict.Missing {
			low, high = min(low, score), max(high, score)
		}
	}
	return low, high, low <= high
}

// ApplyThreshold decides again every returned verdict that has a score.
func (j *Judge) ApplyThreshold(threshold float64) {
	j.Threshold, j.Defaulted = &threshold, false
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
		JudgeInfo:   j.JudgeInfo,
		Start:       start,
		Threshold:   j.Threshold,
		Defaulted:   j.Defaulted,
		Outdated:    j.Outdated,
		Fit:         j.Fit,
		Unsure:      take(j.Unsure, entries),
		Outcome:     take(j.Outcome, entries),
		Trial:       take(j.Trial, entries),
		Cause:       j.Cause.take(entries),
		ServedBy:    j.ServedBy.take(entries),
		Criteria:    j.Criteria.take(entries),
		Reason:      j.Reason.take(entries),
		Score:       j.Score.take(entries),
		Cost:        j.Cost.take(entries),
		Lost:        j.Lost.take(entries),
		InputTokens: j.InputTokens.take(entries),
		LatencyMS:   j.LatencyMS.take(entries),
		Evidence:    j.Evidence.take(entries),
		Flags:       take(j.Flags, entries),
	}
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
