package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
)

// Calibration shows a threshold, or what there is to show without one.
func Calibration(c *measure.Calibration, stored bool) *Document {
	halves := []SliceRow{{[]string{table.Calibration}, &c.Calibration}, {[]string{table.Test}, &c.Test}}
	doc := &Document{Warnings: c.Warnings, Sheet: SliceSheet([]string{"split"}, halves), Value: struct {
		*measure.Calibration
		Stored bool `json:"stored"`
	}{c, stored}}
	doc.Sheet.lead([]string{"judge", "threshold", "auc"}, c.Judge, c.Threshold, c.AUC)
	if c.Threshold == nil {
		doc.Sayf("No threshold is shown to hold %s to an FPR of %s.", c.Judge, exactPercent(c.Ceiling.MaxFPR))
	} else {
		doc.Sayf("Pass a run when %s scores it %s or more. With %s confidence, its FPR on runs like these is then at most %s.",
			c.Judge, exactNumber(*c.Threshold), exactPercent(c.Confidence), exactPercent(c.Ceiling.MaxFPR))
		doc.Sayf("On the test tasks, %s", Headline(c.Judge, &c.Test))
		doc.addHalves(halves, c.Confidence)
	}
	if c.AUC != nil {
		doc.Add(Heading("ROC curve"))
		doc.Sayf("On the test tasks the AUC is %.3f.", *c.AUC)
		doc.Add(rocTable(c.ROC))
	}
	if stored {
		doc.Sayf("The threshold is stored. From now on, the figures of %s leave out the calibration tasks.", c.Judge)
	}
	return doc
}

// NoThreshold says why there is no threshold, and what it would take.
func NoThreshold(c *measure.Calibration) string {
	if c.TopScore == nil {
		return "too little data for a threshold: " + shortfall(c.Ceiling, table.Calibration)
	}
	why := fmt.Sprintf("no threshold meets the target: even at its top score of %s, %s passes %s of failed runs, which could be as high as %s",
		exactNumber(*c.TopScore), c.Judge, Percent(*c.Ceiling.FPR), percentApart(*c.Ceiling.Bound, c.Ceiling.MaxFPR))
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
	have := trimZeros(english.Sprintf("%.1f", c.EffectiveTasks))
	return fmt.Sprintf("an FPR of at most %s needs %s in the %s half, which has %s", exactPercent(c.MaxFPR), Counted(*c.TasksNeeded, "effective failed task"), half, have)
}

func (d *Document) addHalves(halves []SliceRow, confidence float64) {
	d.Add(SliceTable([]string{"half"}, halves), Note(intervalNote(confidence)), CountTable([]string{"half"}, halves))
}

// rocTable shows a short curve whole, and of a long one the best point under each of a few FPRs.
func rocTable(points []measure.ROCPoint) *Table {
	t := &Table{Header: []string{"threshold", "FPR", "TPR"}}
	marks := []float64{0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75}
	for i, p := range points {
		if len(points) <= len(marks) || i+1 == len(points) || slices.ContainsFunc(marks, func(mark float64) bool { return p.FPR <= mark && mark < points[i+1].FPR }) {
			t.Rows = append(t.Rows, []string{exactNumber(p.Threshold), Percent(p.FPR), Percent(p.TPR)})
		}
	}
	return t
}

// exactNumber keeps every digit, since a rounded threshold is another threshold.
func exactNumber(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// exactPercent shows a share that the user chose.
func exactPercent(share float64) string { return strconv.FormatFloat(100*share, 'f', -1, 32) + "%" }

// lead puts the same cells at the start of every row.
func (s *Sheet) lead(header []string, cells ...any) {
	s.Header = slices.Concat(header, s.Header)
	for i, row := range s.Rows {
		s.Rows[i] = slices.Concat(cells, row)
	}
}

// Forgotten is the result of removing a stored threshold or panel.
func Forgotten(what, name string) *Document {
	doc := &Document{Value: map[string]any{"forgotten": name}, Sheet: &Sheet{Header: []string{"forgotten"}, Rows: [][]any{{name}}}}
	doc.Sayf("The %s %s is no longer stored.", what, name)
	return doc
}
