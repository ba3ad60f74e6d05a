package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/measure"
)

// SliceRow is a slice under the words that say whose it is, one for each label column.
type SliceRow struct {
	Labels []string
	Slice  *measure.Slice
}

// Headline says in one sentence how often name passed a failed run.
func Headline(name string, s *measure.Slice) string {
	switch {
	case s.Failed.Runs == 0:
		return name + " has no failed run to be tried on: its false pass rate is undefined."
	case s.FPR == nil:
		return fmt.Sprintf("%s gave no verdict on the %s: its false pass rate is undefined.", name, Counted(s.Failed.Runs, "failed run"))
	}
	runs, rest := Counted(s.Failed.Answered, "failed run"), ""
	if unanswered := s.Failed.Runs - s.Failed.Answered; unanswered > 0 {
		rest = fmt.Sprintf(" No verdict on %s more.", Number(unanswered))
	}
	if !s.Weighted && s.FP+s.TN == s.Failed.Answered {
		return fmt.Sprintf("%s passed %s of %s: %s.", name, Number(s.FP), runs, Between(s.FPR)) + rest
	}
	if s.Weighted {
		runs += " (weighted)"
	}
	value, low, high := percents(s.FPR)
	return fmt.Sprintf("%s passed %s%% of %s, between %s%% and %s%%.", name, value, runs, low, high) + rest
}

// SliceTable shows the rates of each slice, FPR first.
func SliceTable(labels []string, rows []SliceRow) *Table {
	t := &Table{Header: slices.Concat(labels, []string{"FPR", "TPR", "TNR", "precision", "accuracy"}), Labels: len(labels)}
	for _, row := range rows {
		s := row.Slice
		t.Rows = append(t.Rows, slices.Concat(row.Labels, []string{
			Estimate(s.FPR), Estimate(s.TPR), Estimate(s.TNR), Estimate(s.Precision), Estimate(s.Accuracy),
		}))
	}
	return t
}

// CountTable shows what the rates of each slice rest on.
func CountTable(labels []string, rows []SliceRow) *Table {
	t := &Table{Header: slices.Concat(labels, []string{"FP", "TN", "TP", "FN", "missing", "runs", "tasks", "eff. failed tasks"}), Labels: len(labels)}
	priced := slices.ContainsFunc(rows, func(row SliceRow) bool { return row.Slice.CostUSD != nil })
	if priced {
		t.Header = append(t.Header, "cost")
	}
	for _, row := range rows {
		s, cells := row.Slice, slices.Clone(row.Labels)
		for _, count := range []int{s.FP, s.TN, s.TP, s.FN, s.Missing, s.Runs, s.Tasks} {
			cells = append(cells, Number(count))
		}
		cells = append(cells, trimZeros(english.Sprintf("%.1f", s.Failed.EffectiveTasks)))
		if priced {
			cells = append(cells, Cost(s.CostUSD))
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

// SliceSheet is the slices for a spreadsheet.
func SliceSheet(labels []string, rows []SliceRow) *Sheet {
	sheet := &Sheet{Header: slices.Concat(labels,
		[]string{"tp", "fp", "tn", "fn", "missing", "runs", "tasks"},
		estimateHeader("fpr", "tpr", "tnr", "precision", "accuracy"),
		[]string{"fpr_range_low", "fpr_range_high", "tpr_range_low", "tpr_range_high", "effective_failed_tasks", "causes", "cost_usd"})}
	for _, row := range rows {
		var cells []any
		for _, text := range row.Labels {
			cells = append(cells, text)
		}
		s := row.Slice
		sheet.Rows = append(sheet.Rows, slices.Concat(cells,
			[]any{s.TP, s.FP, s.TN, s.FN, s.Missing, s.Runs, s.Tasks},
			estimateCells(s.FPR, s.TPR, s.TNR, s.Precision, s.Accuracy),
			rangeCells(s.FPRRange), rangeCells(s.TPRRange),
			[]any{s.Failed.EffectiveTasks, causes(s), s.CostUSD}))
	}
	return sheet
}

func rangeCells(r *measure.Range) []any {
	if r == nil {
		return []any{nil, nil}
	}
	return []any{r.Low, r.High}
}

// causes lists why a slice's verdicts are missing: "39 blank, 980 not_judged".
func causes(s *measure.Slice) string {
	var parts []string
	for _, cause := range slices.Sorted(maps.Keys(s.Causes)) {
		parts = append(parts, Number(s.Causes[cause])+" "+string(cause))
	}
	return strings.Join(parts, ", ")
}
