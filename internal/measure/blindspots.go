package measure

import (
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure/stats"
)

// minAnswered is the share of a hard set, and of each group in it, that a
// judge has to answer for its balanced score to be taken at face value.
const minAnswered = 0.8

// BlindSpots is a judge's accuracy on the runs that each screening judge got wrong.
type BlindSpots struct {
	OnMissesOf map[string]*Estimate `json:"on_misses_of"`
	// Balanced is the mean of OnMissesOf. It is withheld from a judge that
	// answered under 80% of the selected runs, or none of some group.
	Balanced *Estimate `json:"balanced"`
	// Screener means that the judge selected runs itself. SelectingRuns counts those
	// on which it has no fresh trial: they pull down its figure on its own group.
	Screener      bool `json:"screener,omitzero"`
	SelectingRuns int  `json:"runs_without_fresh_trials,omitzero"`

	// thinGroups are the selectors of whose runs it answered under 80%.
	thinGroups []string
}

// hardSetGroups is the labelled runs that a screening judge selected, by
// whom, with no sampling weights.
type hardSetGroups struct {
	*Runs
	groups map[string]*Runs
}

func (r *Runs) hardSetGroups() hardSetGroups {
	unweighted := *r.scoredTable
	unweighted.weighted = false
	selected := r.Keep(func(row int) bool {
		return r.hasLabel(row) && len(r.table.SelectedBy[row]) > 0
	})
	selected.scoredTable = &unweighted
	s := hardSetGroups{Runs: selected, groups: map[string]*Runs{}}
	for _, row := range selected.rows {
		for _, name := range r.table.SelectedBy[row] {
			if s.groups[name] == nil {
				s.groups[name] = selected.Keep(func(row int) bool {
					return slices.Contains(r.table.SelectedBy[row], name)
				})
			}
		}
	}
	return s
}

// balancedRate is the mean of a rate's values in the groups, as one weighted
// rate: a run weighs the sum, over its groups, of 1 / the group's counted runs.
// It is undefined when too few runs count.
func (s hardSetGroups) balancedRate(of func(row int) (hit, miss float64)) stats.Rate {
	counts := func(row int) bool {
		hit, miss := of(row)
		return hit+miss > 0
	}
	if !mostOf(s.count(counts), s.Len()) {
		return stats.Rate{}
	}
	weights := map[int32]float64{}
	for _, name := range slices.Sorted(maps.Keys(s.groups)) {
		counted := s.groups[name].count(counts)
		if counted == 0 {
			return stats.Rate{}
		}
		for _, row := range s.groups[name].rows {
			weights[row] += 1 / float64(counted)
		}
	}
	return s.Rate(func(row int) (float64, float64) {
		hit, miss := of(row)
		return weights[int32(row)] * hit, weights[int32(row)] * miss
	})
}

func mostOf(part, whole int) bool {
	return whole > 0 && float64(part)/float64(whole) >= minAnswered
}

func (r *Runs) blindSpots(j *table.Judge, confidence float64) BlindSpots {
	if r.table.SelectedBy == nil {
		return BlindSpots{}
	}
	right := func(row int) (float64, float64) { return r.rightAndWrong(j, row) }
	s := r.hardSetGroups()
	spots := BlindSpots{
		OnMissesOf: map[string]*Estimate{},
		Balanced:   EstimateOf(s.balancedRate(right), confidence),
	}
	if own := s.groups[j.Name.String()]; own != nil {
		answered := answeredBy(j)
		spots.Screener = true
		spots.SelectingRuns = own.count(func(row int) bool {
			return answered(row) && !r.table.IsFresh(row, j.Name.String())
		})
	}
	for _, name := range slices.Sorted(maps.Keys(s.groups)) {
		group := s.groups[name]
		spots.OnMissesOf[name] = EstimateOf(group.Rate(right), confidence)
		if !mostOf(group.count(answeredBy(j)), group.Len()) {
			spots.thinGroups = append(spots.thinGroups, name)
		}
	}
	return spots
}

func blindSpotWarnings(judges []*JudgeScore) (warnings finding.List) {
	for _, j := range judges {
		if j.SelectingRuns > 0 {
			warnings.Add(selectingTrials(j.Name, j.SelectingRuns))
		}
		switch {
		case len(j.OnMissesOf) > 0 && j.Balanced == nil:
			warnings.Addf(finding.BalancedWithheld,
				"%s has no balanced score: "+
					"it answered under 80%% of the hard set, or none of one selector's runs",
				j.Name)
		case len(j.thinGroups) > 0:
			warnings.Addf(finding.ThinGroup,
				"%s answered under 80%% of the runs selected by %s, "+
					"so its balanced score leans on few of them",
				j.Name, shortList(j.thinGroups))
		}
	}
	return warnings
}

func selectingTrials(judge string, runs int) finding.Finding {
	return finding.Newf(finding.SelectingTrials,
		"%s is scored on the very trials that selected %s for this hard set, which pulls its "+
			`figures down: "overrule judge --fresh" on the set asks it anew`,
		judge, counted(runs, "run"))
}
