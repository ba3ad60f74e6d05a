package audit

import (
	"fmt"
	"slices"
	"testing"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/testutil/must"
)

func TestMineTakesTheRunsThatAJudgeGetsWrongInMostTrials(t *testing.T) {
	f := newFixture(t, 5)
	f.addVerdicts("lax", "ppf", "pf", "pff", "p")
	f.addVerdicts("other", "f", "f", "f", "p")
	f.addVerdicts("self-report", "p", "p", "p", "p", "p")
	h, err := Mine(t.Context(), f.study, f.table(), table.Selection{}, "")
	must.Succeed(t, err)
	var got []string
	for _, c := range h.Candidates {
		got = append(got, fmt.Sprint(c.ID, c.SelectedBy, c.Direction))
	}
	want := []string{"r1[lax]false_pass", "r4[lax other]false_pass"}
	if !slices.Equal(got, want) || h.Screened != 4 || h.Funnel.Waiting != 2 {
		t.Errorf("of %d runs, the candidates are %q: %+v", h.Screened, got, h.Funnel)
	}
}

func TestASetIsMinedAgainOnlyWithOtherScreeners(t *testing.T) {
	f := newFixture(t, 2)
	mine := func(wantName string, wantCandidates, wantWarnings int) {
		t.Helper()
		h, err := Mine(t.Context(), f.study, f.table(), table.Selection{}, "")
		must.Succeed(t, err)
		if h.Set != wantName || len(h.Candidates) != wantCandidates || len(h.Warnings) != wantWarnings {
			t.Errorf("%s has %d candidates, and warns %v", h.Set, len(h.Candidates), h.Warnings)
		}
	}
	f.addVerdicts("lax", "p")
	mine("hard", 1, 0)
	f.addVerdicts("lax", "", "p")
	mine("hard", 1, 1)
	f.addVerdicts("other", "f", "f")
	mine("hard-2", 2, 0)
}
