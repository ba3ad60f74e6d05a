package report

import (
	"testing"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
)

func TestFiguresAreNeverRoundedToNothingOrEverything(t *testing.T) {
	wide := &measure.Estimate{Value: 0.15, Low: 0.032, High: 0.379}
	narrow := &measure.Estimate{Value: 0.14962, Low: 0.14871, High: 0.15062}
	for _, c := range [][2]string{
		{percent(0), "0%"}, {percent(1), "100%"}, {percent(0.15), "15%"}, {percent(0.0918), "9.2%"},
		{percent(0.0004), "0.04%"}, {percent(0.996), "99.6%"}, {percent(0.99996), "99.996%"},
		{estimateText(nil), "undefined"},
		{estimateText(wide), "15% (3.2-38)"}, {estimateText(narrow), "14.96% (14.87-15.06)"},
		{words.Cost(nil), "unknown"}, {words.Cost(new(0.00042)), "$0.00042"},
		{words.Cost(new(1234.5)), "$1,234.50"},
	} {
		if c[0] != c[1] {
			t.Errorf("%s, want %s", c[0], c[1])
		}
	}
}

func TestABoundIsToldApartFromItsLimit(t *testing.T) {
	if got := percentApart(0.05002, 0.05); got != "5.002%" {
		t.Errorf("a bound just over 5%% is %s", got)
	}
}
