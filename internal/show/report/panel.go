package report

import (
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
)

// Panels shows panels above their members. Saved is the name that one was stored under, if any.
func Panels(p *measure.Panels, saved string) *Document {
	var rows []SliceRow
	for _, figure := range slices.Concat(p.Panels, p.Members) {
		rows = append(rows, SliceRow{[]string{figure.Name}, &figure.All})
	}
	labels := []string{"judge"}
	doc := &Document{Warnings: p.Warnings, Sheet: SliceSheet(labels, rows), Value: struct {
		*measure.Panels
		Saved string `json:"saved,omitzero"`
	}{p, saved}}
	for _, figure := range p.Panels {
		doc.Add(Paragraph(Headline(figure.Name, &figure.All)))
	}
	doc.AddBasis(p.Basis)
	doc.Add(SliceTable(labels, rows), Note(intervalNote(p.Confidence)+" All rates are on the runs where every member voted."), CountTable(labels, rows))
	doc.addSaved(saved)
	return doc
}

// PanelSearch shows the choice of a search, and how it fared on the test tasks.
func PanelSearch(s *measure.PanelSearch, saved string) *Document {
	doc := &Document{Warnings: s.Warnings, Sheet: SliceSheet([]string{"panel", "split"}, nil), Value: struct {
		*measure.PanelSearch
		Saved string `json:"saved,omitzero"`
	}{s, saved}}
	c := s.Choice
	if c == nil {
		doc.Sayf("No panel is shown to hold to an FPR of %s.", exactPercent(s.MaxFPR))
		return doc
	}
	halves := []SliceRow{{[]string{table.Calibration}, &c.Calibration}, {[]string{table.Test}, &c.Test}}
	doc.Sheet = SliceSheet([]string{"split"}, halves)
	doc.Sheet.lead([]string{"panel", "met"}, c.Name, s.Met)
	doc.Sayf("Of %s tried on the calibration tasks, the choice is %s.", Counted(s.Searched, "panel"), c.Name)
	doc.Sayf("On the test tasks, %s", Headline("it", &c.Test))
	if s.Met {
		doc.Sayf("It meets the ceiling of %s: with %s confidence, its FPR is at most %s.", exactPercent(s.MaxFPR), exactPercent(s.Confidence), percentApart(*c.Ceiling.Bound, s.MaxFPR))
	} else {
		doc.Sayf("It misses the ceiling of %s.", exactPercent(s.MaxFPR))
	}
	doc.addHalves(halves, s.Confidence)
	doc.addSaved(saved)
	return doc
}

// NoPanel says why a search did not meet its ceiling, and what it would take.
func NoPanel(s *measure.PanelSearch) string {
	switch c := s.Choice; {
	case s.LowestFPR == nil:
		return "too little data for a search: it needs votes on both failed and successful runs of the calibration tasks"
	case c == nil:
		return fmt.Sprintf("no panel is under the ceiling on the calibration tasks: the lowest FPR of the %s is %s", Counted(s.Searched, "panel"), percentApart(*s.LowestFPR, s.MaxFPR))
	case c.Ceiling.Bound == nil:
		return fmt.Sprintf("the choice has no failed test run to be tried on: %s", shortfall(c.Ceiling, table.Test))
	default:
		return fmt.Sprintf("on the test tasks the FPR of the choice is %s, and could be as high as %s: %s",
			Percent(*c.Ceiling.FPR), percentApart(*c.Ceiling.Bound, s.MaxFPR), shortfall(c.Ceiling, table.Test))
	}
}

func (d *Document) addSaved(name string) {
	if name != "" {
		d.Sayf("The panel is stored as the judge %s.", name)
	}
}
