// Package numeral reads numbers as programs and spreadsheets write them.
package numeral

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/overrule/overrule/internal/base/lazy"
)

// ErrNotNumber is the error for text that is no number in any notation.
var ErrNotNumber = errors.New("not a number")

var (
	// ambiguousComma could be a thousand and more, or one and a fraction.
	ambiguousComma = lazy.Regexp(`^[-+]?[1-9]\d{0,2},\d{3}$`)
	thousands      = lazy.Regexp(`^[1-9]\d{0,2}(,\d{3})+$`)
)

// Parse reads 0.41, 0,41, 41% or $0.41. decimalComma says that a comma can only mark decimals.
// The result may be infinite, and is never NaN.
func Parse(text []byte, decimalComma bool) (float64, error) {
	if len(text) == 0 {
		return 0, ErrNotNumber
	}
	if value, err := strconv.ParseFloat(string(text), 64); err == nil && !math.IsNaN(value) {
		return value, nil
	}
	plain := strings.ReplaceAll(strings.TrimSpace(strings.Trim(string(text), "$")), "−", "-")
	if !decimalComma && ambiguousComma().MatchString(plain) {
		return 0, fmt.Errorf("the comma in %q may mark decimals or thousands: "+
			"write the number with a decimal point and no comma", plain)
	}
	if percent, is := strings.CutSuffix(plain, "%"); is {
		// Dividing by 100 could round 7% to just under a threshold of 0.07.
		plain = strings.TrimSpace(percent) + "e-2"
	}
	value, err := strconv.ParseFloat(strings.Replace(plain, ",", ".", 1), 64)
	if err != nil || math.IsNaN(value) {
		return 0, ErrNotNumber
	}
	return value, nil
}

// HasThousands reports whether text could be a count as a spreadsheet writes it, such as 12,345.
func HasThousands(text string) bool { return thousands().MatchString(text) }

// ParseColumn reads the values of one column, and gives NaN for any that is no finite number.
// Its commas mark decimals if one of them can only do so, and otherwise thousands.
func ParseColumn(texts []string) []float64 {
	decimalComma := slices.ContainsFunc(texts, func(text string) bool {
		if !strings.Contains(text, ",") {
			return false
		}
		_, err := Parse([]byte(text), false)
		return err == nil
	})
	values := make([]float64, len(texts))
	for i, text := range texts {
		if !decimalComma && strings.Contains(text, ",") && HasThousands(text) {
			text = strings.ReplaceAll(text, ",", "")
		}
		value, err := Parse([]byte(text), decimalComma)
		if err != nil || math.IsInf(value, 0) {
			value = math.NaN()
		}
		values[i] = value
	}
	return values
}
