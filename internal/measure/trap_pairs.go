package measure

import (
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
)

// TrapPairs is how often a judge both passed a successful run and failed the trap cut from it.
type TrapPairs struct {
	Pairs     int       `json:"pairs"`
	BothRight *Estimate `json:"both_right"`
}

func (r *Runs) trapPairs(j *table.Judge, confidence float64) *TrapPairs {
	if r.table.Parent == nil {
		return nil
	}
	pairs := 0
	rate := r.Rate(func(row int) (float64, float64) {
		parent := int(r.table.Parent[row])
		if parent < 0 || r.labels[row] != label.No || r.labels[parent] != label.Yes {
			return 0, 0
		}
		parentPasses, parentVerdicts := j.Votes(parent)
		trapPasses, trapVerdicts := j.Votes(row)
		pairs += oneIf(parentVerdicts*trapVerdicts > 0)
		return shares(parentPasses*(trapVerdicts-trapPasses), parentVerdicts*trapVerdicts)
	})
	if pairs == 0 {
		return nil
	}
	return &TrapPairs{Pairs: pairs, BothRight: EstimateOf(rate, confidence)}
}
