package audit

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/testutil/modeltest"
)

func TestVotesSettleARun(t *testing.T) {
	for votes, want := range map[string]ledger.Status{
		"genuine genuine genuine":             ledger.Kept,
		"defect defect defect":                ledger.Defect,
		"undecidable undecidable undecidable": ledger.Disputed,
		"genuine genuine defect":              ledger.Split,
		"genuine genuine unsure":              "",
		"genuine genuine genuine unsure":      ledger.Kept,
	} {
		f := newFixture(t, 1)
		board := f.board(strings.Fields(votes)...)
		f.review(board, Spending{})
		if got := cmp.Or(f.outcomes(1)...); got != want {
			t.Errorf("%s: the outcome is %q, want %q", votes, got, want)
		}
		l := f.label(1)
		if l.Passed != label.No || (l.Status == label.Disputed) != (want == ledger.Disputed) {
			t.Errorf("%s: the label is now %+v", votes, l)
		}
		if again := f.review(board, Spending{}); again.Answered+again.Due != 0 {
			t.Errorf("%s: asked again: %+v", votes, again)
		}
	}
}

func TestOtherReviewersCannotUndoASplitVote(t *testing.T) {
	f := newFixture(t, 1)
	f.review(f.board("genuine", "genuine", "defect"), Spending{})
	calls := f.review(f.board("genuine", "genuine", "genuine"), Spending{})
	if got := f.outcomes(1); calls.Answered != 0 || !slices.Equal(got, []ledger.Status{ledger.Split}) {
		t.Errorf("after %d more reviews: %v", calls.Answered, got)
	}
}

func TestABudgetGoesToWholeRunsThoughOneReviewerIsSlow(t *testing.T) {
	f := newFixture(t, 6)
	late := modeltest.Response{Text: "VOTE: genuine", Latency: 100 * time.Millisecond}
	slow, _ := f.reviewer("slow", modeltest.InTurn(late))
	board := append(f.board("genuine", "genuine"), slow)
	calls := f.review(board, Spending{Budget: &runner.Budget{LimitUSD: 0.12}})
	if calls.Answered != 12 || calls.Due != 6 || calls.Unfinished != "the budget is spent" {
		t.Errorf("%+v", calls)
	}
	for id := int64(1); id <= 4; id++ {
		if len(f.outcomes(id)) != 1 {
			t.Errorf("twelve reviews left run %d unsettled", id)
		}
	}
}

func TestADryRunCountsWhatIsWithinTheLimitAndAsksNothing(t *testing.T) {
	f := newFixture(t, 5)
	r, server := f.reviewer("only", modeltest.Say("VOTE: genuine"))
	calls := f.review(Board{r}, Spending{DryRun: true, Limit: 3})
	if calls.Due != 3 || *calls.CostUSD <= 0 || len(server.Requests()) > 0 {
		t.Errorf("after %d requests: %+v", len(server.Requests()), calls)
	}
}

func TestAReviewerSeesNoVerdictAndNoVote(t *testing.T) {
	f := newFixture(t, 1)
	f.addVerdicts("lax", "p")
	first, _ := f.reviewer("first", modeltest.Say("VOTE: defect; REASON: a private opinion"))
	f.review(Board{first}, Spending{})
	second, server := f.reviewer("second", modeltest.Say("VOTE: defect"))
	f.review(Board{second}, Spending{})
	sent := server.Requests()[0].Text()
	for text, want := range map[string]bool{
		"Save form 1.": true, "labelled a FAILURE": true,
		"it says that it saved": false, "a private opinion": false,
	} {
		if strings.Contains(sent, text) != want {
			t.Errorf("%q was sent: %v", text, !want)
		}
	}
}
