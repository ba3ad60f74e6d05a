package study

import (
	"cmp"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// AllCandidates ends the name of a hard set to mean all of its candidates, kept or not.
const AllCandidates = "@candidates"

// Screening is the trials by which one judge selected a run.
type Screening struct {
	Selector  string `json:"selector"`
	Identity  string `json:"identity"`
	LastTrial int    `json:"last_trial"`
}

// screen notes a member's label, and the trials that its selectors have made so far.
func (tx *Tx) screen(m *Member, judges Judges) error {
	current, err := tx.Label(m.Run)
	if err != nil {
		return err
	}
	m.Passed = cmp.Or(m.Passed, current.Passed)
	for _, selector := range m.SelectedBy {
		j, err := judges.Resolve(selector)
		if err != nil {
			continue // an imported set may name selectors that the study does not have
		}
		s := Screening{Selector: selector, Identity: j.Identity}
		if _, err := tx.one(`SELECT coalesce(max(trial), -1) FROM attempts WHERE judge = ? AND run = ?`, []any{j.ID, m.Run}, []any{&s.LastTrial}); err != nil {
			return err
		}
		if s.LastTrial >= 0 {
			m.Screenings = append(m.Screenings, s)
		}
	}
	return nil
}

// IsHard reports whether the members of a set were all picked for judges' errors.
func (set Set) IsHard(members []Member) bool {
	return set.Kind == HardSet || set.Kind == Audited ||
		set.Kind == Imported && !slices.ContainsFunc(members, func(m Member) bool { return len(m.SelectedBy) == 0 })
}

// OutcomeOf is where a member of a hard set stands, given Tx.Outcomes.
func (set Set) OutcomeOf(m Member, outcomes map[int64]ledger.Outcome) ledger.Outcome {
	o, decided := outcomes[m.Run]
	switch {
	case !decided && set.Kind == Imported:
		o.Status = ledger.Given
	case !decided:
		o.Status = ledger.Waiting
	case o.Status == ledger.Kept && differ(o.Passed, m.Passed):
		// The label that stands is not the one that the selectors were wrong about.
		o.Status = ledger.Relabelled
	case o.Status == ledger.Relabelled && o.Passed == m.Passed:
		// The run was mined after its label was mended.
		o.Status = ledger.Kept
	}
	return o
}

// keptMembers leaves out the candidates that an audit has not kept. With none left, it is bad input.
func (tx *Tx) keptMembers(set Set, members []Member, warnings *finding.List) ([]Member, error) {
	outcomes, err := tx.Outcomes()
	if err != nil {
		return nil, err
	}
	counts := map[ledger.Status]int{}
	kept := slices.DeleteFunc(slices.Clone(members), func(m Member) bool {
		status := set.OutcomeOf(m, outcomes).Status
		counts[status]++
		return !status.InSet()
	})
	waiting := counts[ledger.Waiting] + counts[ledger.Split] + counts[ledger.Defect]
	switch {
	case len(kept) == 0 && waiting > 0:
		next := `rule on them with "overrule audit queue --set ` + set.Name + `"`
		if counts[ledger.Waiting] > 0 {
			next = `review them with "overrule audit run --set ` + set.Name + `", ` + next
		}
		return nil, bad.Errorf("the hard set %s holds only runs that an audit has kept, and %d of its %d candidates are still waiting: %s, or take them unaudited with --set %s",
			set.Name, waiting, len(members), next, set.Name+AllCandidates)
	case len(kept) == 0:
		return nil, bad.Errorf("the hard set %s is empty: the audit kept none of its %d candidates", set.Name, len(members))
	case waiting > 0:
		warnings.Addf(AuditUnfinished, "%d of the %d candidates of %s wait for reviews or a ruling, and are not in the set", waiting, len(members), set.Name)
	}
	return kept, nil
}

// useFreshTrials drops, from a table of all runs, the trials that selected a run
// wherever the judge has answered a later one, and notes that in table.FreshFor.
func useFreshTrials(t *table.Table, set Set, members []Member) {
	if set.Kind == HardSet {
		// Such a column was imported, and speaks of another selection.
		delete(t.Columns, table.FreshFor)
	}
	for at, j := range t.Judges {
		lastDropped := map[int]int{}
		for _, m := range members {
			row := rowOf(m.Run)
			for _, s := range m.Screenings {
				same := s.Identity == j.Identity
				if same && !t.IsFresh(row, s.Selector) && answeredAfter(j, row, s.LastTrial) {
					lastDropped[row] = s.LastTrial
				}
			}
		}
		if len(lastDropped) > 0 {
			t.Judges[at] = j.KeepVerdicts(func(row, i int) bool {
				last, drops := lastDropped[row]
				return !drops || j.TrialOf(i) > last
			})
		}
	}
	for _, m := range members {
		row := rowOf(m.Run)
		var fresh []string
		for _, selector := range m.SelectedBy {
			if t.IsFresh(row, selector) || m.freshFor(t, selector) {
				fresh = append(fresh, selector)
			}
		}
		setText(t, table.FreshFor, row, strings.Join(fresh, ","))
	}
}

// freshFor also holds where the selector's name has come to mean another judge, which selected nothing.
func (m Member) freshFor(t *table.Table, selector string) bool {
	at := slices.IndexFunc(m.Screenings, func(s Screening) bool { return s.Selector == selector })
	if at < 0 {
		return false
	}
	s := m.Screenings[at]
	if same := slices.IndexFunc(t.Judges, func(j *table.Judge) bool { return j.Identity == s.Identity }); same >= 0 {
		return answeredAfter(t.Judges[same], rowOf(m.Run), s.LastTrial)
	}
	return t.Judge(selector) != nil
}

func answeredAfter(j *table.Judge, row, trial int) bool {
	for i, to := j.Verdicts(row); i < to; i++ {
		if j.TrialOf(i) > trial && j.Outcome[i] != verdict.Missing {
			return true
		}
	}
	return false
}
