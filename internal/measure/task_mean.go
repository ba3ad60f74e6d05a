package measure

import (
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure/stats"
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
	m.errors = r.taskErrors(of, rate)
	return m
}

// taskErrors is each task's part in the sampling error of the rate that of gave.
func (r *Runs) taskErrors(of func(row int) (hit, miss float64), rate stats.Rate) []float64 {
	value, total := rate.Value(), rate.Total()
	errors := make([]float64, 0, len(r.ends))
	for task := range r.Tasks() {
		var residual float64
		for _, row := range task {
			hit, miss := of(int(row))
			residual += r.Weight(int(row)) * (hit - value*(hit+miss))
		}
		errors = append(errors, residual/total)
	}
	return errors
}

// passShare is the share that a judge passed of those runs that it was asked about.
func (r *Runs) passShare(j *table.Judge, among rowTest, confidence float64) taskMean {
	return r.mean(passesAmong(j, among), 0, confidence)
}

// passesAmong sets "the judge passed it" against "it did not". A judge times out on some kinds
// of run, so to leave out the verdicts that it failed to give would bias a correction.
func passesAmong(j *table.Judge, among rowTest) func(row int) (float64, float64) {
	return func(row int) (float64, float64) {
		if !among(row) {
			return 0, 0
		}
		passes, _ := j.Votes(row)
		return shares(passes, timesAsked(j, row))
	}
}

// timesAsked counts a judge's trials on a run, with or without a verdict.
// A trial that the user set aside says nothing of the run.
func timesAsked(j *table.Judge, row int) (trials int) {
	for i, to := j.Verdicts(row); i < to; i++ {
		trials += oneIf(wasAsked(j, i))
	}
	return trials
}

// wasAsked reports whether verdict i is one of those trials.
func wasAsked(j *table.Judge, i int) bool {
	return j.Outcome[i] != verdict.Missing ||
		j.CauseOf(i) != verdict.NotJudged && j.CauseOf(i) != verdict.Invalidated
}

func askedBy(j *table.Judge) rowTest {
	return func(row int) bool { return timesAsked(j, row) > 0 }
}
