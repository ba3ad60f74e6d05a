package audit

import (
	"slices"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/testutil/must"
)

func TestRulingsOnAFailedRun(t *testing.T) {
	for decision, want := range map[Decision]struct {
		outcome ledger.Status
		passed  label.Truth
		status  label.Status
	}{
		Keep:    {outcome: ledger.Kept, passed: label.No},
		Fail:    {outcome: ledger.Kept, passed: label.No},
		Relabel: {outcome: ledger.Relabelled, passed: label.Yes},
		Pass:    {outcome: ledger.Relabelled, passed: label.Yes},
		Remove:  {ledger.Removed, label.No, label.Removed},
		Dispute: {ledger.Disputed, label.No, label.Disputed},
	} {
		f := newFixture(t, 1)
		first := f.rule(1, decision)
		if second := f.rule(1, decision); !first || second {
			t.Errorf("%s changed something the first time: %v, and the second: %v", decision, first, second)
		}
		l, outcomes := f.label(1), f.outcomes(1)
		if !slices.Equal(outcomes, []ledger.Status{want.outcome}) ||
			l.Passed != want.passed || l.Status != want.status {
			t.Errorf("%s gives %v and the label %+v", decision, outcomes, l)
		}
	}
}

func (f *fixture) applySheet(rows string) (*result.Ruled, error) {
	f.t.Helper()
	path := f.file("sheet.csv", "run_id,label,ruling,reason\n"+rows)
	entries, _, err := ReadSheet(f.t.Context(), path, nil, "ann")
	must.Succeed(f.t, err)
	return RuleAll(f.t.Context(), f.study, entries)
}

func TestASheetWithABadRowRulesOnNothing(t *testing.T) {
	for row, want := range map[string]string{
		"r9,,keep,why":     "no run",
		"r2,,keep,":        "needs a reason",
		"r1,,remove,why":   "another ruling on line 2",
		"r2,pass,keep,why": "could mean either",
	} {
		f := newFixture(t, 2)
		_, err := f.applySheet("r1,fail,relabel,why\n" + row + "\n")
		if !bad.Is(err) || !strings.Contains(err.Error(), want) || f.outcomes(1) != nil {
			t.Errorf("%s: %v, and r1 has the outcomes %v", row, err, f.outcomes(1))
		}
	}
}

func TestAnOldSheetUndoesNoLaterRuling(t *testing.T) {
	f := newFixture(t, 1)
	const rows = "r1,fail,relabel,why\n"
	_, err := f.applySheet(rows)
	must.Succeed(t, err)
	f.rule(1, Keep)
	ruled, err := f.applySheet(rows)
	must.Succeed(t, err)
	if l := f.label(1); ruled.Repeated != 1 || l.Passed != label.No {
		t.Errorf("%+v leaves the label %+v", ruled, l)
	}
}

func TestImportedOutcomesAreAddedOnceAndYieldToARuling(t *testing.T) {
	f := newFixture(t, 2)
	f.rule(2, Keep)
	path := f.file("outcomes.csv", "run_id,outcome,decided_by\nr1,relabelled,bob\nr2,relabelled,bob\n")
	for range 2 {
		external, err := ReadExternal(t.Context(), []string{path}, nil)
		must.Succeed(t, err)
		h, err := external.Import(t.Context(), f.study, "")
		must.Succeed(t, err)
		if h.Set != "audited" || h.Funnel.Relabelled != 1 || h.Funnel.Kept != 1 {
			t.Errorf("%s: %+v", h.Set, h.Funnel)
		}
	}
	if len(f.outcomes(1)) != 1 || f.label(1).Passed != label.Yes || f.label(2).Passed != label.No {
		t.Errorf("r1 has %v and %+v; r2 has %+v", f.outcomes(1), f.label(1), f.label(2))
	}
}
