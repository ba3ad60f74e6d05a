// Package measure turns a table into findings. Its functions are pure: they
// read no file and no database, and never change the table.
package measure

import (
	"sync"

	"github.com/overrule/overrule/internal/measure/stats"
)

// Estimate is a figure with its interval. A nil *Estimate is a figure with no denominator.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// EstimateOf gives a rate its interval. It is nil for a rate with no data.
func EstimateOf(rate stats.Rate, confidence float64) *Estimate {
	if !rate.Defined() {
		return nil
	}
	low, high := rate.Interval(confidence)
	return &Estimate{Value: rate.Value(), Low: low, High: high}
}

// Range is what a rate could be, had every missing verdict gone one way or the
// other. It holds no sampling error.
type Range struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// estimator remembers its answers: grouped by task, a table asks for the same
// few small rates over and over, and a Beta quantile is dear.
type estimator struct{ known sync.Map }

type estimateKey struct {
	rate       stats.Rate
	confidence float64
}

func (e *estimator) of(rate stats.Rate, confidence float64) *Estimate {
	key := estimateKey{rate, confidence}
	estimate, known := e.known.Load(key)
	if !known {
		estimate = EstimateOf(rate, confidence)
		e.known.Store(key, estimate)
	}
	return estimate.(*Estimate)
}

func valueOr(e *Estimate, undefined float64) float64 {
	if e == nil {
		return undefined
	}
	return e.Value
}
