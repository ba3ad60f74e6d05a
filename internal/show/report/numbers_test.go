package report

import (
	"testing"

	"github.com/overrule/overrule/internal/measure"
)

func TestFiguresAreNeverRoundedToNothingOrEverything(t *testing.T) {
	for _, c := range [][2]string{
		{Percent(0), "0%"}, {Percent(1), "100%"}, {Percent(0.15), "15%"}, {Percent(0.0918), "9.2%"},
		{Percent(0.0004), "0.04%"}, {Percent(0.996), "99.6%"}, {Percent(0.99996), "99.996%"},
		{Estimate(nil), "undefined"},
		{Estimate(&measure.Estimate{Value: 0.15, Low: 0.032, High: 0.379}), "15% (3.2-38)"},
		{Estimate(&measure.Estimate{Value: 0.14962, Low: 0.14871, High: 0.15062}), "14.96% (14.87-15.06)"},
		{Cost(nil), "unknown"}, {Cost(new(0.00042)), "$0.00042"}, {Cost(new(1234.5)), "$1,234.50"},
	} {
		if c[0] != c[1] {
			t.Errorf("%s, want %s", c[0], c[1])
		}
	}
}
