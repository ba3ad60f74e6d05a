package measure

import (
	"fmt"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
)

// rounding keeps a change that equals its limit within it.
const rounding = 1e-9

// DevScore is a prompt's rates on the dev runs, with every missing verdict counted as an error.
// Prompts are chosen by it, so it flatters the one that is chosen, and has no interval.
type DevScore struct {
	FPR     float64 `json:"fpr"`
	TPR     float64 `json:"tpr"`
	Missing int     `json:"missing"`
}

// ScoreOnDev scores verdicts on the dev runs. It is false if the judge skips all the runs of a label.
func ScoreOnDev(dev *table.Table, j *table.Judge) (DevScore, bool) {
	runs := RunsOf(dev)
	passed, failed := runs.worstCase(j, label.No), runs.worstCase(j, label.Yes)
	if !passed.Defined() || !failed.Defined() {
		return DevScore{}, false
	}
	missing := runs.uncertain(j, label.No) + runs.uncertain(j, label.Yes)
	return DevScore{FPR: passed.Value(), TPR: 1 - failed.Value(), Missing: missing}, true
}

// WhyNotChosen is empty if a candidate takes the place of the best prompt so far.
func (c DevScore) WhyNotChosen(original, best DevScore, maxTPRDrop float64) string {
	switch {
	case c.TPR <= c.FPR:
		return "passes successful runs no more often than failed ones"
	case original.TPR-c.TPR > maxTPRDrop+rounding:
		return "loses too many successful runs"
	case c.FPR < best.FPR-rounding:
		return ""
	case c.FPR < original.FPR-rounding && c.FPR <= best.FPR+rounding && c.TPR > best.TPR:
		return ""
	}
	return "no fewer false passes than the best so far"
}

// Improvement is what the test tasks say of a new prompt.
type Improvement string

// The outcomes of tuning a prompt.
const (
	Better      Improvement = "better"
	CannotTell  Improvement = "cannot_tell"
	Worse       Improvement = "worse"
	NoCandidate Improvement = "no_candidate"
)

// mostSilenced is the share of the runs of either label that a better judge may stop answering on.
const mostSilenced = 0.1

// PromptTest is a new prompt against the old one, on the test runs.
type PromptTest struct {
	Outcome Improvement
	// Why says what kept it from being better.
	Why string
	// Pair is new minus old, on the runs that both answered. Old and New are each on its own.
	Pair     *Pair
	Old, New Slice
	// Silenced counts the runs that the old prompt answered and the new one did not.
	Silenced int
}

// TryPrompt decides whether a new prompt is better. It must be so on the runs that both answered,
// and also with an error counted wherever it alone gave no verdict.
func TryPrompt(test *table.Table, old, tuned *table.Judge, maxTPRDrop, confidence float64) PromptTest {
	runs := RunsOf(test)
	pairing := newPairing(runs, confidence, true)
	before, after := runs.comparedJudge(old, "", confidence), runs.comparedJudge(tuned, "", confidence)
	pair := pairing.pair(after, before)
	for _, d := range []*Diff{pair.FPR, pair.TPR, pair.Accuracy} {
		if d != nil {
			d.setAdjustedP(d.P, confidence)
		}
	}
	worst := pairing.differences(runs.withMissingAsErrors(after), before, nil)
	result := PromptTest{Pair: pair, Old: *before.slice, New: *after.slice}
	silent := false
	for truth, class := range map[label.Truth]ClassSize{
		label.No: result.Old.Failed, label.Yes: result.Old.Successful,
	} {
		silenced := runs.count(func(row int) bool {
			return runs.labels[row] == truth && answeredBy(old)(row) && !answeredBy(tuned)(row)
		})
		result.Silenced += silenced
		silent = silent || float64(silenced) > mostSilenced*float64(class.Answered)
	}
	result.Outcome, result.Why = result.decide(worst, silent, maxTPRDrop)
	return result
}

func (t PromptTest) decide(worst *Pair, silent bool, maxTPRDrop float64) (Improvement, string) {
	if worst.FPR == nil || worst.TPR == nil {
		return CannotTell, "the old prompt has no verdicts on failed and successful test runs"
	}
	unanswered := fmt.Sprintf("the new prompt gave no verdict on %s that the old one answered",
		counted(t.Silenced, "test run"))
	losesTooMany := -worst.TPR.Value > maxTPRDrop+rounding
	switch {
	case silent || t.Pair.FPR == nil || t.Pair.TPR == nil:
		return Worse, unanswered
	case t.Pair.FPR.Low > 0:
		return Worse, "it passes more failed runs"
	case t.New.TP == 0 && t.Old.TP > 0:
		return Worse, "it passes no successful run"
	case losesTooMany && t.Pair.TPR.High < 0:
		return Worse, "it fails more successful runs than --max-tpr-drop allows"
	case t.Pair.FPR.High >= 0:
		return CannotTell, "the change in its false pass rate could be chance"
	case worst.FPR.High >= 0:
		return CannotTell, unanswered + ", and the gain is not shown if those are errors"
	case losesTooMany:
		return CannotTell, "it lost more successful runs than --max-tpr-drop allows"
	case t.New.TPR.Value <= t.New.FPR.Value:
		return CannotTell, "it passes successful runs no more often than failed ones"
	}
	return Better, ""
}
