package measure

import (
	"slices"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure/stats"
)

// replyCauses are those of a judge that replied, and so was paid, but gave no verdict.
var replyCauses = []verdict.Cause{
	verdict.Unparsed, verdict.Conflict, verdict.OutputCap, verdict.Refused,
	verdict.OutOfRange, verdict.Unrecognised,
}

func replied(j *table.Judge, i int) bool {
	return j.Outcome[i] != verdict.Missing || slices.Contains(replyCauses, j.CauseOf(i))
}

func (r *Runs) cost(j *table.Judge) *float64 {
	if !j.Cost.Any() {
		return nil
	}
	var total stats.Sum
	priced := false
	for row := range r.each() {
		for i, to := j.Verdicts(row); i < to; i++ {
			cost, known := j.Cost.At(i)
			if !known && replied(j, i) {
				return nil
			}
			total.Add(cost)
			priced = priced || known
		}
	}
	if !priced {
		return nil
	}
	return new(total.Value())
}

// knownValues lists the entries that a column of a judge has for these runs.
func (r *Runs) knownValues(j *table.Judge, column *table.Numbers) (values []float64) {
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
