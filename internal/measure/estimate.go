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

// estimateCache saves Beta quantiles, which are slow to compute. A table that is grouped
// by task asks for the same few small rates many times.
type estimateCache struct{ known sync.Map }

type estimateKey struct {
	rate       stats.Rate
	confidence float64
}

func (e *estimateCache) of(rate stats.Rate, confidence float64) *Estimate {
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
