package history

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/finding"
)

// Breaks says why figures in the last of rows cannot be set against those before it.
func Breaks(rows []Row) (breaks finding.List) {
	if len(rows) < 2 {
		return nil
	}
	earlier, now := rows[:len(rows)-1], rows[len(rows)-1]
	before := earlier[len(earlier)-1]
	if !slices.Equal(before.PassRules, now.PassRules) {
		breaks.Addf(finding.PassRuleBreak,
			"the pass rule went from %s to %s, "+
				"so pass rates and judges' figures are not comparable",
			listed(before.PassRules), listed(now.PassRules))
	}
	if before.TaskSet != now.TaskSet {
		breaks.Addf(finding.TasksBreak, "the tasks changed, so no figure is comparable")
	}
	if !slices.Equal(before.Readers, now.Readers) {
		breaks.Addf(finding.ReaderBreak,
			"the reader of claims went from %s to %s, so claims are not comparable",
			listed(before.Readers), listed(now.Readers))
	}
	for _, j := range now.Judges {
		last := lastOf(earlier, j.Name)
		if last == nil {
			continue
		}
		if last.Identity != j.Identity || !reflect.DeepEqual(last.Threshold, j.Threshold) {
			f := finding.Newf(finding.JudgeBreak, "the settings or the threshold of %s changed, "+
				"so its figures are those of another judge", j.Name)
			f.Judge = j.Name
			breaks.Add(f)
		}
	}
	return breaks
}

func lastOf(rows []Row, judge string) *Judge {
	named := func(j Judge) bool { return j.Name == judge }
	for _, row := range slices.Backward(rows) {
		if i := slices.IndexFunc(row.Judges, named); i >= 0 {
			return &row.Judges[i]
		}
	}
	return nil
}

func listed(values []string) string { return cmp.Or(strings.Join(values, " and "), "none") }
