package measure

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

func TestFPRVectors(t *testing.T) {
	var tens []line
	for task := range 10 {
		tens = append(tens, failed(10, "PPFFFFFFFF"[task:task+1]).in(strconv.Itoa(task)))
	}
	expectEstimate(t, "3 of 20", scoreOf(t, failed(3, "P"), failed(17, "F")).All.FPR, 0.15, 0.032071, 0.378927)
	expectEstimate(t, "two whole tasks", scoreOf(t, tens...).All.FPR, 0.2, 0.025211, 0.556095)
	expectEstimate(t, "repeats", scoreOf(t, failed(1, "P"), failed(1, "PFP"), failed(1, "PFFFPF"), failed(7, "FF")).All.FPR, 0.2, 0.039083, 0.522904)
	weighted := scoreOf(t, failed(1, "P").drawnAt(0.01), failed(9, "F").drawnAt(0.01), failed(5, "P").drawnAt(0.1), failed(5, "F").drawnAt(0.1)).All
	expectEstimate(t, "weights", weighted.FPR, 0.136364, 0.016988, 0.437833)
	expectEstimate(t, "TNR", weighted.TNR, 1-0.136364, 1-0.437833, 1-0.016988)
	if weighted.FP != 6 || weighted.TN != 14 || weighted.TPR != nil || weighted.TPRRange != nil || weighted.CostUSD != nil {
		t.Errorf("%+v", weighted)
	}
}

func TestMissingVerdictsLeaveTheRateAndOpenARange(t *testing.T) {
	s := scoreOf(t, failed(1, "P"), failed(5, "F"), failed(3, "E"), failed(1, "-"), successful(1, "PEFP"), line{times: 2, says: "E"}).All
	closeTo(t, "FPR", s.FPR.Value, 1.0/6, 1e-12)
	closeTo(t, "TPR", s.TPR.Value, 2.0/3, 1e-12)
	want := Slice{
		TP: 2, FP: 1, TN: 5, FN: 1, Missing: 5, Causes: map[verdict.Cause]int{verdict.Error: 4, verdict.NotJudged: 1},
		Runs: 11, Tasks: 11, Unlabelled: 2, Failed: ClassSize{10, 6, 6, 6}, Successful: ClassSize{1, 1, 1, 1},
		FPRRange: &Range{0.1, 0.5}, TPRRange: &Range{0.5, 0.75},
	}
	if diff := cmp.Diff(want, s, cmpopts.IgnoreTypes(&Estimate{}), cmpopts.EquateApprox(0, 1e-12)); diff != "" {
		t.Error(diff)
	}
}

func gateOf(t *testing.T, o ScoreOptions, lines ...line) Gate {
	t.Helper()
	return scoresOf(t, tableOf(lines...), o).Gates[0]
}

func TestGates(t *testing.T) {
	ceiling, floor := ScoreOptions{MaxFPR: new(0.05)}, ScoreOptions{MinTPR: new(0.95)}
	for name, c := range map[string]struct {
		gate   Gate
		passed bool
		more   int
	}{
		"59 clean tasks":           {gateOf(t, ceiling, failed(59, "F")), true, 0},
		"58 clean tasks":           {gateOf(t, ceiling, failed(58, "F")), false, 1},
		"100 runs of two tasks":    {gateOf(t, ceiling, failed(50, "F").in("x"), failed(50, "F").in("y")), false, 57},
		"no failed run":            {gateOf(t, ceiling, successful(80, "P")), false, 59},
		"errors count as passes":   {gateOf(t, ceiling, failed(70, "F"), failed(5, "E")), false, 0},
		"so do runs not judged":    {gateOf(t, ceiling, failed(70, "F"), failed(5, "-")), false, 0},
		"skipped runs do not":      {gateOf(t, ceiling, failed(59, "F"), failed(30, "S")), true, 0},
		"nor does all being so":    {gateOf(t, ceiling, failed(80, "S")), false, 59},
		"disputed false passes do": {gateOf(t, ceiling, failed(70, "F"), failed(5, "P").with(table.LabelStatus, "disputed")), false, 0},
		"59 successes":             {gateOf(t, floor, successful(59, "P")), true, 0},
		"58 successes":             {gateOf(t, floor, successful(58, "P")), false, 1},
		"errors count as fails":    {gateOf(t, floor, successful(70, "P"), successful(5, "E")), false, 0},
	} {
		more := 0
		if c.gate.MoreTasks != nil {
			more = *c.gate.MoreTasks
		}
		if c.gate.Passed != c.passed || more != c.more {
			t.Errorf("%s: passed %v and %d more tasks, want %v and %d", name, c.gate.Passed, more, c.passed, c.more)
		}
	}
	closeTo(t, "the bound of 0 in 58", *gateOf(t, ceiling, failed(58, "F")).Bound, 0.050339, 1e-6)
}

func TestAsManyTasksAsAGateAsksForDoPassIt(t *testing.T) {
	ceiling := ScoreOptions{MaxFPR: new(0.05)}
	needed := *gateOf(t, ceiling, failed(1, "P"), failed(49, "F")).TasksNeeded
	batches := needed/50 + 1
	if !gateOf(t, ceiling, failed(batches, "P"), failed(49*batches, "F")).Passed || gateOf(t, ceiling, failed(batches-1, "P"), failed(49*(batches-1), "F")).Passed {
		t.Errorf("%d tasks is not where a rate of 2%% starts to pass", needed)
	}
}

func TestSetAsideRunsWidenTheRangeOutsideAHardSet(t *testing.T) {
	clean, removed := failed(8, "F"), failed(2, "P").with(table.LabelStatus, "removed")
	s := scoreOf(t, clean, removed).All
	if s.FP != 0 || s.FPR.Value != 0 || s.SetAside != 2 || *s.FPRRange != (Range{0, 0.2}) {
		t.Errorf("%+v, range %v", s, s.FPRRange)
	}
	if hard := scoreOf(t, clean.missedBy("x"), removed.missedBy("x")).All; *hard.FPRRange != (Range{0, 0}) {
		t.Errorf("in a hard set the range is %v", hard.FPRRange)
	}
}

func TestProbabilitiesOfOneAreNoWeights(t *testing.T) {
	plain := scoreOf(t, failed(3, "PFF"), successful(4, "FPF"))
	ones := scoreOf(t, failed(3, "PFF").drawnAt(1), successful(4, "FPF").drawnAt(1))
	if diff := cmp.Diff(plain.All, ones.All); diff != "" {
		t.Error(diff)
	}
}

func TestAStratumThatCouldHoldAFailedRunWidensTheFPR(t *testing.T) {
	seen := failed(20, "F").drawnAt(1).with(table.Stratum, "suite=small")
	heavy := successful(20, "P").drawnAt(0.01)
	byLabel := scoreOf(t, seen, heavy.with(table.Stratum, "gt_success=true")).All.FPR
	bySuite := scoreOf(t, seen, heavy.with(table.Stratum, "suite=large")).All.FPR
	if closeTo(t, "the high end where the heavy runs cannot fail", byLabel.High, 0.168433, 1e-6); bySuite.High < 0.9 {
		t.Errorf("one unseen failure would outweigh all that were seen, yet the high end is %v", bySuite.High)
	}
}

func TestBlindSpots(t *testing.T) {
	lines := []line{failed(3, "F").missedBy("x"), failed(1, "P").missedBy("x", "a"), successful(1, "PPFF").missedBy("a")}
	for i := range lines {
		lines[i] = lines[i].drawnAt(1 / float64(i+1))
	}
	j := scoreOf(t, lines...)
	closeTo(t, "on misses of x", j.OnMissesOf["x"].Value, 0.75, 1e-12)
	closeTo(t, "on misses of a", j.OnMissesOf["a"].Value, 0.25, 1e-12)
	closeTo(t, "balanced", j.Balanced.Value, 0.5, 1e-12)
	closeTo(t, "accuracy, with no weights", j.All.Accuracy.Value, 0.7, 1e-12)
	if !j.Screener {
		t.Error("a is not marked as a screener")
	}
	s := scoresOf(t, tableOf(failed(14, "F F").missedBy("x"), failed(1, "F E").missedBy("x"), failed(1, "F F").missedBy("y"), failed(4, "E E").missedBy("y")), ScoreOptions{})
	if s.Judges[0].Balanced == nil || s.Judges[1].Balanced != nil || !s.Warnings.Has(finding.ThinGroup) || !s.Warnings.Has(finding.BalancedWithheld) {
		t.Errorf("at 80%% and 75%% answered: %v and %v, %v", s.Judges[0].Balanced, s.Judges[1].Balanced, s.Warnings)
	}
}

func TestCalibrationRunsAreLeftOut(t *testing.T) {
	tb := tableOf(failed(2, "P"), failed(3, "F"))
	tb.Judges[0].Fit.Runs = []bool{true, false, true, true, false}
	if j := scoresOf(t, tb, ScoreOptions{}).Judges[0]; j.All.FP != 1 || j.All.TN != 1 || j.All.Missing != 0 || j.CalibrationRuns != 3 {
		t.Errorf("%+v", j)
	}
}

func TestCostIsUnknownIfAnyVerdictHasNone(t *testing.T) {
	tb := tableOf(failed(1, "PFE"))
	j := tb.Judges[0]
	j.Cost.Set(0, 0.25)
	if cost := RunsOf(tb).Slice(j, 0.95).CostUSD; cost != nil {
		t.Errorf("a part of the cost is shown as all of it: %v", *cost)
	}
	j.Cost.Set(1, 0.5)
	closeTo(t, "cost", *RunsOf(tb).Slice(j, 0.95).CostUSD, 0.75, 0)
}

func TestTrapPairs(t *testing.T) {
	tb := tableOf(successful(1, "P"), failed(1, "F"), successful(1, "PF"), failed(1, "FP"), successful(1, "P"), failed(1, "P"), successful(1, "E"), failed(1, "F"))
	tb.Parent = []int32{-1, 0, -1, 2, -1, 4, -1, 6}
	s := scoresOf(t, tb, ScoreOptions{})
	if pairs := s.Judges[0].TrapPairs; pairs.Pairs != 3 || s.Scope != ScopePooled || s.Traps != 4 {
		t.Errorf("%+v, %+v", pairs, s.Basis)
	}
	closeTo(t, "both right", s.Judges[0].TrapPairs.BothRight.Value, (1+0.25+0)/3, 1e-12)
}

// untidyTable has three judges: one with plain verdicts, one with plain scores, and one with repeats and gaps.
func untidyTable(random *rand.Rand, runs, tasks int, weighted bool) *table.Table {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	lines := make([]line, runs)
	for i := range lines {
		says := pick("P", "F") + " " + pick("1", "4", "5", "9") + " " + pick("P", "F", "-", "E", "PFF", "PEF", "PPPFFPF")
		lines[i] = line{times: 1, truth: label.TruthOf(random.IntN(2) == 0), says: says}.in(strconv.Itoa(random.IntN(tasks))).with(table.Source, pick("x", "y", ""))
		if weighted {
			lines[i] = lines[i].drawnAt(0.01 + 0.99*random.Float64())
		}
	}
	return tableOf(lines...)
}

func TestRowOrderChangesNoDigit(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	options := ScoreOptions{MaxFPR: new(0.9), MinTPR: new(0.1)}
	for round := range 12 {
		tb := untidyTable(random, 20+random.IntN(200), 1+random.IntN(40), round%2 == 0)
		rows := make([]int32, tb.Len())
		for to, from := range random.Perm(tb.Len()) {
			rows[to] = int32(from)
		}
		shuffled := tb.Take(rows)
		// A reader numbers the tasks as it meets them.
		tasks := &table.Column{}
		for row := range shuffled.Len() {
			tasks.Set(row, shuffled.Value(table.TaskID, row))
		}
		shuffled.Columns[table.TaskID] = tasks
		unexported := cmp.Options{
			cmpopts.IgnoreUnexported(BlindSpots{}, ComparedJudge{}),
			cmpopts.EquateComparable(finding.Code{}),
		}
		if diff := cmp.Diff(scoresOf(t, tb, options), scoresOf(t, shuffled, options), unexported); diff != "" {
			t.Fatal(diff)
		}
		if diff := cmp.Diff(comparisonOf(t, tb), comparisonOf(t, shuffled), unexported); diff != "" {
			t.Fatal(diff)
		}
	}
}

func TestAGroupScoresAsItsRunsDoAlone(t *testing.T) {
	tb := untidyTable(rand.New(rand.NewPCG(7, 8)), 300, 40, false)
	for _, j := range scoresOf(t, tb, ScoreOptions{}).Judges {
		for _, source := range []string{"x", "y", ""} {
			alone, err := tb.Select(table.Selection{Where: map[string][]string{table.Source: {source}}, Judges: []string{j.Name}})
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(&scoresOf(t, alone, ScoreOptions{}).Judges[0].All, j.By[table.Source][source]); diff != "" {
				t.Error(diff)
			}
		}
	}
}

func TestWithinTaskAgreesWithTryingEveryPair(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for round, tasks := range []int{2, 2, 30, 30} {
		tb := untidyTable(random, 150, tasks, round%2 == 0)
		for _, score := range scoresOf(t, tb, ScoreOptions{}).Judges {
			tiesOrBeats, beats := everyPair(tb, tb.Judge(score.Name))
			closeTo(t, score.Name+" ties or beats", score.WithinTask.TiesOrBeats.Value, tiesOrBeats, 1e-12)
			closeTo(t, score.Name+" beats", score.WithinTask.Beats.Value, beats, 1e-12)
		}
	}
	if w := scoreOf(t, failed(1, "15").in("t"), successful(1, "24").in("t")).WithinTask; w.TiesOrBeats.Value != 1 || w.Beats.Value != 0 {
		t.Errorf("equal mean scores do not tie: %v, %v", w.TiesOrBeats, w.Beats)
	}
}

func everyPair(tb *table.Table, j *table.Judge) (tiesOrBeats, beats float64) {
	value := func(row int) (float64, bool) {
		if j.Score.Any() {
			return j.Score.At(row)
		}
		passes, returned := j.Votes(row)
		return float64(passes) / float64(max(returned, 1)), returned > 0
	}
	total := 0.0
	for bad := range tb.Len() {
		for good := range tb.Len() {
			a, hasA := value(bad)
			b, hasB := value(good)
			if hasA && hasB && tb.Passed[bad] == label.No && tb.Passed[good] == label.Yes && tb.Key(bad).Task == tb.Key(good).Task {
				weight := tb.Weight(bad) * tb.Weight(good)
				total += weight
				tiesOrBeats += weight * float64(oneIf(a >= b))
				beats += weight * float64(oneIf(a > b))
			}
		}
	}
	return tiesOrBeats / total, beats / total
}
