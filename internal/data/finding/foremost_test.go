package finding

import (
	"slices"
	"testing"
)

func TestTheForemostFindings(t *testing.T) {
	found := List{
		Newf(InvalidatedTrials, "invalidated"), Newf(ModelLabels, "model labels"),
		Newf(ReversedScores, "a is reversed"), Newf(ReversedScores, "b is reversed"),
		Newf(PartialKey, "partial key"), Newf(MissingVerdicts, "missing"),
	}
	all := []string{"missing", "a is reversed", "partial key", "model labels", "invalidated", "b is reversed"}
	for _, n := range []int{0, 3, 6, 9} {
		var got []string
		for _, f := range found.Foremost(n) {
			got = append(got, f.Message)
		}
		if want := all[:min(n, len(all))]; !slices.Equal(got, want) {
			t.Errorf("the foremost %d are %q, want %q", n, got, want)
		}
	}
}
