package measure

import (
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// ClaimPairRows lists the rows on which a judge is set against itself with the
// claim hidden: those that Pair.Runs counts. A judge that lacks either variant is bad input.
func ClaimPairRows(t *table.Table, judge string, confidence float64) (rows []int32, err error) {
	shown := t.Judge(judge)
	hidden := t.Judge(verdict.NameOf(judge).WithClaimHidden().String())
	if shown == nil || hidden == nil || shown == hidden {
		return nil, bad.Errorf(
			"no judge %q has verdicts both with the claim shown and with it hidden", judge)
	}
	p := newPairing(RunsOf(t), confidence, false)
	a, b := p.comparedJudge(shown, "", confidence), p.comparedJudge(hidden, "", confidence)
	for i, row := range p.rows {
		if bothCounted(a.results[i], b.results[i]) && !p.restsOnClaim.picks(int(row)) {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// claimPair compares a judge with itself with the claim hidden. The pair stands alone, so its
// p-values need no adjustment.
func (r *Runs) claimPair(shown, hidden *table.Judge, confidence float64) *Pair {
	a, b := r.comparedJudge(shown, "", confidence), r.comparedJudge(hidden, "", confidence)
	pair := newPairing(r, confidence, false).pair(a, b)
	for _, d := range []*Diff{pair.FPR, pair.TPR, pair.Accuracy, pair.Balanced} {
		if d != nil {
			d.setAdjustedP(d.P, confidence)
		}
	}
	return pair
}
