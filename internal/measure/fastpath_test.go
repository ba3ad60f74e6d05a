package measure

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// mostlyPlainTable has tasks of only plain runs beside tasks with gaps, repeats and set-aside
// labels. The first judge gives passes and fails, and the second gives scores with many ties.
func mostlyPlainTable(random *rand.Rand) *table.Table {
	d := newDraft("verdicts", "scores")
	tasks := 1 + random.IntN(20)
	oddShare := 0.05 * float64(random.IntN(3))
	odd := func() bool { return random.Float64() < oddShare }
	for range 1 + random.IntN(100) {
		truth := label.TruthOf(random.IntN(2) == 0)
		if odd() {
			truth = label.Unknown
		}
		row := d.add(random.IntN(tasks+1), "", truth)
		if odd() {
			d.set(table.LabelStatus, row, string(label.Disputed))
		}
		for judge, b := range d.judges {
			trials := 1
			if odd() {
				trials = random.IntN(4)
			}
			for trial := 1; trial <= trials; trial++ {
				switch {
				case odd():
					d.trial(judge, row, trial, noScore)
				case judge == 0:
					b.Add(row, trial, verdict.Verdict{Outcome: verdict.OutcomeOf(random.IntN(2) == 0)})
				default:
					d.trial(judge, row, trial, float64(random.IntN(6))/5)
				}
			}
		}
	}
	return d.table()
}

func TestFastPathsAgreeWithTheGeneralOnes(t *testing.T) {
	const confidence = 0.95
	toRounding := cmpopts.EquateApprox(0, 1e-9)
	for seed := range uint64(200) {
		same := func(what string, fast, general any) {
			t.Helper()
			if diff := cmp.Diff(general, fast, toRounding); diff != "" {
				t.Fatalf("seed %d, %s (-general +fast):\n%s", seed, what, diff)
			}
		}
		tb := mostlyPlainTable(rand.New(rand.NewPCG(seed, 0)))
		runs := RunsOf(tb)
		for _, j := range tb.Judges {
			fast := runs.cellsOf(j)
			general := judgeCells{Judge: j, cells: slices.Repeat([]cell{notPlain}, tb.Len())}
			same("slice", runs.slice(fast, confidence), runs.slice(general, confidence))
			same("ranking", runs.withinTask(fast, confidence), runs.withinTask(general, confidence))
		}

		// A table that is marked as weighted has no plain run, though every weight is still 1.
		fast := newPairing(runs, confidence, true)
		general := newPairing(RunsOf(tb), confidence, true)
		general.weighted = true
		a := runs.comparedJudge(tb.Judges[0], "one family", confidence)
		b := runs.comparedJudge(tb.Judges[1], "one family", confidence)
		same("pair", fast.pair(a, b), general.pair(a, b))
		same("pooled errors",
			fast.withinFamily.estimate(confidence), general.withinFamily.estimate(confidence))
	}
}
