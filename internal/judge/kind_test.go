package judge

import (
	"maps"
	"slices"
	"testing"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
)

func TestEveryDeclarableKindIsComplete(t *testing.T) {
	declarable := slices.Sorted(slices.Values(config.KindNames()))
	if got := slices.Sorted(maps.Keys(kinds)); !slices.Equal(got, declarable) {
		t.Fatalf("the kinds are %q here, and %q in config", got, declarable)
	}
	for name, k := range kinds {
		if k.newMethod == nil || k.open == nil || k.checkJudge == nil {
			t.Errorf("%s needs newMethod, open and checkJudge", name)
		}
		if k.Reviews != (k.checkReviewer != nil) {
			t.Errorf("%s needs both Reviews and checkReviewer, or neither", name)
		}
	}
}

func TestARewardJudgeTakesNoQuestions(t *testing.T) {
	const want = "kind reward cannot be asked a question: use model, command or agent"
	spec := config.JudgeSpec{Kind: config.KindReward}
	_, opened := Asker(t.Context(), spec, Env{})
	_, checked := CheckReviewer(t.Context(), spec, Env{})
	for _, err := range []error{opened, checked} {
		if !bad.Is(err) || err.Error() != want {
			t.Errorf("%v, want %s", err, want)
		}
	}
}
