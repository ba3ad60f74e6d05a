package measure

import (
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// ClaimPairRows lists the rows on which a judge is set against itself with the
// claim hidden: those that Pair.Runs counts. A judge with no such twin is bad input.
func ClaimPairRows(t *table.Table, judge string, confidence float64) (rows []int32, err error) {
	shown, hidden := t.Judge(judge), t.Judge(verdict.NameOf(judge).WithClaimHidden().String())
	if shown == nil || hidden == nil || shown == hidden {
		return nil, bad.Errorf("no judge %q has verdicts both with the claim shown and with it hidden", judge)
	}
	p := newPairing(RunsOf(t), confidence, false)
	a, b := p.comparedJudge(shown, "", confidence), p.comparedJudge(hidden, "", confidence)
	for i, row := range p.rows {
		if a.results[i]|b.results[i] < notCounted && !p.restsOnClaim.picks(int(row)) {
			rows = append(rows, row)
		}
	}
	return rows, nil
}
