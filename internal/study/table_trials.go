package study

import (
	"math"

	"github.com/overrule/overrule/internal/data/table"
)

// dropFreshTrials leaves out, of a table of all runs, the trials that a screener
// made on a hard set's candidates after the mining and not on every other run.
// To ask again only where a judge was wrong would thin out its errors.
func (tx *Tx) dropFreshTrials(t *table.Table) error {
	screened, err := tx.screenedTrials(t)
	for at, j := range t.Judges {
		last := screened[j.Identity]
		if last == nil {
			continue
		}
		shared := trialsOutside(j, t.Len(), last)
		kept := j.KeepVerdicts(func(row, i int) bool {
			trial, candidate := last[row]
			return !candidate || j.TrialOf(i) <= max(trial, shared)
		})
		if dropped := len(j.Outcome) - len(kept.Outcome); dropped > 0 {
			t.Judges[at] = kept
			t.Warnings.Addf("fresh_trials_left_out", "%d later trials of %s on a hard set's runs count only with that --set: asking again only where it erred would flatter it", dropped, j.Name)
		}
	}
	return err
}

// screenedTrials gives, by screener's identity and then by candidate's row, the
// last trial that the screener had made when the run was first mined.
func (tx *Tx) screenedTrials(t *table.Table) (map[string]map[int]int, error) {
	sets, err := tx.Sets()
	if err != nil {
		return nil, err
	}
	screened := map[string]map[int]int{}
	for _, set := range sets {
		if set.Kind != HardSet && set.Kind != Audited {
			continue
		}
		members, err := tx.membersIn(t, set)
		if err != nil {
			return nil, err
		}
		for identity, trial := range lastTrials(members) {
			if screened[identity] == nil {
				screened[identity] = map[int]int{}
			}
			for _, m := range members {
				if _, earlier := screened[identity][rowOf(m.Run)]; !earlier {
					screened[identity][rowOf(m.Run)] = trial
				}
			}
		}
	}
	return screened, nil
}

func lastTrials(members []Member) map[string]int {
	last := map[string]int{}
	for _, m := range members {
		for _, s := range m.Screenings {
			last[s.Identity] = max(last[s.Identity], s.LastTrial)
		}
	}
	return last
}

// trialsOutside is the highest trial that a judge has reached on every run that it judged, candidates aside.
func trialsOutside(j *table.Judge, runs int, candidates map[int]int) int {
	shared := math.MaxInt
	for row := range runs {
		_, candidate := candidates[row]
		if from, to := j.Verdicts(row); !candidate && from < to {
			shared = min(shared, j.TrialOf(to-1))
		}
	}
	return shared
}
