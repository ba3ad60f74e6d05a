package measure

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
)

// addJudged adds runs of a task each with those columns, of which the first few are misjudged.
func (d *draft) addJudged(truth label.Truth, wrong, of int, columns ...string) *draft {
	for i := range of {
		row := d.add(0, table.Calibration, truth, float64(oneIf((i < wrong) == (truth == label.No))))
		for _, pair := range columns {
			name, value, _ := strings.Cut(pair, "=")
			d.set(name, row, value)
		}
	}
	return d
}

func patternsIn(t *table.Table) *JudgeErrors {
	e := FindErrors(t, t.Judges[0], table.Calibration, 0.95)
	e.FindPatterns(PatternSources{})
	return e
}

func featuresOf(e *JudgeErrors) (features []string) {
	for _, p := range e.Patterns {
		features = append(features, fmt.Sprint(p.Direction, " ", p.Feature))
	}
	return features
}

func TestAPatternsFiguresAreClopperPearsonMoverAndHolm(t *testing.T) {
	d := newDraft("j").addJudged(label.No, 14, 20, "site=b").addJudged(label.No, 3, 20, "site=a")
	d.addJudged(label.Yes, 6, 20, "site=a").addJudged(label.Yes, 6, 20, "site=b")
	e := patternsIn(d.table())
	if got := featuresOf(e); !slices.Equal(got, []string{"false_pass has site=b"}) || e.Tried != 2 {
		t.Fatalf("of %d features, the patterns are %q", e.Tried, got)
	}
	closeTo(t, "the false fail rate's high end", e.FalseFailRate.High, distuv.Beta{Alpha: 13, Beta: 28}.Quantile(0.975), 1e-6)
	p := e.Patterns[0]
	closeTo(t, "with", p.With.Value, 0.7, 1e-12)
	closeTo(t, "without, low", p.Without.Low, 0.032071, 1e-6)
	closeTo(t, "without, high", p.Without.High, 0.378927, 1e-6)
	lowEnd := func(alpha float64) float64 {
		low := distuv.Beta{Alpha: 14, Beta: 7}.Quantile(alpha / 2)
		high := distuv.Beta{Alpha: 4, Beta: 17}.Quantile(1 - alpha/2)
		return 0.55 - math.Hypot(0.7-low, high-0.15)
	}
	closeTo(t, "difference, low", p.Difference.Low, lowEnd(0.05), 1e-6)
	closeTo(t, "the low end at the level of p", lowEnd(p.PHolm/2), 0, 1e-4)
	if p.WithCounts != (ErrorCounts{Runs: 20, Tasks: 20, Wrong: 14}) || p.WithoutCounts.Wrong != 3 {
		t.Errorf("the counts are %+v and %+v", p.WithCounts, p.WithoutCounts)
	}
}

func TestFeaturesThatCannotBeSignificantCostNoPower(t *testing.T) {
	// Alone, 13 of 20 against 3 of 20 has a p of 0.005.
	draw := func() *draft {
		return newDraft("j").addJudged(label.No, 13, 20, "site=b").addJudged(label.No, 3, 20, "site=a")
	}
	alone := patternsIn(draw().table())
	d := draw().addJudged(label.Yes, 1, 20, "site=a").addJudged(label.Yes, 1, 20, "site=b")
	for i := range 30 {
		for _, row := range []int{i, i + 5, i + 9} {
			d.set(fmt.Sprint("rare", i), row, "x")
		}
	}
	e := patternsIn(d.table())
	if len(e.Patterns) != 1 || e.Tried != 1 || e.Untestable != 31 {
		t.Fatalf("%d features were tried and %d were not, and the patterns are %q", e.Tried, e.Untestable, featuresOf(e))
	}
	closeTo(t, "p", e.Patterns[0].PHolm, alone.Patterns[0].PHolm, 0)

	// Three tasks are enough where errors are rare.
	d = newDraft("j").addJudged(label.No, 3, 3, "site=b").addJudged(label.No, 4, 400, "site=a")
	if got := featuresOf(patternsIn(d.table())); !slices.Equal(got, []string{"false_pass has site=b"}) {
		t.Errorf("the patterns are %q", got)
	}
}

func TestFalsePassesAndFalseFailsAreNeverPooled(t *testing.T) {
	// Pooled, the judge errs on 45% of site a and 5% of site b, only because a fails more.
	d := newDraft("j").addJudged(label.No, 90, 180, "site=a").addJudged(label.No, 10, 20, "site=b")
	d.addJudged(label.Yes, 0, 20, "site=a").addJudged(label.Yes, 0, 180, "site=b")
	if e := patternsIn(d.table()); len(e.Patterns) > 0 || e.Tried != 1 {
		t.Errorf("of %d features, the patterns are %q", e.Tried, featuresOf(e))
	}
	// Pooled, these two would cancel.
	d = newDraft("j").addJudged(label.No, 40, 50, "site=a").addJudged(label.No, 2, 50, "site=b")
	d.addJudged(label.Yes, 2, 50, "site=a").addJudged(label.Yes, 39, 50, "site=b")
	if got := featuresOf(patternsIn(d.table())); !slices.Equal(got, []string{"false_pass has site=a", "false_fail has site=b"}) {
		t.Errorf("the patterns are %q", got)
	}
}

func TestErrorsRespectTrialsWeightsAndMissingVerdicts(t *testing.T) {
	d := newDraft("j").addJudged(label.No, 60, 60, "site=a").addJudged(label.No, 0, 200, "site=b")
	for range 40 {
		row := d.add(0, table.Calibration, label.No, 0)
		d.trial(0, row, 2, 1)
		d.trial(0, row, 3, noScore)
		d.set("site", row, "a")
	}
	d.repeat(5, table.Calibration, label.No, noScore).repeat(5, table.Calibration, label.Unknown, 1)
	d.repeat(5, table.Test, label.No, 1)
	d.set(table.LabelStatus, d.add(0, table.Calibration, label.No, 1), string(label.Disputed))
	for row := range d.t.Len() {
		d.t.Probability = append(d.t.Probability, []float64{1, 0.5}[oneIf(row >= 260)])
	}
	e := patternsIn(d.table())
	last := e.FalsePasses[len(e.FalsePasses)-1]
	if len(e.FalsePasses) != 100 || e.Unanswered != 5 || e.TestTasks != 0 || last.Wrong != 1 || last.Trials != 2 || *last.Score != 1 {
		t.Errorf("%d false passes, the last %+v; %d unanswered, %d test tasks", len(e.FalsePasses), last, e.Unanswered, e.TestTasks)
	}
	closeTo(t, "the rate with it", e.Patterns[0].With.Value, (60+40*2*0.5)/(60+40*2), 1e-12)
}

func TestCopiesOfTheLabelTheVerdictOrAnIdAreNoPattern(t *testing.T) {
	d := newDraft("j").addJudged(label.No, 30, 100).addJudged(label.Yes, 20, 100)
	for row := range 200 {
		failed, wrong := row < 100, row < 30 || row >= 100 && row < 120
		passed := failed == wrong
		for name, value := range map[string]any{
			"truth": failed, "said": map[bool]string{true: "Accepted", false: "Rejected"}[passed], "x": wrong,
			"confidence": float64(oneIf(passed)) + float64(row)/1000, "judge_call": map[bool]string{true: "up", false: "down"}[passed],
			"sample_id": row, "name": fmt.Sprint("n", row), "gt_detail": wrong, "j_reason": wrong, "j_confidence": wrong || row%9 == 0, table.LabelOrigin: wrong,
		} {
			d.set(name, row, fmt.Sprint(value))
		}
		// This is as exact as a copy, but names something that a run can have.
		d.set("stop_reason", row, map[bool]string{true: "length", false: "stop"}[wrong])
	}
	e := patternsIn(d.table())
	want := []string{"false_pass has stop_reason=length", "false_fail has stop_reason=length"}
	if got := featuresOf(e); !slices.Equal(got, want) || e.Tried != 2 || len(e.Patterns[0].Overlapping) > 0 {
		t.Errorf("of %d features, the patterns are %q", e.Tried, got)
	}
	if w := e.Warnings.Only(finding.CopiesVerdict); len(w) != 1 || !strings.Contains(w[0].Message, "confidence, judge_call, said, x,") {
		t.Errorf("the warnings are %v", w)
	}
}

func TestAPatternThatAddsNothingIsFiledUnderTheStrongerOne(t *testing.T) {
	d := newDraft("j")
	for _, group := range []struct {
		wrong, of int
		columns   string
	}{
		{160, 200, "app=mail host=x lang=en"}, {8, 10, "app=mail host=y lang=en"}, {0, 10, "app=shop host=x lang=en"},
		{10, 200, "app=shop host=y lang=en"}, {10, 200, "app=wiki host=y lang=en"},
		// A second cause, which has nothing to do with the first.
		{48, 50, "app=mail host=x lang=fi"}, {25, 50, "app=shop host=y lang=fi"}, {25, 50, "app=wiki host=y lang=fi"},
	} {
		d.addJudged(label.No, group.wrong, group.of, strings.Fields(group.columns)...)
	}
	e := patternsIn(d.table())
	if got := featuresOf(e); !slices.Equal(got, []string{"false_pass has app=mail", "false_pass has lang=fi"}) {
		t.Fatalf("the patterns are %q", got)
	}
	if got := e.Patterns[0].Overlapping; !slices.Equal(got, []string{"has host=x"}) {
		t.Errorf("under the first are %q", got)
	}
}

func TestASlightOverlapWithACauseIsNoSecondPattern(t *testing.T) {
	// The rate is 60% at mail and 10% elsewhere, whatever the host. A study this large sees that
	// host x has more errors, since it has 55% of the one and 47.5% of the other.
	d := newDraft("j").addJudged(label.No, 3300, 5500, "app=mail", "host=x").addJudged(label.No, 2700, 4500, "app=mail", "host=y")
	d.addJudged(label.No, 380, 3800, "app=shop", "host=x").addJudged(label.No, 420, 4200, "app=shop", "host=y")
	e := patternsIn(d.table())
	if got := featuresOf(e); len(got) != 1 || !slices.Equal(e.Patterns[0].Overlapping, []string{"has host=x"}) {
		t.Errorf("the patterns are %q", got)
	}
}

func TestAQuantityGivesOnePatternAtARoundCut(t *testing.T) {
	d := newDraft("j")
	for i := range 1000 {
		d.addJudged(label.No, oneIf(i > 750 && i%10 > 0 || i%10 == 0), 1, fmt.Sprint("delay=", float64(i)/999.7))
	}
	d.addJudged(label.No, 1, 3, "delay=n/a").addJudged(label.No, 1, 3, "delay=NaN")
	e := patternsIn(d.table())
	if got := featuresOf(e); !slices.Equal(got, []string{"false_pass has delay of more than 0.75"}) || len(e.Patterns[0].Overlapping) > 0 {
		t.Errorf("the patterns are %q", got)
	}
}

func TestAQuantityIsReadAsASpreadsheetWritesIt(t *testing.T) {
	for format, cut := range map[string]string{"%d,%03d": "7,500", "%d,%03d5": "7.5", "$%d.%03d": "7.5", "%d,%03d5%%": "0.075"} {
		d := newDraft("j")
		for i := range 1000 {
			// Below 1,000 a count has no comma, and must not be taken for more than 1.
			text := fmt.Sprintf(format, i/100, i%100*10)
			if format == "%d,%03d" && i < 100 {
				text = fmt.Sprint(i * 10)
			}
			d.addJudged(label.No, oneIf(i > 750 && i%10 > 0 || i%10 == 0), 1, "cost="+text)
		}
		if got := featuresOf(patternsIn(d.table())); !slices.Equal(got, []string{"false_pass has cost of more than " + cut}) {
			t.Errorf("written as %s, the patterns are %q", format, got)
		}
	}
}

func TestErrorsOnTunedTasksAreListedWithNoRate(t *testing.T) {
	tab := newDraft("j").addJudged(label.No, 2, 10).repeat(4, table.Test, label.No, 1).table()
	j := tab.Judges[0]
	j.Fit = tab.FitOn(table.TaskSet{Split: table.Calibration})
	e := patternsIn(tab)
	if len(e.FalsePasses) != 2 || e.FalsePassRate != nil || e.TunedRuns != 10 || !e.Warnings.Has(finding.TunedOnThese) {
		t.Errorf("on the calibration tasks: %+v", e)
	}
	e = FindErrors(tab, j, table.Test, 0.95)
	if len(e.FalsePasses) != 4 || e.FalsePassRate.Value != 1 || e.TestTasks != 4 || e.Warnings.Has(finding.TunedOnThese) {
		t.Errorf("on the test tasks: %+v", e)
	}
}
