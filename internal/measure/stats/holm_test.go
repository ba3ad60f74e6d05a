package stats

import (
	"slices"
	"testing"
)

func TestTestableIsTaronesRule(t *testing.T) {
	for _, c := range []struct{ leastPs, want []float64 }{
		{nil, nil},
		{[]float64{0.06}, nil},
		{[]float64{0.04}, []float64{0.04}},
		{[]float64{0.001, 0.002, 0.003}, []float64{0.001, 0.002, 0.003}},
		// Five could reach 0.05, four 0.05/2, and three 0.05/3.
		{[]float64{0.02, 0.001, 0.5, 0.016, 0.04, 0.01}, []float64{0.001, 0.016, 0.01}},
	} {
		got := Testable(c.leastPs, 0.05, func(least, p float64) bool { return least < p })
		if !slices.Equal(got, c.want) {
			t.Errorf("of %v it keeps %v, want %v", c.leastPs, got, c.want)
		}
	}
}

func TestAnExpectedRateOfSingleRunsIsThatOfTheirCount(t *testing.T) {
	var seen, want Rate
	for i := range 20 {
		seen.Add(0, 1)
		hit := float64(min(i%4, 1))
		want.Add(hit, 1-hit)
	}
	if got := seen.Expected(0.75, 20); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
