package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/overrule/overrule/internal/measure"
)

// Undefined stands for a figure that has no denominator.
const Undefined = "undefined"

// Percent shows a share as "15%", "9.2%" or "0.04%". Only 0 and 1 show as 0% and 100%.
func Percent(share float64) string { return percentNumber(share, 0) + "%" }

func percentNumber(share float64, decimals int) string {
	percent := 100 * share
	// Near either end the distance from it is what matters, so it keeps its digits.
	gap := min(math.Abs(percent), math.Abs(100-percent))
	switch {
	case gap < 1e-9:
		return strconv.Itoa(int(math.Round(percent)))
	case gap < 0.1:
		decimals = max(decimals, int(math.Ceil(-math.Log10(gap)-1e-9)))
	case math.Abs(percent) < 10 || gap < 1:
		decimals = max(decimals, 1)
	}
	return trimZeros(strconv.FormatFloat(percent, 'f', decimals, 64))
}

// decimalsFor is how many decimals of a percentage it takes to tell an interval's ends from its value.
func decimalsFor(e *measure.Estimate) int {
	decimals := 0
	for width := 100 * (e.High - e.Low); width < 2 && decimals < 2; width *= 10 {
		decimals++
	}
	return decimals
}

// percents is an estimate's value and ends, as numbers to put a percent sign after.
func percents(e *measure.Estimate) (value, low, high string) {
	decimals := decimalsFor(e)
	return percentNumber(e.Value, decimals), percentNumber(e.Low, decimals), percentNumber(e.High, decimals)
}

func trimZeros(number string) string {
	if !strings.Contains(number, ".") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

// Estimate shows a figure in a table's cell: "15% (8-25)".
func Estimate(e *measure.Estimate) string {
	if e == nil {
		return Undefined
	}
	value, low, high := percents(e)
	return fmt.Sprintf("%s%% (%s-%s)", value, low, high)
}

// Between shows a figure in a sentence: "15%, between 8% and 25%".
func Between(e *measure.Estimate) string {
	if e == nil {
		return Undefined
	}
	value, low, high := percents(e)
	return fmt.Sprintf("%s%%, between %s%% and %s%%", value, low, high)
}

var english = message.NewPrinter(language.English)

// Number shows a count with its thousands marked.
func Number(n int) string { return english.Sprint(n) }

// Counted shows "1 run" or "1,200 runs".
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Cost shows dollars, with enough digits that a small cost is not shown as free.
func Cost(usd *float64) string {
	switch {
	case usd == nil:
		return "unknown"
	case *usd > 0 && *usd < 0.1:
		return "$" + trimZeros(strconv.FormatFloat(*usd, 'f', 1+int(math.Ceil(-math.Log10(*usd))), 64))
	default:
		return english.Sprintf("$%.2f", *usd)
	}
}

// estimateHeader names the three columns that estimateCells fills.
func estimateHeader(names ...string) (header []string) {
	for _, name := range names {
		header = append(header, name, name+"_low", name+"_high")
	}
	return header
}

// estimateCells lays figures out for a Sheet.
func estimateCells(estimates ...*measure.Estimate) (cells []any) {
	for _, e := range estimates {
		if e == nil {
			cells = append(cells, nil, nil, nil)
		} else {
			cells = append(cells, e.Value, e.Low, e.High)
		}
	}
	return cells
}
