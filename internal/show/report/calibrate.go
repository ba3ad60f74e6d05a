package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// Calibration shows a threshold, or what there is to show without one.
func Calibration(c *measure.Calibration, stored bool) *document.Document {
	halves := halfRows(&c.Calibration, &c.Test)
	d := &document.Document{Warnings: c.Warnings, Sheet: sliceSheet(halves, "split")}
	d.Value = struct {
		*measure.Calibration
		Stored bool `json:"stored"`
	}{c, stored}
	prependColumns(d.Sheet, []string{"judge", "threshold", "auc"}, c.Judge, c.Threshold, c.AUC)
	addSignalColumns(d.Sheet, c.Groups)
	if c.Warnings.Has(finding.NoLabels) {
		addNeedOfLabels(d, "A threshold cannot be chosen")
		return withWarningColumn(d)
	}
	if c.Threshold == nil {
		addNoThreshold(d, c)
	} else {
		addThreshold(d, c, stored)
		addHalves(&d.Details, halves, c.Confidence)
	}
	addCautionsAndAdvice(&d.Blocks, c.Warnings)
	addSignalCost(&d.Details, c.Groups)
	if c.AUC != nil {
		d.Details.Headingf("Other thresholds (the ROC curve)")
		d.Details.Sayf("On the test tasks the AUC is %.3f, where 0.5 is chance and 1 is perfect.", *c.AUC)
		d.Details.Add(rocTable(c.ROC))
	}
	return withWarningColumn(d)
}

func addThreshold(d *document.Document, c *measure.Calibration, stored bool) {
	threshold := exactNumber(*c.Threshold)
	d.Sayf("Pass a run when %s scores it %s or more.", c.Judge, threshold)
	d.Sayf("With %s confidence, it then passes at most %s of failed runs like these "+
		"(its false pass rate, or FPR).", exactPercent(c.Confidence), exactPercent(c.Ceiling.MaxFPR))
	addHalvesSentence(&d.Blocks, "threshold", &c.Calibration, &c.Test)
	addTestHeadline(&d.Blocks, c.Judge, &c.Test)
	markStated(d, c.Judge, c.Test.Caveats)
	if stored {
		d.Sayf("The threshold is stored. From now on every command uses it, "+
			"and leaves the calibration tasks out of the figures of %s.", c.Judge)
		d.SuggestOnSameRuns("see the judge's figures at this threshold", "score", "--judges", c.Judge)
		return
	}
	d.Sayf("Nothing was stored. To use this threshold, give other commands --threshold %s=%s.",
		c.Judge, threshold)
	d.SuggestOnSameRuns("read the runs that it still gets wrong",
		"errors", c.Judge, "--threshold", c.Judge+"="+threshold)
}

func addNoThreshold(d *document.Document, c *measure.Calibration) {
	d.Sayf("No threshold can be shown to keep the false pass rate (FPR) of %s at or below %s.",
		c.Judge, exactPercent(c.Ceiling.MaxFPR))
	addSentences(&d.Blocks, whyNoThreshold(c))
	ceiling := c.Ceiling
	// A limit above a half is of no use to anyone.
	const loosest = 0.5
	switch {
	case ceiling.Refusal == finding.JudgeOutdated:
		suggestJudgingAgain(d, c.Judge)
	case ceiling.Refusal == finding.Code{} && ceiling.Bound != nil &&
		ceiling.MaxFPR < *ceiling.Bound && *ceiling.Bound <= loosest:
		d.SuggestAgain("try a limit that these runs may support",
			"--max-fpr", exactNumber(math.Ceil(*ceiling.Bound*100)/100), "--dry-run")
	case c.TopScore != nil:
		d.SuggestOnSameRuns("read the failed runs that get its top score",
			"errors", c.Judge, "--threshold", c.Judge+"="+exactNumber(*c.TopScore))
	}
}

// NoThreshold is the error for a calibration that found none, in brief and with its reasons.
func NoThreshold(c *measure.Calibration) (brief, whole string) {
	brief = fmt.Sprintf("no threshold meets --max-fpr %v", c.Ceiling.MaxFPR)
	return brief, brief + ". " + strings.Join(whyNoThreshold(c), " ")
}

// whyNoThreshold has a sentence for all that stands in the way, and for what it would take.
func whyNoThreshold(c *measure.Calibration) (reasons []string) {
	ceiling := c.Ceiling
	if ceiling.Refusal == finding.JudgeOutdated {
		return []string{c.Judge + " " + caveatPhrases[ceiling.Refusal] + "."}
	}
	if slices.Contains(c.Calibration.Caveats, finding.ReversedScores) {
		reasons = append(reasons, c.Judge+" "+caveatPhrases[finding.ReversedScores]+".")
	}
	if c.TopScore != nil {
		reasons = append(reasons, atTopScore(c)...)
	} else if ceiling.Refusal == finding.PassesNoSuccess {
		return []string{
			"At any threshold that is strict enough, " + c.Judge + " " + caveatPhrases[ceiling.Refusal] + ".",
		}
	}
	if c.Unscored > 0 {
		reasons = append(reasons, "It passed failed runs "+words.Counted(c.Unscored, "time")+
			" without giving a score, and no threshold changes those verdicts.")
	}
	switch {
	case ceiling.TasksNeeded != nil || len(reasons) == 0:
		reasons = append(reasons, shortfall(ceiling, table.Calibration)...)
	case c.TopScore != nil:
		reasons = append(reasons, "More data would not help. Allow a higher --max-fpr, "+
			"or use a judge that keeps its top score for runs that succeeded.")
	}
	return append(reasons, uncertainSentences(ceiling)...)
}

func atTopScore(c *measure.Calibration) (sentences []string) {
	top := exactNumber(*c.TopScore)
	if c.TiedAtTop > 1 {
		sentences = append(sentences, fmt.Sprintf(
			"It gives its top score, %s, to %s of the calibration tasks, so every threshold passes those.",
			top, words.Counted(c.TiedAtTop, "failed run")))
	}
	passes := fmt.Sprintf("Even at the strictest threshold, %s, it passes %s of failed runs",
		top, estimateAtLevel(c.AtTopScore.FPR, c.Confidence))
	if tpr := c.AtTopScore.TPR; tpr != nil {
		passes += " and " + valueOf(tpr) + " of successful ones"
	}
	return append(sentences, passes+".")
}

func uncertainSentences(c measure.Ceiling) []string {
	if c.Uncertain == 0 {
		return nil
	}
	return []string{"To be safe, this counts against it " +
		words.Counted(c.Uncertain, "missing or set-aside verdict") + " on failed runs."}
}

// shortfall says how much data one half would need to meet a ceiling.
func shortfall(c measure.Ceiling, half string) []string {
	limit := exactPercent(c.MaxFPR)
	if c.TasksNeeded == nil {
		return []string{"More tasks like these would not show an FPR of at most " + limit + "."}
	}
	sentences := []string{fmt.Sprintf(
		"There is too little data: to show %s takes %s, each from a different task, in the %s half "+
			"of the tasks.", limit, words.Counted(*c.TasksNeeded, "failed run"), half)}
	if c.EffectiveTasks == 0 {
		return append(sentences, "That half has no failed run.")
	}
	// Rounding down keeps what there is below what is needed.
	return append(sentences, fmt.Sprintf(
		"The failed runs in that half now tell about as much as %s from different tasks would.",
		words.Number(int(c.EffectiveTasks+1e-9))))
}

// addHalvesSentence explains the two halves by their sizes.
func addHalvesSentence(b *document.Blocks, chosen string, calibration, test *measure.Slice) {
	b.Sayf("The %s was chosen on %s, and then tried on %s that had no part in the choice.", chosen,
		words.Counted(calibration.Tasks, "calibration task"), words.Counted(test.Tasks, "test task"))
}

func halfRows(calibration, test *measure.Slice) []sliceRow {
	return []sliceRow{labelled(calibration, table.Calibration), labelled(test, table.Test)}
}

func addTestHeadline(b *document.Blocks, name string, test *measure.Slice) {
	sentences := fprSentences(name, test)
	sentences[0] = "On the test tasks, " + sentences[0]
	addSentences(b, sentences)
}

func addHalves(b *document.Blocks, halves []sliceRow, confidence float64) {
	b.Headingf("Each half of the tasks")
	b.Add(rateTable("half", halves), document.Note(ratesKey(confidence)))
	b.Add(countTable("half", halves), countKey)
}

// rocTable shows a short curve whole. Of a long one it shows the last point, and the best
// point under each of a few FPRs.
func rocTable(points []measure.ROCPoint) *document.Table {
	fprs := []float64{0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75}
	t := document.NewTable(0, "threshold", "FPR", "TPR")
	for i, p := range points {
		bestUnder := func(fpr float64) bool { return p.FPR <= fpr && fpr < points[i+1].FPR }
		if len(points) <= len(fprs) || i+1 == len(points) || slices.ContainsFunc(fprs, bestUnder) {
			t.AddRow(exactNumber(p.Threshold), percent(p.FPR), percent(p.TPR))
		}
	}
	return t
}

// Forgotten is the result of removing a stored threshold or panel.
func Forgotten(what, name string) *document.Document {
	d := singleValue("forgotten", name)
	d.Sayf("The %s %s is no longer stored.", what, name)
	return d
}
