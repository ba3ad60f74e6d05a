package measure

import "github.com/overrule/overrule/internal/data/table"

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
