// Package words writes counts, costs and lists as they stand in a sentence.
package words

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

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
		decimals := 1 + int(math.Ceil(-math.Log10(*usd)))
		return "$" + strings.TrimRight(strconv.FormatFloat(*usd, 'f', decimals, 64), "0")
	default:
		return english.Sprintf("$%.2f", *usd)
	}
}

// List is "a, b", or "none" for no names.
func List(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}
