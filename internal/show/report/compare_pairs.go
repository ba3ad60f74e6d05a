package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// mostPairs is how many pairs people are shown.
const mostPairs = 15

const adjustedKey document.Note = "The adjusted p-value allows for the number of pairs that " +
	"are compared (Holm's method)."

// relationTitles end the heading of a pair whose judges are versions of one another.
var relationTitles = map[measure.Relation]string{
	measure.RelationClaim:   ": how far the judge trusts the agent's word",
	measure.RelationEffort:  ": what effort changes",
	measure.RelationEarlier: ": the judge against its earlier self",
}

// addPair shows one pair in full.
func (b *compareBuilder) addPair(p *measure.Pair) {
	nameA, nameB := b.names.short(p.A), b.names.short(p.B)
	b.details.Headingf("%s minus %s%s", nameA, nameB, relationTitles[p.Relation])
	if p.Runs == 0 {
		b.details.Sayf("They answered no labelled run in common.")
		return
	}
	b.details.Sayf("Both answered %s. %s did better on %s, and %s on %s.",
		words.Counted(p.Runs, "run"),
		nameA, words.Number(p.ABetter), nameB, words.Number(p.BBetter))
	if p.LeftOut > 0 {
		b.details.Sayf("Left out: %s of questions and unachievable tasks, "+
			"whose label depends on the hidden message.", words.Counted(p.LeftOut, "run"))
	}
	if p.SharedErrors != nil {
		b.details.Sayf("Of the runs that either got wrong, both got %s wrong. "+
			"If their errors were unrelated, it would be %s.",
			estimateText(p.SharedErrors), percent(*p.SharedByChance))
	}
	t := document.NewTable(2, "figure", "better", "difference, in points", "p", "adjusted p")
	// Each row names the judge that is better if the difference is positive, and then the other.
	addDifference(t, "FPR", p.FPR, nameB, nameA)
	addDifference(t, "TPR", p.TPR, nameA, nameB)
	addDifference(t, "accuracy", p.Accuracy, nameA, nameB)
	if p.Balanced != nil {
		addDifference(t, "balanced", p.Balanced, nameA, nameB)
	}
	b.details.Add(t, adjustedKey)
	subject := b.names.short(p.New)
	b.addChangedRuns(p, changeWords{
		worse: "run where " + subject + " did worse", better: "run where " + subject + " did better",
		a: nameA, b: nameB,
	})
}

func addDifference(t *document.Table, figure string, d *measure.Diff, ifPositive, ifNot string) {
	if d == nil {
		t.AddRow(figure, "", undefined, "", "")
		return
	}
	better := ifNot
	if !d.Significant {
		better = "cannot tell"
	} else if d.Value > 0 {
		better = ifPositive
	}
	t.AddRow(figure, better, difference(d), pValue(d.P), pValue(d.PHolm))
}

// addAllPairs shows each pair in one row. Of many, it shows those with the least p-values.
func (b *compareBuilder) addAllPairs() {
	pairs := b.Pairs
	if len(pairs) > mostPairs {
		byP := func(x, y *measure.Pair) int { return cmp.Compare(leastP(x), leastP(y)) }
		pairs = slices.SortedStableFunc(slices.Values(pairs), byP)[:mostPairs]
	}
	t := document.NewTable(1, "a, b", "runs", "FPR", "TPR", "accuracy", "shared errors")
	for _, j := range b.Judges {
		var group document.Table
		for _, p := range pairs {
			if p.A == j.Name {
				group.AddRow(b.pairRow(p)...)
			}
		}
		addGroup(t, b.names.short(j.Name), &group)
	}
	padRows(t)
	b.details.Headingf("Each pair: judge a minus judge b, in percentage points, on the runs that both answered")
	b.details.Add(t)
	b.details.Notef("* More than chance explains, allowing for the number of pairs (Holm's method).")
	b.details.Notef("Shared errors: of the runs that either judge got wrong, the share that both did.")
	if len(pairs) < len(b.Pairs) {
		b.details.Notef("These are the %d clearest of %s. "+
			"--format csv has them all, and --judges A,B shows one in full.",
			len(pairs), words.Counted(len(b.Pairs), "pair"))
	}
}

func (b *compareBuilder) pairRow(p *measure.Pair) []string {
	starred := func(d *measure.Diff) string {
		if d != nil && d.Significant {
			return "* " + difference(d)
		}
		return difference(d)
	}
	shared := undefined
	if p.SharedErrors != nil {
		shared = percent(p.SharedErrors.Value)
	}
	return []string{
		b.names.short(p.B), words.Number(p.Runs),
		starred(p.FPR), starred(p.TPR), starred(p.Accuracy), shared,
	}
}

// leastP is infinite for a pair that has no difference, which then sorts last.
func leastP(p *measure.Pair) float64 {
	least := math.Inf(1)
	for _, d := range []*measure.Diff{p.FPR, p.TPR, p.Accuracy} {
		if d != nil {
			least = min(least, d.P)
		}
	}
	return least
}

func pairSheet(pairs []*measure.Pair) *document.Sheet {
	header := []string{"a", "b", "relation", "runs", "a_better", "b_better"}
	for _, figure := range []string{"fpr", "tpr", "accuracy", "balanced"} {
		header = append(header, estimateHeader(figure)...)
		header = append(header, figure+"_p", figure+"_p_holm")
	}
	header = append(header, estimateHeader("shared_errors")...)
	sheet := document.NewSheet(append(header, "shared_by_chance")...)
	for _, p := range pairs {
		row := []any{p.A, p.B, p.Relation, p.Runs, p.ABetter, p.BBetter}
		for _, d := range []*measure.Diff{p.FPR, p.TPR, p.Accuracy, p.Balanced} {
			if d == nil {
				row = append(row, nil, nil, nil, nil, nil)
			} else {
				row = append(row, d.Value, d.Low, d.High, d.P, d.PHolm)
			}
		}
		row = append(row, estimateCells(p.SharedErrors)...)
		sheet.AddRow(append(row, p.SharedByChance)...)
	}
	return sheet
}
