// Package audit mines runs that judges get wrong, has their labels reviewed
// blind and ruled on, and releases those that stand as a benchmark.
package audit

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/study"
)

// miningDesign is how a hard set was mined.
type miningDesign struct {
	From table.Selection `json:"from"`
	// Screeners maps each screening judge's name to its identity.
	Screeners map[string]string `json:"screeners,omitempty"`
	Screened  int               `json:"screened,omitzero"`
}

// storedSet is a hard set as the study holds it.
type storedSet struct {
	study.Set
	design  miningDesign
	members []study.Member
}

// hardSets lists the study's hard sets, the latest first.
func hardSets(tx *study.Tx) (hard []storedSet, err error) {
	sets, err := tx.Sets()
	if err != nil {
		return nil, err
	}
	for _, set := range slices.Backward(sets) {
		if set.Kind == study.Sample {
			continue
		}
		s := storedSet{Set: set}
		if s.members, err = tx.Members(set.ID); err != nil {
			return nil, err
		}
		if set.Kind == study.HardSet && set.Design != "" {
			if err := json.Unmarshal([]byte(set.Design), &s.design); err != nil {
				return nil, err
			}
		}
		if set.IsHard(s.members) {
			hard = append(hard, s)
		}
	}
	return hard, nil
}

// HardSets gives every hard set as it stands now, the latest first.
func HardSets(ctx context.Context, s *study.Study) (all []*result.HardSet, err error) {
	err = s.View(ctx, func(tx *study.Tx) error {
		sets, err := hardSets(tx)
		all = make([]*result.HardSet, len(sets))
		for i := 0; i < len(sets) && err == nil; i++ {
			all[i], err = sets[i].report(tx)
		}
		return err
	})
	return all, err
}

// HardSet gives one hard set as it stands now: the latest, if name is empty. None is bad input.
func HardSet(ctx context.Context, s *study.Study, name string) (h *result.HardSet, err error) {
	err = s.View(ctx, func(tx *study.Tx) error {
		set, err := findSet(tx, name)
		if err == nil {
			h, err = set.report(tx)
		}
		return err
	})
	return h, err
}

func findSet(tx *study.Tx, name string) (storedSet, error) {
	name = strings.TrimSuffix(name, study.AllCandidates)
	sets, err := hardSets(tx)
	if err != nil {
		return storedSet{}, err
	}
	var names []string
	for _, set := range sets {
		if name == "" || set.Name == name {
			return set, nil
		}
		names = append(names, set.Name)
	}
	if len(sets) == 0 {
		return storedSet{}, bad.Errorf(`the study has no hard set: mine one with "overrule hardset"`)
	}
	return storedSet{}, bad.Errorf("there is no hard set %q; the hard sets are: %s", name, strings.Join(names, ", "))
}

var directions = map[label.Truth]result.Direction{label.No: result.FalsePass, label.Yes: result.FalseFail}

func (set storedSet) report(tx *study.Tx) (*result.HardSet, error) {
	outcomes, err := tx.Outcomes()
	if err != nil {
		return nil, err
	}
	h := &result.HardSet{Set: set.Name, Screened: set.design.Screened}
	for name := range set.design.Screeners {
		h.Screeners = append(h.Screeners, name)
	}
	for _, m := range set.members {
		c := result.Candidate{Run: m.Run, SelectedBy: m.SelectedBy, Direction: directions[m.Passed], Outcome: set.OutcomeOf(m, outcomes)}
		if c.Key, err = tx.RunKey(m.Run); err != nil {
			return nil, err
		}
		h.Candidates, h.Screeners = append(h.Candidates, c), append(h.Screeners, m.SelectedBy...)
		h.Funnel.Count(c.Outcome)
	}
	slices.Sort(h.Screeners)
	h.Screeners = slices.Compact(h.Screeners)
	return h, nil
}

// History is all that audits have recorded of one run, oldest first.
type History struct {
	Reviews  []ledger.Review
	Outcomes []ledger.Outcome
}

// HistoryOf reads a run's reviews and outcomes.
func HistoryOf(ctx context.Context, s *study.Study, runID int64) (h History, err error) {
	err = s.View(ctx, func(tx *study.Tx) error {
		if h.Reviews, err = tx.Reviews(runID); err == nil {
			h.Outcomes, err = tx.OutcomeHistory(runID)
		}
		return err
	})
	return h, err
}
