package tabular

import (
	"maps"
	"slices"
)

// grow doubles a slice that lacks room for that many more. Append grows a
// large slice by a quarter, and so copies it five times over.
func grow[T any](values []T, more int) []T {
	if len(values)+more <= cap(values) {
		return values
	}
	return append(make([]T, 0, 2*cap(values)+more), values...)
}

// padded lengthens a slice with zeros. The slice must never have been shortened.
func padded[T any](values []T, length int) []T {
	if length <= len(values) {
		return values
	}
	return grow(values, length-len(values))[:length]
}

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }
