package finding

import (
	"cmp"
	"slices"
)

// misleading are the warnings under which a figure says something other than it seems to.
var misleading = []Code{
	JudgeOutdated, PassesNoSuccess, NoBetterThanChance, ReversedScores, EqualsLabel,
	ThresholdBeyondScores, TunedOnThese, CopiesVerdict, SelectingTrials, HardSet, LabelsNotRandom,
	OtherRuns, RankingReversed, MissingDiffers, TestExceedsTarget, TrapsInBound, UselessThreshold,
	UselessPanel, FailedProbes, LabellingUnfinished, FewFailedTasks, DominantTasks, NoTask,
	TestTasksRead,
}

// bookkeeping are the warnings that say what was rightly done or left out.
var bookkeeping = []Code{
	FreshTrialsLeftOut, CalibrationLeftOut, TestTasksHalved, LabelledLeftOut, LabelsUnused,
	InvalidatedTrials, ColumnKept, CriteriaNotScored, WholePopulation,
}

// urgency is lowest for the findings that a reader most needs.
func (f Finding) urgency() int {
	switch {
	case f.Severity == Error:
		return 0
	case slices.Contains(misleading, f.Code):
		return 1
	case f.Code.isCaution():
		return 2
	case slices.Contains(bookkeeping, f.Code):
		return 4
	}
	return 3
}

// Foremost is the n findings that bear most on a result, the most urgent first. A code that is
// found for several judges gets a second place only once every other code has had one.
func (l List) Foremost(n int) List {
	byUrgency := slices.Clone(l)
	slices.SortStableFunc(byUrgency, func(a, b Finding) int {
		return cmp.Compare(a.urgency(), b.urgency())
	})
	var first, repeats List
	for _, f := range byUrgency {
		if first.Has(f.Code) {
			repeats = append(repeats, f)
		} else {
			first = append(first, f)
		}
	}
	return append(first, repeats...)[:min(n, len(l))]
}
