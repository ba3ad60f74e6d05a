package measure

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// combination is a linear combination of rates. Its interval is built from theirs by the
// method of variance estimates recovery (MOVER), which keeps their skew near 0 and 1.
type combination struct {
	means []taskMean
	// correlation has an entry for each earlier mean.
	correlation [][]float64
}

func combinationOf(means ...taskMean) combination {
	c := combination{means: means, correlation: make([][]float64, len(means))}
	for i, a := range means {
		c.correlation[i] = make([]float64, i)
		for k, b := range means[:i] {
			if scale := floats.Norm(a.errors, 2) * floats.Norm(b.errors, 2); scale > 1e-18 {
				c.correlation[i][k] = floats.Dot(a.errors, b.errors) / scale
			}
		}
	}
	return c
}

// at gives the sum with these factors. A correlation counts only where it
// widens the interval, since one that few tasks show cannot be relied on.
func (c combination) at(factors ...float64) Estimate {
	var value, below, above float64
	down, up := make([]float64, len(factors)), make([]float64, len(factors))
	for i, m := range c.means {
		value += factors[i] * m.Value
		down[i] = max(factors[i]*(m.Value-m.Low), factors[i]*(m.Value-m.High))
		up[i] = max(factors[i]*(m.High-m.Value), factors[i]*(m.Low-m.Value))
		below += down[i] * down[i]
		above += up[i] * up[i]
		for k, correlation := range c.correlation[i] {
			if correlation*factors[i]*factors[k] > 0 {
				below += 2 * math.Abs(correlation) * down[i] * down[k]
				above += 2 * math.Abs(correlation) * up[i] * up[k]
			}
		}
	}
	return Estimate{Value: value, Low: value - math.Sqrt(below), High: value + math.Sqrt(above)}
}

func clampShare(x float64) float64 { return min(max(x, 0), 1) }
