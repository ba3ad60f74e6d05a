package measure

import (
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure/stats"
)

// A stratum's name is its COLUMN=VALUE pairs, joined by stratumSeparator.
const stratumSeparator = "; "

// typicalWeight is the size of an interval's pseudo-task when it is made of
// runs with this label. It is 0 without weights.
func (r *Runs) typicalWeight(truth label.Truth) float64 {
	return r.typicalWeightOf(func(row int) bool { return r.labels[row] == truth })
}

// minPseudoWeight is the least size of the pseudo-task in an interval over runs with
// this label. In a drawn sample, any stratum that can hold the label could have
// brought such a run, however few it did bring. Elsewhere it is 0.
func (r *Runs) minPseudoWeight(truth label.Truth) float64 {
	strata := r.table.Columns[table.Stratum]
	if strata == nil {
		return 0
	}
	other := table.GroundTruth + "=true"
	if truth == label.Yes {
		other = table.GroundTruth + "=false"
	}
	canHold := map[int32]bool{}
	return r.typicalWeightOf(func(row int) bool {
		code := strata.Codes[row]
		if _, known := canHold[code]; !known {
			pairs := strings.Split(strata.Values[code], stratumSeparator)
			canHold[code] = code != 0 && !slices.Contains(pairs, other)
		}
		return canHold[code] || r.labels[row] == truth
	})
}

func (r *Runs) typicalWeightOf(counts func(row int) bool) float64 {
	if !r.weighted {
		return 0
	}
	var typical stats.TypicalWeight
	for row := range r.each() {
		if counts(row) {
			typical.Add(r.Weight(row))
		}
	}
	return typical.Value()
}

// withPseudoWeight sets the least size of the pseudo-task for a rate over the runs with one label.
func (r *Runs) withPseudoWeight(rate stats.Rate, truth label.Truth) stats.Rate {
	rate.MinPseudoLow = r.minPseudoWeight(truth)
	rate.MinPseudoHigh = rate.MinPseudoLow
	return rate
}
