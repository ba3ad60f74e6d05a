package report

import (
	"cmp"
	"maps"
	"slices"
)

func filter[S ~[]T, T any](items S, keep func(T) bool) S {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func firstN[T any](items []T, n int) []T { return items[:min(len(items), n)] }

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
