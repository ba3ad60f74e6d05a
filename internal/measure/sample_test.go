package measure

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
)

// drawn is a sample as a study would load it.
func drawn(t *testing.T, population *table.Table, design SampleDesign) *table.Table {
	t.Helper()
	s, err := DrawSample(population, design)
	if err != nil {
		t.Fatal(err)
	}
	var rows []int32
	var probabilities []float64
	strata := &table.Column{}
	for i, m := range s.Members {
		rows, probabilities = append(rows, int32(m.Row)), append(probabilities, m.Probability)
		strata.Set(i, m.Stratum)
	}
	sample := population.Take(rows)
	sample.Probability, sample.Columns[table.Stratum] = probabilities, strata
	return sample
}

func TestLabelBalancedSamplesCoverThePopulation(t *testing.T) {
	const draws = 200
	random := rand.New(rand.NewPCG(13, 14))
	d := newDraft("judge")
	for task := range 500 {
		outcome, erring, suite := taskNoise(random, 0.5), taskNoise(random, 0.7), "large"
		if task%8 == 0 {
			suite = "small"
		}
		for range 4 {
			succeeded, passRate := happens(outcome(), 0.12) == 1, 0.03
			if succeeded {
				passRate = 0.85
			}
			d.set("suite", d.add(task+1, "", label.TruthOf(succeeded), happens(erring(), passRate)), suite)
		}
	}
	population := d.table()
	figures := func(tb *table.Table) map[string]*Estimate {
		s := RunsOf(tb).Slice(tb.Judges[0], 0.95)
		return map[string]*Estimate{"FPR": s.FPR, "TPR": s.TPR, "precision": s.Precision}
	}
	truth := figures(population)
	for _, by := range [][]string{{table.GroundTruth}, {"suite", table.GroundTruth}} {
		coverage, meanFPR := map[string]float64{}, 0.0
		for seed := range uint64(draws) {
			got := figures(drawn(t, population, SampleDesign{Size: 80, By: by, Seed: seed}))
			meanFPR += got["FPR"].Value / draws
			for name, e := range got {
				coverage[name] += float64(oneIf(e.Low <= truth[name].Value && truth[name].Value <= e.High)) / draws
			}
		}
		closeTo(t, "the mean FPR of the samples", meanFPR, truth["FPR"].Value, 0.008)
		for name, share := range coverage {
			if share < 0.94 {
				t.Errorf("balanced over %v, %s is covered %.1f%% of the time", by, name, 100*share)
			}
		}
	}
}

func TestADrawIsBalancedAndIgnoresRowOrder(t *testing.T) {
	tb := tableOf(failed(90, "F"), successful(10, "P"), line{times: 5, says: "P"})
	design := SampleDesign{Size: 24, By: []string{table.GroundTruth}, Seed: 3}
	s, err := DrawSample(tb, design)
	if err != nil {
		t.Fatal(err)
	}
	if want := []Stratum{{"gt_success=false", 90, 14, 14.0 / 90}, {"gt_success=true", 10, 10, 1}}; !slices.Equal(s.Strata, want) || !s.Warnings.Has(finding.UnlabelledLeftOut) {
		t.Errorf("%v, %v", s.Strata, s.Warnings)
	}
	var backwards []int32
	for row := range tb.Len() {
		backwards = append(backwards, int32(tb.Len()-1-row))
	}
	ids := func(sample *table.Table) (ids []string) {
		for row := range sample.Len() {
			ids = append(ids, sample.ID.At(row))
		}
		return ids
	}
	first := ids(drawn(t, tb, design))
	if again := ids(drawn(t, tb.Take(backwards), design)); !slices.Equal(first, again) {
		t.Errorf("%v, and in reverse order %v", first, again)
	}
	design.Seed++
	if slices.Equal(first, ids(drawn(t, tb, design))) {
		t.Error("another seed drew the same runs")
	}
	if _, err := DrawSample(tb, SampleDesign{Size: 1, By: design.By}); !bad.Is(err) {
		t.Errorf("a draw that gives a stratum no chance: %v", err)
	}
}

func TestADrawFromASampleMultipliesTheChances(t *testing.T) {
	inner := drawn(t, drawn(t, tableOf(failed(100, "F")), SampleDesign{Size: 20}), SampleDesign{Size: 5})
	closeTo(t, "probability", inner.Probability[0], 0.05, 1e-15)
}
