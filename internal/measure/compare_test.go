package measure

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

func comparisonOf(t *testing.T, tb *table.Table) *Comparison {
	t.Helper()
	c, err := Compare(tb, CompareOptions{Confidence: 0.95})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestPairedVector(t *testing.T) {
	for name, lines := range map[string][]line{
		"one trial":          {failed(9, "P F"), failed(1, "F P"), failed(60, "F F"), failed(30, "P P")},
		"three alike":        {failed(9, "PPP FFF"), failed(1, "FFF PPP"), failed(90, "FFF FFF")},
		"and runs one lacks": {failed(9, "P F"), failed(1, "F P"), failed(90, "PF FP"), failed(20, "P E"), failed(20, "- P")},
	} {
		p := comparisonOf(t, tableOf(lines...)).Pairs[0]
		expectEstimate(t, name+": FPR", &p.FPR.Estimate, 0.08, 0.006569, 0.150593)
		expectEstimate(t, name+": accuracy", &p.Accuracy.Estimate, -0.08, -0.150593, -0.006569)
		closeTo(t, name+": p", p.FPR.P, 0.030399, 1e-6)
		closeTo(t, name+": Holm's p", p.FPR.PHolm, 0.030399, 1e-6)
		if p.Runs != 100 || p.TPR != nil || p.ABetter != 1 || p.BBetter != 9 || len(p.Changed) != 10 {
			t.Errorf("%s: %+v", name, p)
		}
	}
}

func TestRanksShowTiesAsTies(t *testing.T) {
	c := comparisonOf(t, tableOf(failed(60, "F F P"), failed(3, "P F P"), failed(2, "F P F"), successful(40, "P P P")))
	want := []Rank{{"b", 1, 2}, {"a", 1, 2}, {"c", 3, 3}}
	if !slices.Equal(c.Ranks, want) || !slices.Equal(c.FPRRanks, want) {
		t.Errorf("by accuracy %v, by FPR %v", c.Ranks, c.FPRRanks)
	}
}

// One judge errs by task and the other by run, at the same rate. A test that
// takes runs as independent, or differences as symmetric, rejects far too often here.
func TestPairedTestKeepsItsLevel(t *testing.T) {
	const draws, runsInTask = 400, 6
	random := rand.New(rand.NewPCG(11, 12))
	rejections := func(tasks int, rateA, rateB float64) (share float64) {
		for range draws {
			d := newDraft("by task", "by run")
			for task := range tasks {
				noise := taskNoise(random, 0.95)
				for range runsInTask {
					d.add(task+1, "", label.No, happens(noise(), rateA), happens(random.NormFloat64(), rateB))
				}
			}
			share += float64(oneIf(comparisonOf(t, d.table()).Pairs[0].FPR.Significant)) / draws
		}
		return share
	}
	for _, null := range []struct {
		tasks int
		rate  float64
	}{{12, 0.1}, {40, 0.05}, {60, 0.3}} {
		if share := rejections(null.tasks, null.rate, null.rate); share > 0.05 {
			t.Errorf("%+v: a true null was rejected %.1f%% of the time", null, 100*share)
		}
	}
	if power := rejections(60, 0.35, 0.1); power < 0.8 {
		t.Errorf("a gap of 25 points was found only %.0f%% of the time", 100*power)
	}
}

func TestHidingTheClaimLeavesOutLabelsThatRestOnIt(t *testing.T) {
	tb := tableOf(failed(5, "P F F"), failed(2, "P F F").with(table.Kind, "question"), failed(1, "F P F").with(table.Kind, "unachievable"))
	tb.Judges[1].Name = verdict.NameOf("a/no-claim")
	c := comparisonOf(t, tb)
	if p := c.Pairs[0]; p.Relation != RelationClaim || p.Runs != 5 || p.LeftOut != 3 || p.FPR.Value != 1 || len(p.Changed) != 5 {
		t.Errorf("%+v", p)
	}
	if p := c.Pairs[1]; p.Relation != "" || p.Runs != 8 || p.Changed != nil {
		t.Errorf("%+v", p)
	}
}

func TestRelations(t *testing.T) {
	model := func(name, effort, prompt string) verdict.JudgeInfo {
		return verdict.JudgeInfo{Name: verdict.ParseReference(name), Model: "m", Effort: effort, Settings: map[string]string{"effort": effort, "prompt": prompt}}
	}
	for _, c := range []struct {
		a, b verdict.JudgeInfo
		want Relation
	}{
		{model("quick", "", "p"), model("slow", "high", "p"), RelationEffort},
		{model("quick", "", "p"), model("slow", "high", "q"), ""},
		{model("x", "", "p"), model("x@previous", "", "q"), RelationEarlier},
		{model("x/no-claim", "", "p"), model("x@previous", "", "q"), ""},
		{model("x/no-claim", "", "p"), model("x", "", "p"), RelationClaim},
		{verdict.JudgeInfo{Name: verdict.NameOf("x")}, verdict.JudgeInfo{Name: verdict.NameOf("x-high")}, RelationEffort},
		{verdict.JudgeInfo{Name: verdict.NameOf("x")}, verdict.JudgeInfo{Name: verdict.NameOf("x").Previous()}, RelationEarlier},
		{verdict.JudgeInfo{Name: verdict.NameOf("@cf/meta/llama-3")}, verdict.JudgeInfo{Name: verdict.NameOf("@cf/qwen/qwen2")}, ""},
		{verdict.JudgeInfo{Name: verdict.NameOf("x")}, verdict.JudgeInfo{Name: verdict.NameOf("y-high")}, ""},
	} {
		if got := relationOf(&table.Judge{JudgeInfo: c.a}, &table.Judge{JudgeInfo: c.b}); got != c.want {
			t.Errorf("%s and %s: %q, want %q", c.a.Name, c.b.Name, got, c.want)
		}
	}
}

func TestAgreementAndSharedErrors(t *testing.T) {
	tb := tableOf(failed(3, "P P F"), failed(1, "P F P"), failed(4, "F F F"), line{times: 2, says: "PPF P P"}, line{times: 1, says: "FF F F"})
	c, err := Compare(tb, CompareOptions{Confidence: 0.95, Families: map[string]string{"a": "one", "b": "one", "c": "two"}})
	if err != nil {
		t.Fatal(err)
	}
	closeTo(t, "shared by a and b", c.Pairs[0].SharedErrors.Value, 3.0/4, 1e-12)
	closeTo(t, "by chance", *c.Pairs[0].SharedByChance, 1.5/(4+3-1.5), 1e-12)
	closeTo(t, "within a family", c.WithinFamily.Value, 3.0/4, 1e-12)
	closeTo(t, "across families", c.AcrossFamilies.Value, (1.0+0)/(4+4), 1e-12)
	a := c.Judges[len(c.Judges)-1]
	closeTo(t, "a with itself", a.SelfAgreement.Value, (1.0/3+1.0/3+1)/3, 1e-12)
	if c.Judges[0].SelfAgreement != nil {
		t.Error("a judge with no repeats agrees with itself")
	}
}
