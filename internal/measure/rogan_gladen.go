package measure

import (
	"fmt"
	"math"
	"sort"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
)

// errorRates are what Rogan-Gladen takes from the labelled runs.
type errorRates struct{ fpr, tpr taskMean }

func (r *Runs) errorRates(j *table.Judge, confidence float64) errorRates {
	labelled := r.Keep(r.hasLabel)
	passed := func(truth label.Truth) taskMean {
		hasTruth := func(row int) bool { return r.Label(row) == truth }
		return r.mean(passesAmong(j, hasTruth), labelled.minPseudoWeight(truth), confidence)
	}
	return errorRates{fpr: passed(label.No), tpr: passed(label.Yes)}
}

func (e errorRates) defined() bool { return e.fpr.Estimate != nil && e.tpr.Estimate != nil }

// correct is Rogan-Gladen's estimate, or else why there is none.
func (e errorRates) correct(judged taskMean) (_ *Estimate, refusal string) {
	if !e.defined() {
		return nil, "the correction needs its verdicts " +
			"on both failed and successful labelled runs"
	}
	if combinationOf(e.tpr, e.fpr).at(1, -1).Low <= 0 {
		return nil, "the labelled runs do not show it to be better than chance, " +
			"so its pass rate says nothing of the true one"
	}
	return e.invert(judged)
}

// invert solves judged = θ·TPR + (1-θ)·FPR for θ. As in Fieller's method, the
// interval holds every θ at which the three rates' noise could explain the difference.
func (e errorRates) invert(judged taskMean) (_ *Estimate, refusal string) {
	sum := combinationOf(judged, e.tpr, e.fpr)
	excess := func(theta float64) Estimate { return sum.at(1, -theta, theta-1) }
	raw := (judged.Value - e.fpr.Value) / (e.tpr.Value - e.fpr.Value)
	value := clampShare(raw)
	// An interval that is cut off at the end would get tighter as the fit gets worse.
	if math.Abs(raw-value) > 1e-9 {
		return nil, fmt.Sprintf("the correction comes to %.4g%%, which is impossible, so it "+
			"seems to err differently on the unlabelled runs: label some of those", 100*raw)
	}
	const steps = 1 << 30
	search := func(end float64, explained func(Estimate) bool) float64 {
		at := func(step int) float64 { return end + (value-end)*float64(step)/steps }
		if explained(excess(end)) {
			return end
		}
		return at(sort.Search(steps, func(step int) bool { return explained(excess(at(step))) }))
	}
	return &Estimate{
		Value: value,
		Low:   search(0, func(e Estimate) bool { return e.Low <= 0 }),
		High:  search(1, func(e Estimate) bool { return e.High >= 0 }),
	}, ""
}
