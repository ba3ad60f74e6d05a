// Package finding defines the warnings that travel with a result.
package finding

import (
	"fmt"
	"slices"
)

// Warning is a reason to read a result with care. Scripts rely on Code.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// List is warnings in the order in which they arose, without repeats.
type List []Warning

// Addf adds one warning.
func (l *List) Addf(code, format string, args ...any) {
	l.Add(Warning{Code: code, Message: fmt.Sprintf(format, args...)})
}

// Add adds the warnings that the list does not hold yet.
func (l *List) Add(warnings ...Warning) {
	for _, w := range warnings {
		if !slices.Contains(*l, w) {
			*l = append(*l, w)
		}
	}
}

// Has reports whether any warning has the code.
func (l List) Has(code string) bool {
	return slices.ContainsFunc(l, func(w Warning) bool { return w.Code == code })
}

// Without is the list less the warnings that have one of the codes.
func (l List) Without(codes ...string) List {
	return slices.DeleteFunc(slices.Clone(l), func(w Warning) bool {
		return slices.Contains(codes, w.Code)
	})
}

// Only is the warnings that have one of the codes.
func (l List) Only(codes ...string) List {
	return slices.DeleteFunc(slices.Clone(l), func(w Warning) bool {
		return !slices.Contains(codes, w.Code)
	})
}
