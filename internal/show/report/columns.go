package report

import (
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
)

// This file defines every figure of a measure.Slice that is shown, and the tables that
// show it. The package comment says how to add one.

// The columns of each table, in order.
var (
	rateColumns  = []column{colFPR, colTPR, colTNR, colPrecision, colAccuracy}
	countColumns = []column{
		colFP, colTN, colTP, colFN, colMissing, colRuns, colTasks, colEffectiveTasks,
	}
	rangeColumns = []column{colFPRRange, colTPRRange}
	sheetColumns = slices.Concat(
		[]column{colTP, colFP, colTN, colFN, colMissing, colRuns, colTasks},
		rateColumns,
		rangeColumns,
		[]column{colEffectiveTasks, colCauses, colCost},
	)

	// These are for the overview.
	errorColumns    = []column{colFPR, colTPR, colFP, colTN, colTP, colFN, colMissing, colRuns}
	leniencyColumns = []column{colTNR, colTPR, colPrecision, colAccuracy}
)

type (
	slice    = measure.Slice
	estimate = measure.Estimate
)

var (
	colFPR      = rateColumn("FPR", "fpr", func(s *slice) *estimate { return s.FPR })
	colTPR      = rateColumn("TPR", "tpr", func(s *slice) *estimate { return s.TPR })
	colTNR      = rateColumn("TNR", "tnr", func(s *slice) *estimate { return s.TNR })
	colAccuracy = rateColumn("accuracy", "accuracy",
		func(s *slice) *estimate { return s.Accuracy })
	colPrecision = rateColumn("precision", "precision",
		func(s *slice) *estimate { return s.Precision })

	colFP      = countColumn("FP", "fp", measure.FalsePass, func(s *slice) int { return s.FP })
	colTN      = countColumn("TN", "tn", measure.TrueFail, func(s *slice) int { return s.TN })
	colTP      = countColumn("TP", "tp", measure.TruePass, func(s *slice) int { return s.TP })
	colFN      = countColumn("FN", "fn", measure.FalseFail, func(s *slice) int { return s.FN })
	colMissing = countColumn("missing", "missing", measure.NoVerdict,
		func(s *slice) int { return s.Missing })
	colRuns  = countColumn("runs", "runs", measure.Scored, func(s *slice) int { return s.Runs })
	colTasks = countColumn("tasks", "tasks", "", func(s *slice) int { return s.Tasks })

	colFPRRange = boundsColumn("FPR could be", "fpr_range",
		func(s *slice) *measure.Range { return s.FPRRange })
	colTPRRange = boundsColumn("TPR could be", "tpr_range",
		func(s *slice) *measure.Range { return s.TPRRange })

	colEffectiveTasks = column{
		header:      "eff. failed tasks",
		text:        func(s *slice) string { return oneDecimal(s.Failed.EffectiveTasks) },
		sheetHeader: []string{"effective_failed_tasks"},
		sheetCells:  func(s *slice) []any { return []any{s.Failed.EffectiveTasks} },
	}
	colCost = column{
		header:      "cost",
		text:        func(s *slice) string { return words.Cost(s.CostUSD) },
		sheetHeader: []string{"cost_usd"},
		sheetCells:  func(s *slice) []any { return []any{s.CostUSD} },
	}
	colCauses = column{
		sheetHeader: []string{"causes"},
		sheetCells:  func(s *slice) []any { return []any{countsByName(s.Causes)} },
	}
)

// column is one figure of a slice, as a table shows it and as a sheet does.
type column struct {
	header string
	text   func(*slice) string

	sheetHeader []string
	sheetCells  func(*slice) []any

	// result, if not empty, chooses the runs that a count links to in the viewer.
	result measure.Result
	count  func(*slice) int
}

func rateColumn(header, sheetName string, get func(*slice) *estimate) column {
	return column{
		header:      header,
		text:        func(s *slice) string { return estimateText(get(s)) },
		sheetHeader: estimateHeader(sheetName),
		sheetCells:  func(s *slice) []any { return estimateCells(get(s)) },
	}
}

func countColumn(header, sheetName string, result measure.Result, get func(*slice) int) column {
	return column{
		header:      header,
		text:        func(s *slice) string { return words.Number(get(s)) },
		sheetHeader: []string{sheetName},
		sheetCells:  func(s *slice) []any { return []any{get(s)} },
		result:      result,
		count:       get,
	}
}

func boundsColumn(header, sheetName string, get func(*slice) *measure.Range) column {
	return column{
		header:      header,
		text:        func(s *slice) string { return span(get(s)) },
		sheetHeader: []string{sheetName + "_low", sheetName + "_high"},
		sheetCells: func(s *slice) []any {
			if r := get(s); r != nil {
				return []any{r.Low, r.High}
			}
			return []any{nil, nil}
		},
	}
}
