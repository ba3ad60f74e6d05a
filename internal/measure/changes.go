package measure

import (
	"cmp"
	"math"
	"slices"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// Change is a run on which two judges differ. A and B are their shares of passes.
type Change struct {
	run.Key
	Successful bool    `json:"gt_success"`
	A          float64 `json:"a"`
	B          float64 `json:"b"`
	// Worse means that the pair's new judge is wrong more often than the other.
	Worse bool `json:"worse"`
	// Reason is the new judge's, in its verdict of that number on that row. The caller fills it in.
	Reason  string `json:"reason,omitzero"`
	Row     int    `json:"-"`
	Verdict int    `json:"-"`
}

// newer is the judge of a pair that its changes are told of: A, unless that is B's earlier self.
func newer(pair *Pair, a, b *table.Judge) string {
	if pair.Relation == RelationEarlier && a.Name.HasVersion() && !b.Name.HasVersion() {
		return pair.B
	}
	return pair.A
}

// changes lists the runs that got worse and then those that got better, the largest change first.
func (p *pairing) changes(pair *Pair, a, b *ComparedJudge) (changes []Change) {
	leaveOut := p.leftOutOf(pair)
	for i, stored := range p.rows {
		if !bothCounted(a.results[i], b.results[i]) || leaveOut.picks(int(stored)) {
			continue
		}
		row := int(stored)
		aPassed, _ := shares(a.judge.Votes(row))
		bPassed, _ := shares(b.judge.Votes(row))
		if aPassed == bPassed {
			continue
		}
		subject, passesMore := a.judge, aPassed > bPassed
		if pair.New == pair.B {
			subject, passesMore = b.judge, !passesMore
		}
		successful := p.labels[row] == label.Yes
		changes = append(changes, Change{
			Key: p.table.Key(row), Successful: successful, A: aPassed, B: bPassed,
			Worse: passesMore != successful,
			Row:   row, Verdict: firstVerdict(subject, row, verdict.OutcomeOf(passesMore)),
		})
	}
	slices.SortFunc(changes, func(x, y Change) int {
		return cmp.Or(
			cmp.Compare(oneIf(y.Worse), oneIf(x.Worse)),
			cmp.Compare(math.Abs(y.A-y.B), math.Abs(x.A-x.B)),
			cmp.Compare(oneIf(x.Successful), oneIf(y.Successful)),
			compareKeys(x.Key, y.Key),
		)
	})
	return changes
}

// firstVerdict finds a trial with an outcome that the judge has given the run.
func firstVerdict(j *table.Judge, row int, outcome verdict.Outcome) int {
	from, to := j.Verdicts(row)
	return from + slices.Index(j.Outcome[from:to], outcome)
}
