package stats

import (
	"cmp"
	"slices"
	"sort"
)

// Holm adjusts the p-values of a family of tests, so that the chance of any
// false rejection among them stays at the level that they are read at.
func Holm(ps []float64) []float64 {
	order := make([]int, len(ps))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(ps[a], ps[b]) })
	adjusted := make([]float64, len(ps))
	highest := 0.0
	for rank, i := range order {
		highest = max(highest, min(1, float64(len(ps)-rank)*ps[i]))
		adjusted[i] = highest
	}
	return adjusted
}

// Testable keeps the tests that are worth counting in a family, by Tarone's rule: those that could
// reach level/k, for the least k that leaves no more than k. The others could not be significant,
// and would only cost these their power.
func Testable[T any](tests []T, level float64, canReach func(test T, p float64) bool) []T {
	among := func(k int) []T {
		return slices.DeleteFunc(slices.Clone(tests), func(test T) bool {
			return !canReach(test, level/float64(k))
		})
	}
	return among(1 + sort.Search(len(tests), func(i int) bool { return len(among(i+1)) <= i+1 }))
}
