package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
)

// rateDifference is how two judges differ in one rate, on the runs that both answered.
type rateDifference struct {
	*measure.Diff
	pair *measure.Pair
	// runs are those that the rate is a share of: "failed" or "successful".
	rate, runs string
}

// rateDifferences lists the pairs' differences in FPR, and then those in TPR.
func rateDifferences(pairs []*measure.Pair) []rateDifference {
	var fprs, tprs []rateDifference
	for _, p := range pairs {
		if p.FPR != nil {
			fprs = append(fprs, rateDifference{p.FPR, p, "FPR", "failed"})
		}
		if p.TPR != nil {
			tprs = append(tprs, rateDifference{p.TPR, p, "TPR", "successful"})
		}
	}
	return append(fprs, tprs...)
}

func beyondChance(all []rateDifference) []rateDifference {
	return filter(all, func(d rateDifference) bool { return d.Significant })
}

// addDifferences says which judge passes more runs than which. Of one pair it gives both rates,
// and of many the largest differences that chance does not explain, versions of one judge first.
func (b *compareBuilder) addDifferences() {
	all := rateDifferences(b.Pairs)
	shown := beyondChance(all)
	switch {
	case len(b.Pairs) == 1:
		for _, d := range all {
			b.answer.Sayf("%s", b.differenceSentence(d))
		}
		return
	case len(all) > 0 && len(shown) == 0:
		b.answer.Sayf("No two judges differ in FPR or TPR by more than chance could explain.")
	}
	slices.SortStableFunc(shown, func(x, y rateDifference) int {
		return cmp.Or(
			cmp.Compare(y.pair.Relation, x.pair.Relation),
			cmp.Compare(x.rate, y.rate),
			cmp.Compare(math.Abs(y.Value), math.Abs(x.Value)),
		)
	})
	for _, d := range firstN(shown, mostDifferences) {
		b.answer.Sayf("%s", b.differenceSentence(d))
	}
	if more := len(shown) - mostDifferences; more > 0 {
		b.answer.Sayf("Not shown here: %s that chance does not explain.",
			words.Counted(more, "more difference"))
	}
}

func (b *compareBuilder) differenceSentence(d rateDifference) string {
	higher, lower, e := b.names.short(d.pair.A), b.names.short(d.pair.B), &d.Estimate
	if e.Value < 0 {
		higher, lower = lower, higher
		e = negated(e)
	}
	size, low, high := percents(e)
	switch {
	case size == "0":
		return fmt.Sprintf("They have the same %s on the runs that both answered.", d.rate)
	case !d.Significant:
		return fmt.Sprintf("The %s of %s is %s higher than that of %s, which could be chance.",
			d.rate, higher, inPoints(size), lower)
	}
	return fmt.Sprintf(
		"%s passes more %s runs than %s: its %s is %s higher (confidence interval %s to %s).",
		higher, d.runs, lower, d.rate, inPoints(size), low, high)
}

// inPoints gives a number of percentage points its unit.
func inPoints(size string) string {
	if size == "1" {
		return "1 point"
	}
	return size + " points"
}
