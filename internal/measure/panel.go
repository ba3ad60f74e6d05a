package measure

import (
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// Panels is some rules over one list of judges, beside those judges alone.
// Every figure is on the runs where all of them voted.
type Panels struct {
	Basis
	Panels  []PanelFigure `json:"panels"`
	Members []PanelFigure `json:"members"`

	Warnings finding.List `json:"-"`
}

// PanelFigure is the figures of a panel, or of one member's votes.
type PanelFigure struct {
	Name    string     `json:"name"`
	Rule    panel.Rule `json:"rule,omitzero"`
	Members []string   `json:"members,omitempty"`
	All     Slice      `json:"all"`
}

// ScorePanels measures each rule over the members.
func ScorePanels(t *table.Table, rules []panel.Rule, members []*table.Judge, confidence float64) *Panels {
	p := &Panels{Warnings: slices.Clone(t.Warnings)}
	everyone := panel.Measured("", panel.All, members)
	runs, names := RunsOf(t).Unseen(everyone), memberNames(members)
	p.Basis = runs.Basis(confidence)
	for _, rule := range rules {
		name := PanelName(rule, names)
		p.Panels = append(p.Panels, PanelFigure{name, rule, names, runs.Slice(panel.Measured(name, rule, members), confidence)})
	}
	voted := runs.Keep(func(row int) bool { return panel.VoteOf(everyone, row) != verdict.Missing })
	for _, j := range members {
		p.Members = append(p.Members, PanelFigure{Name: j.Name.String(), All: voted.Slice(panel.Measured(j.Name.String(), panel.All, []*table.Judge{j}), confidence)})
	}
	warnOfMissingVotes(&p.Warnings, &p.Panels[0].All, "labelled runs")
	if everyone.Fit.Any() {
		p.Warnings.Addf(finding.CalibrationLeftOut, "a member's threshold was chosen on the calibration tasks, so the figures leave those out")
	}
	if len(members)%2 == 0 && slices.Contains(rules, panel.Majority) {
		p.Warnings.Addf(finding.EvenPanel, "a majority is more than half, so a run that splits these %d judges evenly fails", len(members))
	}
	return p
}

// PanelName is what a panel is called until it is saved, such as "all(a, b)".
func PanelName(rule panel.Rule, members []string) string {
	if len(members) == 1 {
		return members[0]
	}
	return string(rule) + "(" + strings.Join(members, ", ") + ")"
}

func memberNames(members []*table.Judge) []string {
	return (&table.Table{Judges: members}).JudgeNames()
}

func warnOfMissingVotes(warnings *finding.List, s *Slice, runs string) {
	if s.Missing > 0 {
		warnings.Addf(finding.MissingVotes, "%d of the %d %s lack a member's vote, and are left out of the panel's rates", s.Missing, s.Runs, runs)
	}
}
