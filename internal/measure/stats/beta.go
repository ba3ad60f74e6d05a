package stats

import (
	"gonum.org/v1/gonum/stat/distuv"
)

// beta is a Beta distribution, or all of the mass at 0 or at 1.
type beta struct{ mean, size float64 }

// edge is how near to 0 or 1 a mean counts as being there: nearer, rounding
// gives parameters that gonum panics on.
const edge = 1e-12

func (b beta) quantile(p float64) float64 {
	switch {
	case b.mean <= edge:
		return 0
	case b.mean >= 1-edge:
		return 1
	}
	return b.distribution().Quantile(p)
}

func (b beta) cdf(x float64) float64 {
	switch {
	case b.mean <= edge:
		return 1
	case b.mean >= 1-edge:
		return 0
	}
	return b.distribution().CDF(x)
}

func (b beta) distribution() distuv.Beta {
	return distuv.Beta{Alpha: b.mean * b.size, Beta: (1 - b.mean) * b.size}
}
