package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
)

// undefined stands for a figure that has no denominator.
const undefined = "undefined"

// unknown stands for a figure that was not recorded.
const unknown = "unknown"

// percent shows a share as "15%", "9.2%" or "0.04%". Only 0 and 1 show as 0% and 100%.
func percent(share float64) string { return percentNumber(share, 0) + "%" }

func percentNumber(share float64, decimals int) string {
	points := 100 * share
	// Near either end the distance from it is what matters, so it keeps its digits.
	gap := min(math.Abs(points), math.Abs(100-points))
	switch {
	case gap < 1e-9:
		return strconv.Itoa(int(math.Round(points)))
	case gap < 0.1:
		decimals = max(decimals, int(math.Ceil(-math.Log10(gap)-1e-9)))
	case math.Abs(points) < 10 || gap < 1:
		decimals = max(decimals, 1)
	}
	return trimZeros(strconv.FormatFloat(points, 'f', decimals, 64))
}

// decimalsFor is how many decimals of a percentage tell an interval's ends from its value.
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
	show := func(share float64) string { return percentNumber(share, decimals) }
	return show(e.Value), show(e.Low), show(e.High)
}

func trimZeros(number string) string {
	if !strings.Contains(number, ".") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

// estimateText shows a figure in a table's cell: "15% (8-25)".
func estimateText(e *measure.Estimate) string {
	if e == nil {
		return undefined
	}
	value, low, high := percents(e)
	return fmt.Sprintf("%s%% (%s-%s)", value, low, high)
}

// estimateAtLevel shows a figure in a sentence that is the first to give an interval:
// "15% (95% confidence interval 8% to 25%)".
func estimateAtLevel(e *measure.Estimate, confidence float64) string {
	if e == nil {
		return undefined
	}
	return fmt.Sprintf("%s (%s %s)", valueOf(e), exactPercent(confidence), intervalOf(e))
}

// estimateInWords shows a figure in a sentence, where the level is said elsewhere:
// "15% (confidence interval 8% to 25%)".
func estimateInWords(e *measure.Estimate) string {
	if e == nil {
		return undefined
	}
	return valueOf(e) + " (" + intervalOf(e) + ")"
}

var english = message.NewPrinter(language.English)

// exactNumber keeps every digit, since a rounded threshold is another threshold.
func exactNumber(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// exactPercent shows a share that the user chose.
func exactPercent(share float64) string {
	return strconv.FormatFloat(100*share, 'f', -1, 32) + "%"
}

// percentApart shows a share with enough digits to tell it from a limit.
func percentApart(share, limit float64) string {
	show := func(x float64, decimals int) string {
		return trimZeros(strconv.FormatFloat(100*x, 'f', decimals, 64))
	}
	decimals := 1
	for ; decimals < 6; decimals++ {
		if shown := show(share, decimals); shown != show(limit, decimals) && shown != "0" {
			break
		}
	}
	return show(share, decimals) + "%"
}

func pValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return strconv.FormatFloat(p, 'f', 3, 64)
}

// valueOf shows an estimate's value alone, with the digits that it has beside its interval.
func valueOf(e *measure.Estimate) string {
	value, _, _ := percents(e)
	return value + "%"
}

// intervalOf shows an estimate's interval alone: "confidence interval 8% to 25%".
func intervalOf(e *measure.Estimate) string {
	_, low, high := percents(e)
	return fmt.Sprintf("confidence interval %s%% to %s%%", low, high)
}

// difference shows a difference in percentage points: "+8 (+0.7 to +15)".
func difference(d *measure.Diff) string {
	if d == nil {
		return undefined
	}
	points := func(x float64) string {
		size := percentNumber(math.Abs(x), decimalsFor(&d.Estimate))
		switch {
		case size == "0":
			return size
		case x > 0:
			return "+" + size
		}
		return "-" + size
	}
	return fmt.Sprintf("%s (%s to %s)", points(d.Value), points(d.Low), points(d.High))
}

// oneDecimal shows a count that need not be whole, such as that of effective tasks.
func oneDecimal(x float64) string { return trimZeros(english.Sprintf("%.1f", x)) }

// numbers shows several counts.
func numbers(counts ...int) []string {
	shown := make([]string, len(counts))
	for i, count := range counts {
		shown[i] = words.Number(count)
	}
	return shown
}

// countsByName shows "39 blank, 980 not_judged".
func countsByName[K ~string](counts map[K]int) string {
	var parts []string
	for _, name := range sortedKeys(counts) {
		parts = append(parts, words.Number(counts[name])+" "+orNone(string(name)))
	}
	return strings.Join(parts, ", ")
}

// Time shows a moment to the minute, in UTC.
func Time(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 MST") }
