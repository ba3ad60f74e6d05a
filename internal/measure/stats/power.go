package stats

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"
)

// errorCorrelation is how alike two prompts of one judge are taken to err. Each errs where its
// own normal variable is low, and this is the correlation of the two.
const errorCorrelation = 0.8

// ChanceToShowFall is the chance that, on so many independent tasks, the interval of the paired
// difference lies below 0 when an error rate really goes from one share to another.
func ChanceToShowFall(tasks int, from, to, confidence float64) (chance float64) {
	both := bothErr(from, to)
	mended, broken := max(from-both, 0), max(to-both, 0)
	if mended == 0 || tasks == 0 {
		return 0
	}
	const negligible = 1e-7
	for worse := range tasks {
		weight := binomialProbability(tasks, worse, broken)
		if weight < negligible {
			continue
		}
		rest := tasks - worse
		least := sort.Search(rest+1, func(better int) bool {
			// This is the rate of (d+1)/2, as in any comparison of two judges.
			var r Rate
			r.add(1, 0, float64(worse))
			r.add(0, 1, float64(better))
			r.add(0.5, 0.5, float64(rest-better))
			return r.UpperAtMost(0.5, (1+confidence)/2)
		})
		others := distuv.Binomial{N: float64(rest), P: min(mended/(1-broken), 1)}
		chance += weight * others.Survival(float64(least-1))
	}
	return chance
}

func binomialProbability(trials, hits int, p float64) float64 {
	if p == 0 {
		return math.Pow(0, float64(hits))
	}
	return distuv.Binomial{N: float64(trials), P: p}.Prob(float64(hits))
}

// bothErr is the share of tasks on which two judges with those error rates both err.
func bothErr(a, b float64) float64 {
	if min(a, b) == 0 || max(a, b) == 1 {
		return min(a, b)
	}
	normal := distuv.UnitNormal
	limit, spread := normal.Quantile(b), math.Sqrt(1-errorCorrelation*errorCorrelation)
	return quad.Fixed(func(u float64) float64 {
		return normal.CDF((limit - errorCorrelation*normal.Quantile(u)) / spread)
	}, 0, a, 200, nil, 0)
}

// DetectableFall is the highest rate to which a fall from another is shown with that chance.
// It is false if not even a fall to 0 is.
func DetectableFall(tasks int, from, chance, confidence float64) (to float64, found bool) {
	const steps = 1000
	tooHigh := sort.Search(int(from*steps)+1, func(step int) bool {
		return ChanceToShowFall(tasks, from, float64(step)/steps, confidence) < chance
	})
	return float64(tooHigh-1) / steps, tooHigh > 0
}
