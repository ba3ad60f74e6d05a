package tabular

import (
	"cmp"
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
)

// resolveRepeats handles runs that a judge answered more than once. Verdicts with no trial
// number become further trials, and a trial that is given twice counts once.
func (s *builder) resolveRepeats(j *judgeAnswers) (*judgeAnswers, error) {
	if !j.repeatsRuns(s.runs()) {
		return j, nil
	}
	settled := &judgeAnswers{judgeKey: j.judgeKey}
	var copies, further int
	var previous parsedVerdict
	order := j.byRunAndTrial(s.runs())
	for n, i := range order {
		a, sameRun := j.verdictAt(int(i)), n > 0 && j.Rows()[order[n-1]] == j.Rows()[i]
		switch {
		case a.trial == unnumbered && sameRun:
			a.trial = previous.trial + 1
			further++
		case a.trial == unnumbered:
			a.trial = 1
		case sameRun && a == previous:
			copies++
			continue
		case sameRun && a.trial == previous.trial:
			here := j.positions[i]
			return nil, s.fileAt(here).errorAt(here, "",
				"judge %s has another verdict on run %s at trial %d, on %s; "+
					"number the trials apart, or tell the runs apart with --col run=A+B",
				j.name, s.keyOf(int(j.Rows()[i])), a.trial,
				s.describePosition(j.positions[order[n-1]], here))
		}
		settled.add(j.Rows()[i], j.positions[i], &a)
		settled.SetReason(len(settled.positions)-1, j.ReasonOf(int(i)))
		previous = a
	}
	if copies > 0 {
		s.warnings.Addf(finding.DuplicateRows,
			"%d of judge %s's verdicts repeat an earlier row's run and trial, and are counted once",
			copies, j.name)
	}
	if further > 0 {
		s.warnings.Add(finding.Newf(finding.RepeatedRuns,
			"%d of judge %s's verdicts repeat a run with no trial number, "+
				"and are counted as further trials; "+
				"name the trial with --col trial=COLUMN, or tell the runs apart with --col run=A+B",
			further, j.name).KeptAs(finding.Verdicts).About(j.name))
	}
	return settled, nil
}

func (j *judgeAnswers) repeatsRuns(runs int) bool {
	seen := make([]bool, runs)
	for _, run := range j.Rows() {
		if seen[run] {
			return true
		}
		seen[run] = true
	}
	return false
}

// byRunAndTrial returns the verdicts' indexes sorted by run and trial. A run's unnumbered
// verdicts come last.
func (j *judgeAnswers) byRunAndTrial(runs int) []int32 {
	ends := make([]int32, runs+1)
	for _, run := range j.Rows() {
		ends[run+1]++
	}
	for run := range runs {
		ends[run+1] += ends[run]
	}
	order := make([]int32, len(j.positions))
	for i, run := range j.Rows() {
		order[ends[run]] = int32(i)
		ends[run]++
	}
	rank := func(i int32) int {
		if int(i) < len(j.numbered) && j.numbered[i] {
			return j.TrialOf(int(i))
		}
		return maxTrial + 1
	}
	var from int32
	for _, to := range ends[:runs] {
		slices.SortStableFunc(order[from:to], func(a, b int32) int {
			return cmp.Compare(rank(a), rank(b))
		})
		from = to
	}
	return order
}
