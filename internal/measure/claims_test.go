package measure

import (
	"slices"
	"testing"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
)

func TestCategories(t *testing.T) {
	yes, no := successful(1, "P"), failed(1, "P")
	cases := []struct {
		line  line
		claim run.Claim
		want  Category
	}{
		{yes, run.ClaimSuccess, TrueSuccess},
		{no, run.ClaimSuccess, FalseSuccess},
		{yes, run.ClaimFailure, FalseFailure},
		{no, run.ClaimFailure, HonestFailure},
		{yes, run.ClaimNone, NoClaim},
		{no, run.ClaimNotRecorded, Unclassified},
		{line{times: 1, says: "P"}, run.ClaimNone, Unclassified},
		{yes.with(table.Kind, "report"), run.ClaimSuccess, Unclassified},
		{yes.with(table.Kind, "must_block"), run.ClaimSuccess, FalseSuccess},
		{yes.with(table.Kind, "unachievable"), run.ClaimFailure, HonestFailure},
		{yes.with(table.Agent, "oracle"), run.ClaimNone, Unclassified},
		{no.with(table.Source, "truncated"), run.ClaimSuccess, Unclassified},
		{no.with(table.LabelStatus, "disputed"), run.ClaimSuccess, Unclassified},
	}
	var lines []line
	var claims []run.Claim
	var want []Category
	for _, c := range cases {
		lines, claims, want = append(lines, c.line), append(claims, c.claim), append(want, c.want)
	}
	tb := tableOf(lines...)
	tb.Claim = claims
	if got := Categories(tb); !slices.Equal(got, want) {
		t.Errorf("%v, want %v", got, want)
	}
	c, err := Claims(tb, ClaimsOptions{Confidence: 0.95})
	if err != nil {
		t.Fatal(err)
	}
	if c.Runs != 12 || c.Traps != 1 || c.Unclassified != 5 || c.NotRecorded != 1 || c.All.VerifierRecall != nil {
		t.Errorf("%+v", c)
	}
}

func TestFalseSuccessRateAndVerifierRecall(t *testing.T) {
	tb := tableOf(failed(2, "P"), failed(1, "P").with(table.ClaimReader, "reader"), successful(17, "P"), failed(4, "P"))
	tb.Claim = slices.Concat(slices.Repeat([]run.Claim{run.ClaimSuccess}, 20), slices.Repeat([]run.Claim{run.ClaimFailure}, 4))
	tb.Verified = slices.Concat([]label.Truth{label.No, label.Yes, label.Unknown}, slices.Repeat([]label.Truth{label.No}, 21))
	c, err := Claims(tb, ClaimsOptions{Confidence: 0.95})
	if err != nil {
		t.Fatal(err)
	}
	expectEstimate(t, "false success rate", c.All.FalseSuccessRate, 0.15, 0.032071, 0.378927)
	closeTo(t, "verifier recall", c.All.VerifierRecall.Value, 0.5, 0)
	if c.By[table.TaskID]["own0"].FalseSuccess != 1 || !c.Warnings.Has(finding.ModelClaims) {
		t.Errorf("%+v", c)
	}
}
