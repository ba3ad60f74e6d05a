package stats

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAllocateGivesWhatASmallStratumCannotTakeToTheOthers(t *testing.T) {
	for _, c := range []struct {
		sizes []int
		total int
		want  []int
	}{
		{[]int{100, 100}, 20, []int{10, 10}},
		{[]int{100, 3, 50}, 31, []int{14, 3, 14}},
		{[]int{9, 7, 8}, 4, []int{2, 1, 1}},
		{[]int{2, 3}, 50, []int{2, 3}},
	} {
		if got := Allocate(c.sizes, c.total); !slices.Equal(got, c.want) {
			t.Errorf("%d among %v: %v, want %v", c.total, c.sizes, got, c.want)
		}
	}
}

func TestLotTellsPartsApart(t *testing.T) {
	if Lot(1, "ab", "c") == Lot(1, "a", "bc") || Lot(1, "a") == Lot(2, "a") {
		t.Error("different units or seeds share a lot")
	}
}

func TestHolm(t *testing.T) {
	// Sorted, these are multiplied by 5, 4, 3, 2 and 1, and may not fall.
	for i, got := range Holm([]float64{0.04, 0.01, 0.6, 0.011, 0.55}) {
		near(t, "adjusted p", got, []float64{0.12, 0.05, 1, 0.05, 1}[i])
	}
}

func TestSumIsTheSameInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	terms := make([]float64, 10_000)
	for i := range terms {
		terms[i] = float64(1+random.IntN(3)) / 3 / (0.001 + random.Float64())
	}
	totals := map[float64]bool{}
	for range 20 {
		random.Shuffle(len(terms), func(i, j int) { terms[i], terms[j] = terms[j], terms[i] })
		var sum Sum
		for _, term := range terms {
			sum.Add(term)
		}
		totals[sum.Value()] = true
	}
	if len(totals) != 1 {
		t.Errorf("totals %v", totals)
	}
}
