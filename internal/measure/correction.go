package measure

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
)

// taskMean is a rate with each task's part in its sampling error. Two rates
// over the same Runs are correlated as far as those parts are.
type taskMean struct {
	*Estimate
	errors []float64
}

// mean takes the same argument as Rate. Its Estimate is nil if no run counts.
func (r *Runs) mean(of func(row int) (hit, miss float64), minPad, confidence float64) taskMean {
	rate := r.Rate(of)
	rate.MinPadLow, rate.MinPadHigh = minPad, minPad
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

// linear is a sum of rates with factors. It recovers an interval from theirs
// (the MOVER method), and so keeps their skew near 0 and 1.
type linear struct {
	means []taskMean
	// correlation has an entry for each earlier mean.
	correlation [][]float64
}

func linearOf(means ...taskMean) linear {
	l := linear{means: means, correlation: make([][]float64, len(means))}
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
func (l linear) at(factors ...float64) Estimate {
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

// ppi is λ·mean(judge, unlabelled) + mean(label - λ·judge). The second mean goes
// through the one interval: the usual normal one is too narrow when few labelled
// runs failed, or when the judge erred on few.
func (r *Runs) ppi(j *table.Judge, unlabelled taskMean, confidence float64, warnings *finding.List) (_ *Estimate, _ *float64, refusal string) {
	labelled := r.passShare(j, r.hasLabel, confidence)
	if labelled.Estimate == nil {
		return nil, nil, "it has no verdict on a labelled run"
	}
	// label - λ·judge lies in [-λ, 1], which is mapped onto [0, 1].
	rectifier := func(lambda float64) taskMean {
		return r.mean(func(row int) (float64, float64) {
			passed, failed := passesAmong(j, r.hasLabel)(row)
			if passed+failed == 0 {
				return 0, 0
			}
			succeeded, _ := either(r.Label(row) == label.Yes)
			return (succeeded + lambda*failed) / (1 + lambda), (1 - succeeded + lambda*passed) / (1 + lambda)
		}, 0, confidence)
	}
	// The estimate is mean(label) - λ·gap, and λ makes its variance over tasks least.
	gap, lambda := floats.SubTo(make([]float64, len(labelled.errors)), labelled.errors, unlabelled.errors), 0.0
	if variance := floats.Dot(gap, gap); variance > 1e-18 {
		lambda = clampShare(floats.Dot(rectifier(0).errors, gap) / variance)
	}
	if shift := linearOf(labelled, unlabelled).at(1, -1); shift.Low > 0 || shift.High < 0 {
		warnings.Addf("labels_not_random", "%s passed %.3g%% of the labelled runs and %.3g%% of the others: the labelled runs do not look like a random sample, so use --method rogan-gladen",
			j.Name, 100*labelled.Value, 100*unlabelled.Value)
	}
	e := linearOf(unlabelled, rectifier(lambda)).at(lambda, 1+lambda)
	return &Estimate{Value: clampShare(e.Value - lambda), Low: clampShare(e.Low - lambda), High: clampShare(e.High - lambda)}, &lambda, ""
}

// errorRates are what Rogan-Gladen takes from the labelled runs.
type errorRates struct{ fpr, tpr taskMean }

func (r *Runs) errorRates(j *table.Judge, confidence float64) errorRates {
	labelled := r.Keep(r.hasLabel)
	passed := func(truth label.Truth) taskMean {
		return r.mean(passesAmong(j, func(row int) bool { return r.Label(row) == truth }), labelled.MinPad(truth), confidence)
	}
	return errorRates{fpr: passed(label.No), tpr: passed(label.Yes)}
}

func (e errorRates) defined() bool { return e.fpr.Estimate != nil && e.tpr.Estimate != nil }

// correct is Rogan-Gladen's estimate, or else why there is none.
func (e errorRates) correct(judged taskMean, name string, warnings *finding.List) (_ *Estimate, refusal string) {
	if !e.defined() {
		return nil, "the correction needs its verdicts on both failed and successful labelled runs"
	}
	if linearOf(e.tpr, e.fpr).at(1, -1).Low <= 0 {
		return nil, "the labelled runs do not show it to be better than chance, so its pass rate says nothing of the true one"
	}
	return e.invert(judged, name, warnings)
}

// invert solves judged = θ·TPR + (1-θ)·FPR for θ. As in Fieller's method, the
// interval holds every θ at which the three rates' noise could explain the difference.
func (e errorRates) invert(judged taskMean, name string, warnings *finding.List) (_ *Estimate, refusal string) {
	sum := linearOf(judged, e.tpr, e.fpr)
	excess := func(theta float64) Estimate { return sum.at(1, -theta, theta-1) }
	if excess(0).High < 0 || excess(1).Low > 0 {
		return nil, "no true pass rate explains its verdicts on the unlabelled runs, so its FPR and TPR do not carry over to them: label some of those runs"
	}
	raw := (judged.Value - e.fpr.Value) / (e.tpr.Value - e.fpr.Value)
	value := clampShare(raw)
	if math.Abs(raw-value) > 1e-9 {
		warnings.Addf("estimate_clipped", "corrected for the errors of %s, the pass rate comes to %.3g%% and is taken as %.0f%%: go by the interval", name, 100*raw, 100*value)
	}
	const steps = 1 << 30
	reach := func(end float64, explained func(Estimate) bool) float64 {
		at := func(step int) float64 { return end + (value-end)*float64(step)/steps }
		if explained(excess(end)) {
			return end
		}
		return at(sort.Search(steps, func(step int) bool { return explained(excess(at(step))) }))
	}
	return &Estimate{
		Value: value,
		Low:   reach(0, func(e Estimate) bool { return e.Low <= 0 }),
		High:  reach(1, func(e Estimate) bool { return e.High >= 0 }),
	}, ""
}
