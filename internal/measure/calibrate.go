package measure

import (
	"math"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure/stats"
)

// Calibration is a threshold chosen on the calibration tasks and tried on the test tasks.
type Calibration struct {
	Judge      string  `json:"judge"`
	Identity   string  `json:"identity,omitzero"`
	Confidence float64 `json:"confidence"`
	// Threshold is nil when none meets the target.
	Threshold *float64 `json:"threshold"`
	// Ceiling is on the calibration tasks: at the threshold, or else where the search stopped.
	Ceiling Ceiling `json:"ceiling"`
	// TopScore is the highest score on the calibration tasks, if it is too low a threshold.
	// AtTopScore is then the figures there, and TiedAtTop the failed runs that have that score.
	TopScore   *float64 `json:"top_score,omitzero"`
	AtTopScore *Slice   `json:"at_top_score,omitzero"`
	TiedAtTop  int      `json:"failed_at_top_score,omitzero"`
	// Unscored counts the passes of failed calibration runs that have no score, and so
	// stay passes at any threshold.
	Unscored int `json:"unscored_passes,omitzero"`

	// With no threshold, the slices are those of the verdicts as they stood.
	Calibration Slice `json:"calibration"`
	Test        Slice `json:"test"`
	// ROC and AUC are on the test tasks, and undefined unless those have both labels.
	AUC *float64   `json:"auc"`
	ROC []ROCPoint `json:"roc"`
	// Groups is on the test tasks at the threshold, if there is one and some have several runs.
	Groups *GroupSignals `json:"groups,omitzero"`

	ChosenOn table.TaskSet `json:"-"`
	Warnings finding.List  `json:"-"`
}

// Calibrate finds the lowest threshold at which a judge's FPR is at most maxFPR
// with that confidence. A judge that gives no scores is bad input.
func Calibrate(t *table.Table, j *table.Judge, maxFPR, confidence float64) (*Calibration, error) {
	if !j.Score.Any() {
		return nil, bad.Errorf(
			"%s gave no scores on these runs, so it has no threshold to choose: test its "+
				"verdicts against a limit with \"overrule score --max-fpr\", "+
				"or name a table's column of scores with --col score=COLUMN",
			j.Name)
	}
	c := &Calibration{
		Judge:      j.Name.String(),
		Identity:   j.Identity,
		Confidence: confidence,
		Warnings:   slices.Clone(t.Warnings),
	}
	calibration, test, chosenOn := splitByTask(t, []*table.Judge{j}, &c.Warnings)
	c.ChosenOn = chosenOn
	c.choose(calibration, j, maxFPR)
	if c.Threshold != nil {
		j = decidedAt(j, *c.Threshold)
	}
	c.Calibration = calibration.Slice(j, confidence)
	c.Test = test.Slice(j, confidence)
	c.ROC, c.AUC = test.roc(j)
	c.Warnings.Add(test.fewScores(j)...)
	if c.Threshold != nil {
		c.Groups = test.signalsAt(j, confidence)
		c.warnOfResult()
	} else if slices.Contains(c.Calibration.Caveats, finding.ReversedScores) {
		c.Warnings.Add(c.Calibration.Findings(c.Judge)...)
	}
	return c, nil
}

// choose sets the threshold, or else what stands in the way of one.
func (c *Calibration) choose(r *Runs, j *table.Judge, maxFPR float64) {
	gateAt := func(threshold float64) (Ceiling, *Slice) {
		decided := decidedAt(j, threshold)
		s := r.Slice(decided, c.Confidence)
		return r.ceiling(decided, &s, maxFPR, c.Confidence), &s
	}
	scores := r.rankedScores(j, r.failedIfUndecided, func(row int) int {
		_, trials := errorsAtAGate(j, row, label.No)
		return trials
	})
	noScorePasses := decidedAt(j, math.Inf(1))
	fpr := r.worstCase(noScorePasses, label.No)
	attainable := fpr.Upper(c.Confidence) <= maxFPR
	if attainable {
		if found := r.lowestThreshold(j, scores, fpr, maxFPR, c.Confidence); found != nil {
			c.Ceiling, _ = gateAt(*found)
			if c.Ceiling.Met {
				c.Threshold = found
			}
			return
		}
	}
	without := r.Slice(noScorePasses, c.Confidence)
	c.Unscored = without.FP
	if len(scores) > 0 {
		top := scores[0].score
		tied := r.failedRunsScoring(j, top)
		// One failed run on top of too little data is no tie.
		if attainable || tied > 1 {
			c.TopScore, c.TiedAtTop = &top, tied
			c.Ceiling, c.AtTopScore = gateAt(top)
			return
		}
	}
	// No threshold was tried, so that none passes a successful run says nothing of the judge.
	c.Ceiling = r.ceiling(noScorePasses, &Slice{}, maxFPR, c.Confidence)
	c.Ceiling.Met = false
}

// failedIfUndecided is the label under which a run's passes count against a ceiling.
func (r *Runs) failedIfUndecided(row int) label.Truth {
	if r.undecided(row) {
		return label.No
	}
	return r.labelForBounds(row)
}

func (r *Runs) failedRunsScoring(j *table.Judge, score float64) int {
	return r.count(func(row int) bool {
		for i, to := j.Verdicts(row); i < to && r.failedIfUndecided(row) == label.No; i++ {
			if got, known := j.Score.At(i); known && got == score {
				return true
			}
		}
		return false
	})
}

func decidedAt(j *table.Judge, threshold float64) *table.Judge {
	decided := *j
	decided.Outcome = slices.Clone(j.Outcome)
	decided.ApplyThreshold(threshold)
	return &decided
}

// lowestThreshold lowers the threshold through the scores, and stops before the first that
// breaks the ceiling. Testing in a fixed order and stopping at the first failure
// (fixed-sequence testing) keeps the confidence level over all these tests. fpr is the
// rate when no score passes.
func (r *Runs) lowestThreshold(
	j *table.Judge, scores []rankedScore, fpr stats.Rate, maxFPR, confidence float64,
) (threshold *float64) {
	tasks := r.failedWeights(decidedAt(j, math.Inf(1)))
	fprChanged := false
	for i, s := range scores {
		if s.failed {
			task := &tasks[s.task]
			fpr.Remove(task.passed, task.failed)
			task.passed += s.weight
			if !s.undecided {
				task.failed = max(task.failed-s.weight, 0)
			}
			fpr.Add(task.passed, task.failed)
			fprChanged = true
		}
		if i+1 < len(scores) && scores[i+1].score == s.score {
			continue
		}
		if fprChanged && !fpr.UpperAtMost(maxFPR, confidence) {
			break
		}
		threshold = &scores[i].score
		fprChanged = false
	}
	return threshold
}

type taskWeights struct{ passed, failed float64 }

// failedWeights gives, for each task, the weight of its failed runs that a gate
// counts as passed and as failed.
func (r *Runs) failedWeights(j *table.Judge) (tasks []taskWeights) {
	for task := range r.Tasks() {
		var sums taskWeights
		for _, row := range task {
			passed, failed := r.sharesAtAGate(j, int(row), label.No)
			sums.passed += passed * r.Weight(int(row))
			sums.failed += failed * r.Weight(int(row))
		}
		tasks = append(tasks, sums)
	}
	return tasks
}

func (c *Calibration) warnOfResult() {
	if failed := c.Calibration.Failed; failed.Answered < failed.Runs && c.Ceiling.Uncertain > 0 {
		c.Warnings.Addf(finding.MissingVerdicts,
			"%d of the %d failed calibration runs have no score; to be safe they count as passed, "+
				"so the threshold may be stricter than it needs to be",
			failed.Runs-failed.Answered, failed.Runs)
	}
	switch {
	case c.Test.FPR == nil || c.Test.TPR == nil:
		c.Warnings.Addf(finding.Untested,
			"the threshold could not be tried in full: the test tasks need both a failed "+
				"and a successful run that has a score")
	case c.Test.FPR.Low > c.Ceiling.MaxFPR:
		c.Warnings.Addf(finding.TestExceedsTarget,
			"the FPR on the test tasks is clearly above the target: "+
				"the two halves may not be alike, so do not rely on this threshold")
	case c.Test.TPR.Low <= c.Test.FPR.Value:
		c.Warnings.Addf(finding.UselessThreshold,
			"at this threshold %s is not shown to pass successful runs "+
				"more often than failed ones",
			c.Judge)
	case slices.Contains(c.Test.Caveats, finding.EqualsLabel):
		c.Warnings.Add(c.Test.Findings(c.Judge)...)
	}
}
