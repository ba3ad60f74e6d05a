package study

import (
	"context"

	"github.com/overrule/overrule/internal/data/panel"
)

// SetPanel stores a panel, in place of any of that name.
func (tx *Tx) SetPanel(p panel.Panel) error {
	members, err := encodeColumn(p.Members)
	if err == nil {
		_, err = tx.exec(`INSERT OR REPLACE INTO panels (name, rule, members, identity, searched, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
			p.Name, string(p.Rule), members, p.Identity, p.Searched, tx.now)
	}
	return err
}

// ForgetPanel removes a panel. Its members' verdicts stay.
func (tx *Tx) ForgetPanel(name string) error {
	_, err := tx.exec(`DELETE FROM panels WHERE name = ?`, name)
	return err
}

// Panels maps names to the stored panels.
func (s *Study) Panels(ctx context.Context) (map[string]panel.Panel, error) {
	return view(ctx, s, (*Tx).Panels)
}

// Panels is [Study.Panels] at the transaction's moment.
func (tx *Tx) Panels() (map[string]panel.Panel, error) {
	panels := map[string]panel.Panel{}
	var p panel.Panel
	var members string
	err := tx.each(`SELECT name, rule, members, identity, searched FROM panels`, nil,
		[]any{&p.Name, &p.Rule, &members, &p.Identity, &p.Searched}, func() error {
			p.Members = nil
			err := decodeColumn(members, &p.Members)
			panels[p.Name] = p
			return err
		})
	return panels, err
}
