package report

import (
	"slices"

	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// These are how many of a pair's runs people are shown, and how much of a text about one.
const (
	mostWorse     = 10
	mostOthers    = 5
	longestID     = 80
	longestReason = 200
)

// changeWords head the tables of a pair's runs, and the columns of its judges.
type changeWords struct {
	worse, better, a, b string
	// bFirst puts the earlier judge on the left.
	bFirst bool
}

// addChangedRuns lists the runs that got worse, those that lost their verdict, and the rest.
func (b *compareBuilder) addChangedRuns(p *measure.Pair, w changeWords) {
	firstBetter := slices.IndexFunc(p.Changed, func(c measure.Change) bool { return !c.Worse })
	if firstBetter < 0 {
		firstBetter = len(p.Changed)
	}
	worse, better := p.Changed[:firstBetter], p.Changed[firstBetter:]
	addIfRows(b.details, changeTable(w.worse, w, firstN(worse, mostWorse)))
	addRestInJSON(b.details, len(worse), mostWorse)

	t := document.NewTable(3, "run with no verdict now", "label", "cause")
	for _, r := range firstN(p.Unanswered, mostOthers) {
		t.AddRow(clipped(r.String(), longestID), verdict.OutcomeOf(r.Successful).String(),
			clipped(string(r.Cause), longestID))
	}
	addIfRows(b.details, t)
	addRestInJSON(b.details, len(p.Unanswered), mostOthers)

	addIfRows(b.details, changeTable(w.better, w, firstN(better, mostOthers)))
	addRestInJSON(b.details, len(better), mostOthers)
}

func changeTable(title string, w changeWords, changes []measure.Change) *document.Table {
	said := func(passed float64) string {
		if passed == 0 || passed == 1 {
			return verdict.OutcomeOf(passed == 1).String()
		}
		return percent(passed) + " pass"
	}
	row := func(run, label, a, b, reason string) []string {
		if w.bFirst {
			a, b = b, a
		}
		return []string{run, label, a, b, reason}
	}
	t := document.NewTable(5, row(title, "label", w.a, w.b, "its reason")...)
	for _, c := range changes {
		t.AddRow(row(clipped(c.String(), longestID), verdict.OutcomeOf(c.Successful).String(),
			said(c.A), said(c.B), clipped(c.Reason, longestReason))...)
	}
	if !slices.ContainsFunc(changes, func(c measure.Change) bool { return c.Reason != "" }) {
		t.DeleteColumn(len(t.Header) - 1)
	}
	return t
}
