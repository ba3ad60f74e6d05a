package study

import (
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
)

// SetPanel stores a panel, in place of any of that name. chosenOn is the tasks
// on which its members were chosen, and nil if the user named them.
func (tx *Tx) SetPanel(p panel.Panel, chosenOn *table.TaskSet) error {
	members, err := encodeColumn(p.Members)
	if err != nil {
		return err
	}
	_, err = tx.exec(`INSERT OR REPLACE INTO panels (name, rule, members, identity, created_at)
		VALUES (?, ?, ?, ?, ?)`, p.Name, string(p.Rule), members, p.Identity, tx.now)
	if err != nil {
		return err
	}
	if chosenOn == nil {
		return tx.forgetFit(PanelFit, p.Name)
	}
	return tx.SetFit(Fit{Kind: PanelFit, Subject: p.Name, On: *chosenOn})
}

// ForgetPanel removes a panel. Its members' verdicts stay.
func (tx *Tx) ForgetPanel(name string) error {
	if _, err := tx.exec(`DELETE FROM panels WHERE name = ?`, name); err != nil {
		return err
	}
	return tx.forgetFit(PanelFit, name)
}

// Panels maps names to the stored panels.
func (tx *Tx) Panels() (map[string]panel.Panel, error) {
	panels := map[string]panel.Panel{}
	var p panel.Panel
	var members string
	err := tx.each(`SELECT name, rule, members, identity FROM panels`, nil,
		[]any{&p.Name, &p.Rule, &members, &p.Identity}, func() error {
			p.Members = nil
			err := decodeColumn(members, &p.Members)
			panels[p.Name] = p
			return err
		})
	return panels, err
}
