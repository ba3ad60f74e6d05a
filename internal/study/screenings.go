package study

import (
	"cmp"
)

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
		const query = `SELECT coalesce(max(trial), -1) FROM attempts WHERE judge = ? AND run = ?`
		if _, err := tx.one(query, []any{j.ID, m.Run}, []any{&s.LastTrial}); err != nil {
			return err
		}
		if s.LastTrial >= 0 {
			m.Screenings = append(m.Screenings, s)
		}
	}
	return nil
}
