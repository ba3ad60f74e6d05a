package measure

import (
	"slices"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure/stats"
)

// Contender is a judge's own figures in a comparison, over all the runs that it answered.
type Contender struct {
	Name   string `json:"name"`
	Family string `json:"family,omitzero"`
	// Runs counts the labelled runs, and Answered those of them with a returned verdict.
	Runs     int       `json:"runs"`
	Answered int       `json:"answered"`
	FPR      *Estimate `json:"fpr"`
	TPR      *Estimate `json:"tpr"`
	Accuracy *Estimate `json:"accuracy"`
	// BlindSpots is empty outside a hard set.
	BlindSpots
	// SelfAgreement is how often two trials on one run agree; nil with no repeats.
	SelfAgreement *Estimate `json:"self_agreement"`

	CostUSD *float64 `json:"cost_usd"`
	// These are for one verdict, over the verdicts for which they are known.
	MeanCostUSD     *float64 `json:"mean_cost_usd"`
	MeanInputTokens *float64 `json:"mean_input_tokens"`
	MedianLatencyMS *float64 `json:"median_latency_ms"`

	judge *table.Judge
	// marks has an entry for each of the runs, in their order by task.
	marks []mark
}

// mark is how a judge did on a run, small enough that all pairs of judges can be walked quickly.
type mark uint8

const (
	markRight   mark = 0
	markWrong   mark = 1
	markMixed   mark = 2 // its trials disagree
	markNoValue mark = 4 // there is no label or no verdict
)

func (r *Runs) contender(j *table.Judge, family string, confidence float64) *Contender {
	own := r.Unseen(j)
	s := own.Slice(j, confidence)
	c := &Contender{
		Name: j.Name.String(), Family: family, Runs: s.Runs, Answered: s.Failed.Answered + s.Successful.Answered,
		FPR: s.FPR, TPR: s.TPR, Accuracy: s.Accuracy, SelfAgreement: own.selfAgreement(j, confidence),
		CostUSD: s.CostUSD, MeanCostUSD: mean(own.known(j, &j.Cost)),
		MeanInputTokens: mean(own.known(j, &j.InputTokens)), MedianLatencyMS: median(own.known(j, &j.LatencyMS)),
		judge: j, marks: make([]mark, r.Len()),
	}
	for i, row := range r.rows {
		switch right, wrong := r.rightAndWrong(j, int(row)); {
		case right+wrong == 0:
			c.marks[i] = markNoValue
		case right == 0:
			c.marks[i] = markWrong
		case wrong > 0:
			c.marks[i] = markMixed
		}
	}
	return c
}

// rightAndWrong splits a run by the share of its verdicts that match its label.
// Both are 0 when the judge is not measured on it.
func (f *frame) rightAndWrong(j *table.Judge, row int) (right, wrong float64) {
	if f.labels[row] == label.Unknown || j.Fit.Saw(row) {
		return 0, 0
	}
	passed, failed := shares(j.Votes(row))
	if f.labels[row] == label.Yes {
		return passed, failed
	}
	return failed, passed
}

func (r *Runs) selfAgreement(j *table.Judge, confidence float64) *Estimate {
	if j.Trial == nil {
		return nil
	}
	return EstimateOf(r.Rate(func(row int) (float64, float64) {
		passes, returned := j.Votes(row)
		pairs := returned * (returned - 1) / 2
		return shares(pairs-passes*(returned-passes), pairs)
	}), confidence)
}

// known lists the entries that a column of a judge has for these runs.
func (r *Runs) known(j *table.Judge, column *table.Numbers) (values []float64) {
	if !column.Any() {
		return nil
	}
	for _, row := range r.rows {
		for i, to := j.Verdicts(int(row)); i < to; i++ {
			if value, known := column.At(i); known {
				values = append(values, value)
			}
		}
	}
	return values
}

func mean(values []float64) *float64 {
	if len(values) == 0 {
		return nil
	}
	var sum stats.Sum
	for _, value := range values {
		sum.Add(value)
	}
	return new(sum.Value() / float64(len(values)))
}

func median(values []float64) *float64 {
	if len(values) == 0 {
		return nil
	}
	slices.Sort(values)
	return new((values[(len(values)-1)/2] + values[len(values)/2]) / 2)
}
