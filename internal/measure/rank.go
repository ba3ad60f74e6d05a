package measure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/measure/stats"
)

// Rank is the places that a judge could hold, given the differences that are significant.
type Rank struct {
	Name  string `json:"name"`
	Best  int    `json:"best"`
	Worst int    `json:"worst"`
}

func (c *Comparison) rank() {
	slices.SortFunc(c.Judges, func(a, b *ComparedJudge) int {
		return cmp.Or(
			cmp.Compare(valueOr(b.Accuracy, -1), valueOr(a.Accuracy, -1)),
			strings.Compare(a.Name, b.Name),
		)
	})
	c.adjust(func(p *Pair) *Diff { return p.TPR })
	c.Ranks = c.ranks(+1, func(p *Pair) *Diff { return p.Accuracy })
	c.FPRRanks = c.ranks(-1, func(p *Pair) *Diff { return p.FPR })
	if slices.ContainsFunc(c.Pairs, func(p *Pair) bool { return p.Balanced != nil }) {
		c.BalancedRanks = c.ranks(+1, func(p *Pair) *Diff { return p.Balanced })
	}
}

// adjust applies Holm's method to the pairs that have a figure.
func (c *Comparison) adjust(figure func(*Pair) *Diff) {
	var diffs []*Diff
	var ps []float64
	for _, pair := range c.Pairs {
		if diff := figure(pair); diff != nil {
			diffs = append(diffs, diff)
			ps = append(ps, diff.P)
		}
	}
	for i, p := range stats.Holm(ps) {
		diffs[i].setAdjustedP(p, c.Confidence)
	}
}

// ranks adjusts a figure and ranks by it.
// better is the sign of a difference in the first judge's favour.
func (c *Comparison) ranks(better float64, figure func(*Pair) *Diff) []Rank {
	c.adjust(figure)
	wins, losses := map[string]int{}, map[string]int{}
	for _, pair := range c.Pairs {
		diff := figure(pair)
		if diff == nil || !diff.Significant {
			continue
		}
		winner, loser := pair.A, pair.B
		if better*diff.Value < 0 {
			winner, loser = loser, winner
		}
		wins[winner]++
		losses[loser]++
	}
	ranks := make([]Rank, len(c.Judges))
	for i, j := range c.Judges {
		ranks[i] = Rank{Name: j.Name, Best: 1 + losses[j.Name], Worst: len(c.Judges) - wins[j.Name]}
	}
	return ranks
}
