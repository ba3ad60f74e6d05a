package report

import (
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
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
	maxFPR := exactPercent(c.Ceiling.MaxFPR)
	if c.Threshold == nil {
		d.Sayf("No threshold is shown to hold %s to an FPR of %s.", c.Judge, maxFPR)
	} else {
		d.Sayf("Pass a run when %s scores it %s or more. "+
			"With %s confidence, its FPR on runs like these is then at most %s.",
			c.Judge, exactNumber(*c.Threshold), exactPercent(c.Confidence), maxFPR)
		d.Add(testHeadline(c.Judge, &c.Test))
		addHalves(&d.Blocks, halves, c.Confidence)
	}
	if c.AUC != nil {
		d.Headingf("ROC curve")
		d.Sayf("On the test tasks the AUC is %.3f.", *c.AUC)
		d.Add(rocTable(c.ROC))
	}
	if stored {
		d.Sayf("The threshold is stored. "+
			"From now on, the figures of %s leave out the calibration tasks.", c.Judge)
	}
	return d
}

// NoThreshold says why there is no threshold, and what it would take.
func NoThreshold(c *measure.Calibration) string {
	if c.TopScore == nil {
		return "too little data for a threshold: " + shortfall(c.Ceiling, table.Calibration)
	}
	why := fmt.Sprintf("no threshold meets the target: even at its top score of %s, "+
		"%s passes %s of failed runs, which could be as high as %s",
		exactNumber(*c.TopScore), c.Judge,
		percent(*c.Ceiling.FPR), percentApart(*c.Ceiling.Bound, c.Ceiling.MaxFPR))
	if c.Ceiling.TasksNeeded != nil {
		return why + "; " + shortfall(c.Ceiling, table.Calibration)
	}
	return why + "; that needs a --max-fpr above this, or a score that tells the best runs apart"
}

// shortfall says how many tasks one half would need to meet a ceiling.
func shortfall(c measure.Ceiling, half string) string {
	if c.TasksNeeded == nil {
		return "more tasks like these would not show it to be at most " + exactPercent(c.MaxFPR)
	}
	return fmt.Sprintf("an FPR of at most %s needs %s in the %s half, which has %s",
		exactPercent(c.MaxFPR), words.Counted(*c.TasksNeeded, "effective failed task"),
		half, oneDecimal(c.EffectiveTasks))
}

func halfRows(calibration, test *measure.Slice) []sliceRow {
	return []sliceRow{labelled(calibration, table.Calibration), labelled(test, table.Test)}
}

func testHeadline(name string, test *measure.Slice) document.Paragraph {
	return document.Paragraph("On the test tasks, " + fprSentence(name, test))
}

func addHalves(b *document.Blocks, halves []sliceRow, confidence float64) {
	b.Add(rateTable("half", halves), document.Note(intervalKey(confidence)))
	b.Add(countTable("half", halves))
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
