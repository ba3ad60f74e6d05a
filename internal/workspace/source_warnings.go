package workspace

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// warnOfLookAlikes names groups and judges that were probably meant as one.
func warnOfLookAlikes(t *table.Table, columns []string) {
	warnOfSimilar(t, "the list of judges", t.JudgeNames())
	for _, name := range append([]string{table.Source, table.Agent, table.TaskID}, columns...) {
		if column := t.Columns[name]; column != nil {
			warnOfSimilar(t, "column "+name, column.Values)
		}
	}
}

func warnOfSimilar(t *table.Table, what string, values []string) {
	// More values than this are ids, which nobody typed.
	const mostTyped = 1000
	if len(values) > mostTyped {
		return
	}
	seen := map[string]string{}
	for _, value := range slices.Sorted(slices.Values(values)) {
		lower := strings.ToLower(norm.NFKC.String(value))
		plain := strings.Join(strings.Fields(strings.TrimSuffix(lower, ".")), " ")
		if other, known := seen[plain]; known && plain != "" {
			t.Warnings.Addf(finding.SimilarValues,
				"%s has both %+q and %+q, which are counted apart", what, other, value)
			return
		}
		seen[plain] = value
	}
}

// warnOfScale catches marks out of 10 or 100: the default threshold would pass nearly all.
func warnOfScale(t *table.Table, j *table.Judge) {
	if j.Threshold == nil || *j.Threshold != verdict.DefaultThreshold {
		return
	}
	for i, outcome := range j.Outcome {
		if score, _ := j.Score.At(i); outcome != verdict.Missing && (score < 0 || score > 1) {
			t.Warnings.Addf(finding.ScoreScale,
				"%s has scores outside 0 to 1, and the default threshold of %v: choose one with "+
					"--threshold %s=SCORE", j.Name, verdict.DefaultThreshold, j.Name)
			return
		}
	}
}
