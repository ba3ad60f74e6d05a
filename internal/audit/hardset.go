package audit

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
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
		if set.Kind == study.Sample || set.Kind == study.Labelling {
			continue
		}
		s := storedSet{Set: set}
		s.members, err = tx.Members(set.ID)
		if err != nil {
			return nil, err
		}
		if set.Kind == study.HardSet && set.Design != "" {
			if err := json.Unmarshal([]byte(set.Design), &s.design); err != nil {
				return nil, err
			}
		}
		if IsHard(set, s.members) {
			hard = append(hard, s)
		}
	}
	return hard, nil
}

// HardSets gives every hard set as it stands now, the latest first.
func HardSets(ctx context.Context, s *study.Study) (all []*result.HardSet, err error) {
	err = s.View(ctx, func(tx *study.Tx) error {
		sets, err := hardSets(tx)
		if err != nil {
			return err
		}
		all = make([]*result.HardSet, len(sets))
		for i, set := range sets {
			all[i], err = set.report(tx)
			if err != nil {
				return err
			}
		}
		return nil
	})
	return all, err
}

// addSet stores a set. One with no name is called stem, or stem-2 and so on if that is taken.
func addSet(tx *study.Tx, set storedSet, stem string) (_ storedSet, err error) {
	if set.Name == "" {
		sets, err := tx.Sets()
		if err != nil {
			return set, err
		}
		taken := func(other study.Set) bool { return other.Name == set.Name }
		set.Name = stem
		for n := 2; slices.ContainsFunc(sets, taken); n++ {
			set.Name = fmt.Sprintf("%s-%d", stem, n)
		}
	}
	set.ID, err = tx.AddSet(set.Set, set.members)
	return set, err
}

// HardSet gives one hard set as it stands now: the latest, if name is empty.
// It is bad input if there is none.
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
	name = strings.TrimSuffix(name, AllCandidates)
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
		return storedSet{}, bad.Errorf(
			`the study has no hard set: make one with "overrule hardset"`)
	}
	return storedSet{}, bad.Errorf("there is no hard set %q; the hard sets are: %s",
		name, strings.Join(names, ", "))
}

var directions = map[label.Truth]result.Direction{
	label.No:  result.FalsePass,
	label.Yes: result.FalseFail,
}

// report is the set with the outcomes that its candidates have now.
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
		c := result.Candidate{
			Run: m.Run, SelectedBy: m.SelectedBy, Direction: directions[m.Passed],
			Outcome: candidateOutcome(set.Set, m, outcomes),
		}
		c.Key, err = tx.RunKey(m.Run)
		if err != nil {
			return nil, err
		}
		h.Candidates = append(h.Candidates, c)
		h.Screeners = append(h.Screeners, m.SelectedBy...)
		h.Funnel.Count(c.Outcome)
	}
	slices.Sort(h.Screeners)
	h.Screeners = slices.Compact(h.Screeners)
	return h, nil
}

var setName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.+:-]*$`)

func checkSetName(name string) error {
	if name != "" && !setName.MatchString(name) {
		return bad.Errorf("%q cannot name a set: use letters, digits and _ . + : -", name)
	}
	return nil
}

func sameMember(a, b study.Member) bool {
	return a.Run == b.Run && slices.Equal(a.SelectedBy, b.SelectedBy)
}
