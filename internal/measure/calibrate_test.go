package measure

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
)

func calibrated(t *testing.T, d *draft, maxFPR float64) *Calibration {
	t.Helper()
	runs := d.table()
	c, err := Calibrate(runs, runs.Judges[0], maxFPR, 0.95)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestCalibrateNeedsEnoughFailedTasks(t *testing.T) {
	for _, c := range []struct {
		target float64
		needed int
	}{{0.05, 59}, {0.01, 299}} {
		with := func(failed int) *Calibration {
			return calibrated(t, newDraft("rm").repeat(failed, table.Calibration, label.No, 0.2).repeat(9, table.Calibration, label.Yes, 0.8), c.target)
		}
		if short := with(c.needed - 1); short.Threshold != nil || *short.Ceiling.TasksNeeded != c.needed {
			t.Errorf("one task short of %d: %+v", c.needed, short.Ceiling)
		}
		if enough := with(c.needed); enough.Threshold == nil || *enough.Threshold != 0.8 {
			t.Errorf("with %d tasks: %+v", c.needed, enough.Ceiling)
		}
	}
	clustered := newDraft("rm").repeat(9, table.Calibration, label.Yes, 0.8)
	for run := range 300 {
		clustered.add(1+run%30, table.Calibration, label.No, 0.2)
	}
	if c := calibrated(t, clustered, 0.05); c.Threshold != nil || c.Ceiling.EffectiveTasks != 30 {
		t.Errorf("300 failed runs of 30 tasks passed for enough: %+v", c.Ceiling)
	}
}

// The umbrella rule allows the most false passes k with P(Binomial(n, target) <= k) <= 5%.
func TestCalibrateIsTheUmbrellaRuleOnIndependentRuns(t *testing.T) {
	for _, n := range []int{59, 100, 200, 1000} {
		allowed := 0
		for (distuv.Binomial{N: float64(n), P: 0.05}).CDF(float64(allowed+1)) <= 0.05 {
			allowed++
		}
		d := newDraft("rm")
		for i := range n {
			d.add(0, table.Calibration, label.No, float64(i))
			d.add(0, table.Calibration, label.Yes, float64(i)+0.5)
			d.add(0, table.Test, label.No, float64(n)) // the test tasks have no say
		}
		c := calibrated(t, d, 0.05)
		if want := float64(n-allowed) - 0.5; *c.Threshold != want || c.Calibration.FP != allowed || c.Test.FP != n {
			t.Errorf("of %d: threshold %v with %d false passes, want %v with %d", n, *c.Threshold, c.Calibration.FP, want, allowed)
		}
	}
}

func TestCalibrateTakesTiedScoresTogether(t *testing.T) {
	d := newDraft("rm").repeat(80, table.Calibration, label.Yes, 1).repeat(30, table.Calibration, label.No, 1).repeat(70, table.Calibration, label.No, 0)
	c := calibrated(t, d, 0.05)
	if c.Threshold != nil || *c.TopScore != 1 || *c.Ceiling.FPR != 0.3 || c.Ceiling.TasksNeeded != nil {
		t.Errorf("got %+v", c)
	}
}

func TestCalibrateCountsNoMissingScoreAndEverySetAsideRun(t *testing.T) {
	base := func(failed int) *draft {
		return newDraft("rm").repeat(failed, table.Calibration, label.No, 0.2).repeat(9, table.Calibration, label.Yes, 0.8)
	}
	if c := calibrated(t, base(58).repeat(50, table.Calibration, label.No, noScore), 0.05); c.Threshold != nil {
		t.Error("missing scores were taken for fails")
	}
	d := base(59)
	d.set(table.LabelStatus, d.add(0, table.Calibration, label.No, 0.9), string(label.Disputed))
	if c := calibrated(t, d, 0.05); c.Threshold != nil || !c.Warnings.Has(finding.SetAsideInBound) {
		t.Error("disputing a false pass won a guarantee")
	}
}

func TestCalibrateCountsARunOnceHoweverManyTrials(t *testing.T) {
	d := newDraft("rm").repeat(9, table.Calibration, label.Yes, 0.8)
	for range 30 {
		row := d.add(0, table.Calibration, label.No, 0.1)
		d.trial(0, row, 2, 0.2)
		d.trial(0, row, 3, 0.3)
	}
	if c := calibrated(t, d, 0.05); c.Threshold != nil {
		t.Error("90 trials of 30 runs passed for 90 runs")
	}
}

func TestCalibrateRefusesVerdictsWithoutScores(t *testing.T) {
	runs := newDraft("words").repeat(3, table.Test, label.No, noScore).table()
	if _, err := Calibrate(runs, runs.Judges[0], 0.05, 0.95); !bad.Is(err) {
		t.Errorf("got %v", err)
	}
}

func TestAUCIsTheShareOfPairsInOrder(t *testing.T) {
	random, d := rand.New(rand.NewPCG(1, 1)), newDraft("rm")
	var failed, successful []float64
	for range 60 {
		failed, successful = append(failed, float64(random.IntN(10))), append(successful, float64(3+random.IntN(10)))
		d.add(0, table.Test, label.No, failed[len(failed)-1])
		d.add(0, table.Test, label.Yes, successful[len(successful)-1])
	}
	var inOrder float64
	for _, low := range failed {
		for _, high := range successful {
			inOrder += 0.5 + min(max(high-low, -0.5), 0.5)
		}
	}
	c := calibrated(t, d, 0.05)
	closeTo(t, "AUC", *c.AUC, inOrder/3600, 1e-12)
	if last := c.ROC[len(c.ROC)-1]; last.FPR != 1 || last.TPR != 1 {
		t.Errorf("the curve ends at %+v", last)
	}
}

// Failed runs score as standard normals, so the true FPR of any threshold is known.
func TestThresholdKeepsItsGuaranteeOnClusteredTasks(t *testing.T) {
	const draws, target = 500, 0.05
	for _, design := range []struct {
		tasks, mostRuns int
		correlation     float64
	}{{100, 1, 0}, {120, 5, 0.3}, {120, 5, 0.9}, {300, 3, 0.6}} {
		random, broken, refused := rand.New(rand.NewPCG(8, uint64(design.tasks))), 0, 0
		for range draws {
			d := newDraft("rm")
			for task := range design.tasks {
				noise := taskNoise(random, design.correlation)
				for range 1 + random.IntN(design.mostRuns) {
					d.add(1+task, table.Calibration, label.No, 10+noise())
				}
				d.add(1+task, table.Calibration, label.Yes, 12+noise())
			}
			if c := calibrated(t, d, target); c.Threshold == nil {
				refused++
			} else if distuv.UnitNormal.Survival(*c.Threshold-10) > target {
				broken++
			}
		}
		t.Logf("%+v: over the target in %d of %d draws, refused in %d", design, broken, draws, refused)
		if broken > draws*5/100 || refused > draws/10 {
			t.Errorf("%+v: over the target in %d of %d draws, refused in %d", design, broken, draws, refused)
		}
	}
}
