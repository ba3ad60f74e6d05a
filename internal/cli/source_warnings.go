package cli

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// warnOfLookAlikes names groups and judges that were probably meant as one.
func warnOfLookAlikes(t *table.Table, columns []string) {
	// More values than this are ids, which nobody typed.
	const typedValues = 1000
	check := func(what string, values []string) {
		if len(values) > typedValues {
			return
		}
		seen := map[string]string{}
		for _, value := range slices.Sorted(slices.Values(values)) {
			plain := strings.Join(strings.Fields(strings.TrimSuffix(strings.ToLower(norm.NFKC.String(value)), ".")), " ")
			if other, known := seen[plain]; known && plain != "" {
				t.Warnings.Addf("similar_values", "%s has both %+q and %+q, which are counted apart", what, other, value)
				return
			}
			seen[plain] = value
		}
	}
	check("the list of judges", t.JudgeNames())
	for _, name := range append([]string{table.Source, table.Agent, table.TaskID}, columns...) {
		if column := t.Columns[name]; column != nil {
			check("column "+name, column.Values)
		}
	}
}

// warnOfScale catches marks out of 10 or 100, nearly all of which the default threshold would pass.
func warnOfScale(t *table.Table, j *table.Judge) {
	if j.Threshold == nil || *j.Threshold != verdict.DefaultThreshold {
		return
	}
	for i, outcome := range j.Outcome {
		if score, _ := j.Score.At(i); outcome != verdict.Missing && (score < 0 || score > 1) {
			t.Warnings.Addf("score_scale", "%s has scores outside 0 to 1, and the default threshold of %v: choose one with --threshold %s=SCORE", j.Name, verdict.DefaultThreshold, j.Name)
			return
		}
	}
}
