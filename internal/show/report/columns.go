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
	rangeColumns = slices.Concat(endColumns("FPR", fprRange), endColumns("TPR", tprRange))
	sheetColumns = slices.Concat(
		[]column{colTP, colFP, colTN, colFN, colMissing, colRuns, colTasks},
		rateColumns,
		[]column{boundsColumn("fpr_range", fprRange), boundsColumn("tpr_range", tprRange)},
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

	colEffectiveTasks = column{
		header:      "independent failures",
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

func fprRange(s *slice) *measure.Range { return s.FPRRange }
func tprRange(s *slice) *measure.Range { return s.TPRRange }

// endColumns show a rate had every missing verdict been a fail, and had every one been a pass.
// Two columns do not look like a confidence interval, as one range would.
func endColumns(rate string, get func(*slice) *measure.Range) []column {
	end := func(header string, of func(*measure.Range) float64) column {
		return column{header: rate + header, text: func(s *slice) string {
			if r := get(s); r != nil {
				return percent(of(r))
			}
			return undefined
		}}
	}
	return []column{
		end(" if fails", func(r *measure.Range) float64 { return r.Low }),
		end(" if passes", func(r *measure.Range) float64 { return r.High }),
	}
}

// boundsColumn is both of endColumns for a sheet.
func boundsColumn(sheetName string, get func(*slice) *measure.Range) column {
	return column{
		sheetHeader: []string{sheetName + "_low", sheetName + "_high"},
		sheetCells: func(s *slice) []any {
			if r := get(s); r != nil {
				return []any{r.Low, r.High}
			}
			return []any{nil, nil}
		},
	}
}
