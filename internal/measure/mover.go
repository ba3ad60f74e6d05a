package measure

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/overrule/overrule/internal/data/table"
)

// taskMean is a rate with each task's part in its sampling error. Two rates
// over the same Runs are correlated as far as those parts are.
type taskMean struct {
	*Estimate
	errors []float64
}

// mean takes the same argument as Rate. Its Estimate is nil if no run counts.
func (r *Runs) mean(of func(row int) (hit, miss float64), minPseudo, confidence float64) taskMean {
	rate := r.Rate(of)
	rate.MinPseudoLow, rate.MinPseudoHigh = minPseudo, minPseudo
	m := taskMean{Estimate: EstimateOf(rate, confidence)}
	if m.Estimate == nil {
		return m
	}
	for task := range r.Tasks() {
		var residual float64
		for _, row := range task {
			hit, miss := of(int(row))
			residual += r.Weight(int(row)) * (hit - m.Value*(hit+miss))
		}
		m.errors = append(m.errors, residual/rate.Total())
	}
	return m
}

// passShare is the share that a judge passed of some of the runs.
func (r *Runs) passShare(j *table.Judge, among func(row int) bool, confidence float64) taskMean {
	return r.mean(passesAmong(j, among), 0, confidence)
}

func passesAmong(j *table.Judge, among func(row int) bool) func(row int) (float64, float64) {
	return func(row int) (float64, float64) {
		if !among(row) {
			return 0, 0
		}
		return shares(j.Votes(row))
	}
}

// combination is a sum of rates with factors. It recovers an interval from theirs
// (the MOVER method), and so keeps their skew near 0 and 1.
type combination struct {
	means []taskMean
	// correlation has an entry for each earlier mean.
	correlation [][]float64
}

func combinationOf(means ...taskMean) combination {
	l := combination{means: means, correlation: make([][]float64, len(means))}
	for i, a := range means {
		l.correlation[i] = make([]float64, i)
		for k, b := range means[:i] {
			if scale := floats.Norm(a.errors, 2) * floats.Norm(b.errors, 2); scale > 1e-18 {
				l.correlation[i][k] = floats.Dot(a.errors, b.errors) / scale
			}
		}
	}
	return l
}

// at gives the sum with these factors. A correlation counts only where it
// widens the interval, since one that few tasks show cannot be relied on.
func (l combination) at(factors ...float64) Estimate {
	var value, below, above float64
	down, up := make([]float64, len(factors)), make([]float64, len(factors))
	for i, m := range l.means {
		value += factors[i] * m.Value
		down[i] = max(factors[i]*(m.Value-m.Low), factors[i]*(m.Value-m.High))
		up[i] = max(factors[i]*(m.High-m.Value), factors[i]*(m.Low-m.Value))
		below, above = below+down[i]*down[i], above+up[i]*up[i]
		for k, correlation := range l.correlation[i] {
			if correlation*factors[i]*factors[k] > 0 {
				below += 2 * math.Abs(correlation) * down[i] * down[k]
				above += 2 * math.Abs(correlation) * up[i] * up[k]
			}
		}
	}
	return Estimate{Value: value, Low: value - math.Sqrt(below), High: value + math.Sqrt(above)}
}

func clampShare(x float64) float64 { return min(max(x, 0), 1) }
