package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// sliceRow is a slice with the words that say whose it is, one for each label column.
type sliceRow struct {
	labels []string
	slice  *measure.Slice
}

func labelled(s *measure.Slice, labels ...string) sliceRow { return sliceRow{labels, s} }

// fprSentences say how often name passed a failed run, at what price, and what its missing
// verdicts could change.
func fprSentences(name string, s *measure.Slice) []string {
	headline := falsePassSentence(name, s) + truePassSentence(s) + caveatSentences("It", s.Caveats)
	if s.FPR == nil || s.Failed.Answered == s.Failed.Runs && s.MostlyAnswered() {
		return []string{headline}
	}
	if worst := ifMissingWereWrong(s); worst != "" {
		return []string{headline, worst}
	}
	return []string{headline}
}

// ifMissingWereWrong gives the rates of a judge that erred wherever it gave no verdict. It is a
// condition, so as not to be taken for a confidence interval, and empty if no rate would change.
func ifMissingWereWrong(s *measure.Slice) string {
	var changes []string
	if s.FPR != nil && percent(s.FPRRange.High) != percent(s.FPR.Value) {
		changes = append(changes, "its FPR would be "+percent(s.FPRRange.High))
	}
	if s.TPR != nil && percent(s.TPRRange.Low) != percent(s.TPR.Value) {
		changes = append(changes, "its TPR would be "+percent(s.TPRRange.Low))
	}
	if len(changes) == 0 || s.Missing == 0 {
		return ""
	}
	condition := fmt.Sprintf("If its %s missing verdicts were all wrong", words.Number(s.Missing))
	if s.Missing == 1 {
		condition = "If its 1 missing verdict were wrong"
	}
	if s.SetAside > 0 {
		condition += ", and it were wrong on the runs set aside too"
	}
	return condition + ", " + strings.Join(changes, " and ") + "."
}

func truePassSentence(s *measure.Slice) string {
	switch {
	case s.FPR == nil || slices.Contains(s.Caveats, finding.PassesNoSuccess):
		return ""
	case s.TPR == nil:
		return " How many successful runs it passes is unknown."
	}
	return " Of successful runs it passed " + valueOf(s.TPR) + "."
}

func falsePassSentence(name string, s *measure.Slice) string {
	switch {
	case s.Failed.Runs == 0:
		return name + " has no failed run to be tried on: its false pass rate is undefined."
	case s.FPR == nil:
		return fmt.Sprintf("%s gave no verdict on the %s: its false pass rate is undefined.",
			name, words.Counted(s.Failed.Runs, "failed run"))
	}
	runs := words.Counted(s.Failed.Answered, "failed run")
	passed := fmt.Sprintf("%s of %s (%s)", valueOf(s.FPR), runs, intervalOf(s.FPR))
	if s.Weighted {
		passed += ", weighted to stand for all the runs that were sampled from"
	}
	// A count of verdicts can stand for the rate only if each run has one verdict, and weights
	// do not change it.
	counted := float64(s.FP) / float64(s.FP+s.TN)
	if s.FP+s.TN == s.Failed.Answered && math.Abs(counted-s.FPR.Value) < 1e-9 {
		passed = fmt.Sprintf("%s of %s: %s", words.Number(s.FP), runs, estimateInWords(s.FPR))
	}
	return fmt.Sprintf("%s passed %s.", name, passed)
}

// newSliceTable makes a table with label columns and then columns of figures.
func newSliceTable(columns []column, labels ...string) *document.Table {
	t := document.NewTable(len(labels), labels...)
	for _, c := range columns {
		t.AddColumns(c.header)
	}
	return t
}

func sliceCells(columns []column, s *measure.Slice) []document.Cell {
	cells := make([]document.Cell, len(columns))
	for i, c := range columns {
		cells[i].Text = c.text(s)
	}
	return cells
}

func sliceTable(columns []column, rows []sliceRow, labels ...string) *document.Table {
	t := newSliceTable(columns, labels...)
	for _, row := range rows {
		t.AddCells(append(document.Cells(row.labels...), sliceCells(columns, row.slice)...)...)
	}
	return t
}

// rateTable shows the rates of each slice.
func rateTable(label string, rows []sliceRow) *document.Table {
	return sliceTable(rateColumns, rows, label)
}

// countTable shows what the rates of each slice rest on, and the cost if any is known.
func countTable(label string, rows []sliceRow) *document.Table {
	columns := countColumns
	if slices.ContainsFunc(rows, func(row sliceRow) bool { return row.slice.CostUSD != nil }) {
		columns = append(slices.Clip(columns), colCost)
	}
	return sliceTable(columns, rows, label)
}

// countKey says how to read a countTable.
const countKey document.Note = "FP: failed runs passed. TN: failed runs failed. " +
	"TP: successful runs passed. FN: successful runs failed. Runs of one task tend to go " +
	"alike, so the failed runs tell as much as the number of independent failures shown."

// missingTable shows the slices that lack verdicts. It has no rows if none does.
func missingTable(label string, rows []sliceRow) *document.Table {
	var lacking []sliceRow
	for _, row := range rows {
		var why []string
		if len(row.slice.Causes) > 0 {
			why = append(why, countsByName(row.slice.Causes))
		}
		if row.slice.SetAside > 0 {
			why = append(why, words.Number(row.slice.SetAside)+" set aside")
		}
		if len(why) > 0 {
			lacking = append(lacking, labelled(row.slice, row.labels[0], strings.Join(why, ", ")))
		}
	}
	return sliceTable(rangeColumns, lacking, label, "missing")
}

// missingKey says how to read rangeColumns. How ends the sentence.
func missingKey(how string) document.Note {
	return document.Note(`The rates leave missing verdicts out. The "if" columns count them all` +
		how + " They are not confidence intervals.")
}

// sliceSheet is the slices for a spreadsheet.
func sliceSheet(rows []sliceRow, labels ...string) *document.Sheet {
	sheet := document.NewSheet(slices.Clone(labels)...)
	for _, c := range sheetColumns {
		sheet.Header = append(sheet.Header, c.sheetHeader...)
	}
	for _, row := range rows {
		var cells []any
		for _, text := range row.labels {
			cells = append(cells, text)
		}
		for _, c := range sheetColumns {
			cells = append(cells, c.sheetCells(row.slice)...)
		}
		sheet.AddRow(cells...)
	}
	return sheet
}
