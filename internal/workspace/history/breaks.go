package history

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Break says why some of a row's figures cannot be set against those above it.
type Break struct {
	Code string `json:"code"`
	// Judge is set when only that judge's figures are affected.
	Judge   string `json:"judge,omitzero"`
	Message string `json:"message"`
}

// Breaks compares the last of rows with those before it.
func Breaks(rows []Row) (breaks []Break) {
	if len(rows) < 2 {
		return nil
	}
	earlier, now := rows[:len(rows)-1], rows[len(rows)-1]
	before := earlier[len(earlier)-1]
	add := func(code, judge, format string, args ...any) {
		breaks = append(breaks, Break{code, judge, fmt.Sprintf(format, args...)})
	}
	if !slices.Equal(before.PassRules, now.PassRules) {
		add("pass_rule", "", "the pass rule went from %s to %s, so pass rates and judges' figures are not comparable", listed(before.PassRules), listed(now.PassRules))
	}
	if before.TaskSet != now.TaskSet {
		add("tasks", "", "the tasks changed, so no figure is comparable")
	}
	if !slices.Equal(before.Readers, now.Readers) {
		add("reader", "", "the reader of claims went from %s to %s, so claims are not comparable", listed(before.Readers), listed(now.Readers))
	}
	for _, j := range now.Judges {
		if last := lastOf(earlier, j.Name); last != nil && (last.Identity != j.Identity || !reflect.DeepEqual(last.Threshold, j.Threshold)) {
			add("judge", j.Name, "the settings or the threshold of %s changed, so its figures are those of another judge", j.Name)
		}
	}
	return breaks
}

func lastOf(rows []Row, judge string) *Judge {
	for _, row := range slices.Backward(rows) {
		if i := slices.IndexFunc(row.Judges, func(j Judge) bool { return j.Name == judge }); i >= 0 {
			return &row.Judges[i]
		}
	}
	return nil
}

func listed(values []string) string { return cmp.Or(strings.Join(values, " and "), "none") }
