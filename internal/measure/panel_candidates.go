package measure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// candidate is one panel of a search, with its figures on the calibration tasks.
type candidate struct {
	rule     panel.Rule
	members  []*table.Judge
	fpr, tpr float64
	// usd is the cost of a run by the members that have a price; the others are unpriced.
	usd      float64
	unpriced int
}

func compareCandidates(a, b candidate) int {
	// Rounding keeps the last bits of a weighted sum from breaking a tie.
	rounded := func(x float64) float64 { return math.Round(x * 1e12) }
	return cmp.Or(cmp.Compare(rounded(b.tpr), rounded(a.tpr)),
		cmp.Compare(a.unpriced, b.unpriced), cmp.Compare(rounded(a.usd), rounded(b.usd)),
		cmp.Compare(len(a.members), len(b.members)), cmp.Compare(a.fpr, b.fpr))
}

// memberVotes is a judge's votes on a list of runs, as numbers that add up: 1 for a
// pass, 0 for a fail, and maxMembers+1 for no vote, which no sum of passes can reach.
type memberVotes struct {
	judge   *table.Judge
	expense panel.Expense
	votes   []uint8
}

var voteCodes = [...]uint8{verdict.Pass: 1, verdict.Fail: 0, verdict.Missing: maxMembers + 1}

func (r *Runs) candidates(judges []*table.Judge) (candidates []candidate) {
	counted := func(row int) bool {
		return r.labelForBounds(row) == label.No || r.Label(row) == label.Yes
	}
	rows := r.Keep(counted).rows
	all := make([]memberVotes, len(judges))
	for i, j := range judges {
		all[i] = memberVotes{j, panel.ExpenseOf(j), make([]uint8, len(rows))}
		for at, row := range rows {
			all[i].votes[at] = voteCodes[panel.VoteOf(j, int(row))]
		}
	}
	// By name, so that the order of a file's columns breaks no tie.
	slices.SortFunc(all, func(a, b memberVotes) int { return a.judge.Name.Compare(b.judge.Name) })
	for size := 1; size <= min(maxMembers, len(judges)); size++ {
		for _, chosen := range combin.Combinations(len(judges), size) {
			members := make([]memberVotes, size)
			for place, i := range chosen {
				members[place] = all[i]
			}
			candidates = append(candidates, r.candidatesOf(members, rows)...)
		}
	}
	return candidates
}

// candidatesOf tries each distinct rule on one group of judges, in one pass over the runs.
func (r *Runs) candidatesOf(members []memberVotes, rows []int32) (candidates []candidate) {
	var group candidate
	for _, m := range members {
		group.members = append(group.members, m.judge)
		group.usd += m.expense.USD
		if !m.expense.Priced {
			group.unpriced++
		}
	}
	// The weight of the runs, by label and then by the sum of the votes.
	var weightWith [3][maxMembers*(maxMembers+1) + 1]float64
	for at, row := range rows {
		var passes uint8
		for i := range members {
			passes += members[i].votes[at]
		}
		weightWith[r.table.Passed[row]][passes] += r.Weight(int(row))
	}
	size := len(members)
	// All rules agree for one member, and a majority of two is all of them.
	for _, rule := range []panel.Rule{panel.All, panel.Any, panel.Majority}[:size] {
		var passed, total [3]float64
		for truth := range weightWith {
			for passes, weight := range weightWith[truth][:size+1] {
				total[truth] += weight
				votes := panel.Tally{Passes: passes, Fails: size - passes}
				if rule.Decide(votes, size) == verdict.Pass {
					passed[truth] += weight
				}
			}
		}
		if total[label.No] > 0 && total[label.Yes] > 0 {
			group.rule = rule
			group.fpr = passed[label.No] / total[label.No]
			group.tpr = passed[label.Yes] / total[label.Yes]
			candidates = append(candidates, group)
		}
	}
	return candidates
}
