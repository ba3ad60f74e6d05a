package measure

import (
	"fmt"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

func TestWhatTheTestTasksSayOfAPrompt(t *testing.T) {
	// There are 100 failed runs and then 100 successful ones, each a task of its own.
	runs := &table.Table{Columns: map[string]*table.Column{}}
	for row := range 200 {
		runs.ID.Append(fmt.Append(nil, row))
		runs.Passed = append(runs.Passed, label.TruthOf(row >= 100))
	}
	// A judge is stretches such as "40p 60f": passes, fails, and m for no verdict.
	judge := func(stretches string) *table.Judge {
		b := &table.JudgeBuilder{}
		for _, stretch := range strings.Fields(stretches) {
			var count int
			var kind rune
			if _, err := fmt.Sscanf(stretch, "%d%c", &count, &kind); err != nil {
				t.Fatal(err)
			}
			for range count {
				outcome := map[rune]verdict.Outcome{'p': verdict.Pass, 'f': verdict.Fail, 'm': verdict.Missing}[kind]
				b.Add(len(b.Rows()), 1, verdict.Verdict{Outcome: outcome})
			}
		}
		return b.Build(200)
	}
	for stretches, want := range map[string]Improvement{
		"20p 80f 100p":     Better,
		"20p 80f 95p 5f":   Better,
		"20p 80f 94p 6f":   CannotTell,
		"20p 80f 80p 20f":  Worse,
		"20p 80f 94p 6m":   CannotTell,
		"37p 63f 100p":     CannotTell,
		"60p 40f 100p":     Worse,
		"200f":             Worse,
		"40m 60f 100p":     Worse,
		"10m 20p 70f 100p": Better,
		"30p 60f 10m 100p": CannotTell, // the gain on the runs that both answered would do
		"11m 89f 100p":     Worse,
		"100m 100p":        Worse,
	} {
		if got := TryPrompt(runs, judge("40p 60f 100p"), judge(stretches), 0.05, 0.95); got.Outcome != want {
			t.Errorf("%s is %s (%s), want %s", stretches, got.Outcome, got.Why, want)
		}
	}
}
