package stats

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// In each design a task's own rate is drawn from a Beta, which gives its runs that correlation.
func TestIntervalCoversClusteredAndWeightedRates(t *testing.T) {
	const draws = 500
	shapes := map[string]func(*rand.Rand) (runs int, weight float64){
		"3 runs":  func(*rand.Rand) (int, float64) { return 3, 1 },
		"9 runs":  func(*rand.Rand) (int, float64) { return 9, 1 },
		"skewed":  func(r *rand.Rand) (int, float64) { return 1 + int(3*r.ExpFloat64()), 1 },
		"10 to 1": func(r *rand.Rand) (int, float64) { return 2, float64(1 + 9*r.IntN(2)) },
	}
	for name, shape := range shapes {
		for _, d := range []struct {
			tasks             int
			rate, correlation float64
		}{{10, 0.2, 0.9}, {30, 0.02, 0.5}, {60, 0.05, 0.9}, {60, 0.5, 0.05}, {200, 0.1, 0.5}} {
			random := rand.New(rand.NewPCG(1, 2))
			size := 1/d.correlation - 1
			taskRate := distuv.Beta{Alpha: d.rate * size, Beta: (1 - d.rate) * size, Src: random}
			covered, width := 0, 0.0
			for range draws {
				var r Rate
				for range d.tasks {
					runs, weight := shape(random)
					hits := distuv.Binomial{N: float64(runs), P: taskRate.Rand(), Src: random}.Rand()
					r.Add(weight*hits, weight*(float64(runs)-hits))
				}
				low, high := r.Interval(0.95)
				if low <= d.rate && d.rate <= high {
					covered++
				}
				width += (high - low) / draws
			}
			// 93% is two standard errors of the simulation below the nominal level.
			design := fmt.Sprintf("%s, %+v", name, d)
			if coverage := float64(covered) / draws; coverage < 0.93 {
				t.Errorf("%s: coverage %.3f", design, coverage)
			}
			if d.tasks == 200 && width > 0.11 {
				t.Errorf("%s: covers by being %.3f wide", design, width)
			}
		}
	}
}
