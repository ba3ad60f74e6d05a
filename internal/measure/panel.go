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
func ScorePanels(
	t *table.Table, rules []panel.Rule, members []*table.Judge, confidence float64,
) *Panels {
	names := memberNames(members)
	p := &Panels{Warnings: slices.Concat(t.Warnings.Concerning(names), taskWarnings(t))}
	everyone := panel.Measured("", panel.All, members)
	runs := RunsOf(t).Unseen(everyone)
	p.Basis = runs.Basis(confidence)
	for _, rule := range rules {
		name := panelName(rule, names)
		all := runs.Slice(panel.Measured(name, rule, members), confidence)
		p.Panels = append(p.Panels, PanelFigure{Name: name, Rule: rule, Members: names, All: all})
		p.Warnings.Add(all.Findings(name)...)
	}
	voted := runs.Keep(func(row int) bool { return panel.VoteOf(everyone, row) != verdict.Missing })
	for _, j := range members {
		name := j.Name.String()
		alone := panel.Measured(name, panel.All, []*table.Judge{j})
		p.Members = append(p.Members, PanelFigure{Name: name, All: voted.Slice(alone, confidence)})
	}
	warnOfMissingVotes(&p.Warnings, &p.Panels[0].All, "labelled runs")
	if everyone.Fit.Any() {
		p.Warnings.Addf(finding.CalibrationLeftOut,
			"a member's threshold or prompt was chosen on the calibration tasks, "+
				"so the figures leave those out")
	}
	if len(members)%2 == 0 && slices.Contains(rules, panel.Majority) {
		p.Warnings.Addf(finding.EvenPanel,
			"a majority is more than half, so a run that splits these %d judges evenly fails",
			len(members))
	}
	return p
}

// panelName is what a panel is called until it is saved, such as "all(a, b)".
func panelName(rule panel.Rule, members []string) string {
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
		warnings.Addf(finding.MissingVotes,
			"%d of the %d %s lack a verdict from some member, so the rates leave them out",
			s.Missing, s.Runs, runs)
	}
}
