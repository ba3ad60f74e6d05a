package measure

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/overrule/overrule/internal/measure/stats"
)

// contrast sets one rate against another over the same tasks, by MOVER.
type contrast struct {
	rates [2]stats.Rate
	// both has the rates' correlation. Its estimates are those of the last call to difference.
	both combination
}

// contrastOf is nil if either rate has no run. Each of the functions is as for [Runs.Rate].
func (r *Runs) contrastOf(of [2]func(row int) (hit, miss float64), minPseudo float64) *contrast {
	c := &contrast{}
	var means [2]taskMean
	for i := range of {
		rate := r.Rate(of[i])
		if !rate.Defined() {
			return nil
		}
		rate.MinPseudoLow, rate.MinPseudoHigh = minPseudo, minPseudo
		c.rates[i], means[i].errors = rate, r.taskErrors(of[i], rate)
	}
	c.both = combinationOf(means[:]...)
	// Only the correlation is needed of the tasks' errors, which are large.
	c.both.means = make([]taskMean, len(of))
	return c
}

// difference is the first rate minus the second.
func (c *contrast) difference(confidence float64) Estimate {
	for i, rate := range c.rates {
		c.both.means[i].Estimate = EstimateOf(rate, confidence)
	}
	return c.both.at(1, -1)
}

// mostDeviations is as far into the tails as the Beta quantiles are trusted: a p of 2e-9.
const mostDeviations = 6

// test finds the level at which the interval of the difference just reaches 0, so that p never
// contradicts that interval. z is that level in normal deviations. It goes on growing where p
// has reached its floor, and so still ranks. To save time, p is 1 wherever it is above 1 - confidence.
func (c *contrast) test(confidence float64) (p, z float64) {
	pOf := func(z float64) float64 { return 2 * distuv.UnitNormal.Survival(z) }
	if d := c.difference(confidence); d.holds(0) {
		return 1, 0
	}
	if d := c.difference(1 - pOf(mostDeviations)); !d.holds(0) {
		margin := math.Abs(d.Value) - min(math.Abs(d.Low), math.Abs(d.High))
		return pOf(mostDeviations), mostDeviations * math.Abs(d.Value) / margin
	}
	low, high := 0.0, float64(mostDeviations)
	for high-low > 1e-4 {
		middle := (low + high) / 2
		if d := c.difference(1 - pOf(middle)); d.holds(0) {
			high = middle
		} else {
			low = middle
		}
	}
	return pOf(low), low
}

// extremes are the contrasts to expect if as many of the hits as can fell on the first side, and on
// the second. They depend on how many hits there are, and not on where those fell. weightSquares
// is for each side as in [stats.Rate.Expected].
func (c *contrast) extremes(weightSquares [2]float64) (both [2]*contrast) {
	hits := c.rates[0].Hits() + c.rates[1].Hits()
	for full, rate := range c.rates {
		var chances [2]float64
		chances[full] = clampShare(hits / rate.Total())
		chances[1-full] = clampShare((hits - rate.Total()) / c.rates[1-full].Total())
		both[full] = &contrast{both: combinationOf(taskMean{}, taskMean{})}
		for i, rate := range c.rates {
			both[full].rates[i] = rate.Expected(chances[i], weightSquares[i])
		}
	}
	return both
}
