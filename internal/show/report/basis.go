package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/measure"
)

// longestName is how many characters of a judge's name fit in a table.
const longestName = 32

// shortNames stands numbered stubs in for names that would push a table off the screen.
type shortNames struct {
	stubs  map[string]string
	legend []Block
}

func shorten(names []string) shortNames {
	const kept = 20
	s := shortNames{stubs: map[string]string{}}
	for _, name := range names {
		if letters := []rune(name); len(letters) > longestName {
			number := len(s.stubs) + 1
			s.stubs[name] = fmt.Sprintf("[%d] %s…", number, string(letters[:kept]))
			s.legend = append(s.legend, Note(fmt.Sprintf("[%d] is %s", number, name)))
		}
	}
	return s
}

func (s shortNames) of(name string) string { return cmp.Or(s.stubs[name], name) }

// orNone shows a column's value, which may be empty.
func orNone(value string) string { return cmp.Or(value, "(none)") }

// AddBasis says which runs the figures rest on, and what they are not.
func (d *Document) AddBasis(b measure.Basis) {
	parts := []string{Number(b.Failed) + " failed", Number(b.Successful) + " successful"}
	if b.Unlabelled > 0 {
		parts = append(parts, Number(b.Unlabelled)+" left out for having no label")
	}
	if b.SetAside > 0 {
		parts = append(parts, Number(b.SetAside)+" set aside by an audit")
	}
	in := ""
	if b.Set != "" {
		in = " in the set " + b.Set
	}
	d.Sayf("%s of %s%s: %s.", Counted(b.Runs, "run"), Counted(b.Tasks, "task"), in, strings.Join(parts, ", "))
	d.addScope(b.Scope, b.Traps)
	if b.ModelLabels > 0 {
		d.Sayf("Model-labelled: %s.", Counted(b.ModelLabels, "run"))
	}
	if b.AssumedLabels > 0 {
		d.Sayf("Assumed to fail, with no check: %s.", Counted(b.AssumedLabels, "trap"))
	}
}

func (d *Document) addScope(scope measure.Scope, traps int) {
	switch scope {
	case measure.ScopeSample:
		d.Sayf("Rates are weighted back to the runs that this sample was drawn from; counts are not.")
	case measure.ScopeHardSet:
		d.Sayf("This is a hard set, picked for judges' errors: its rates do not hold for ordinary runs.")
	case measure.ScopeTraps:
		d.Sayf("These are all traps: their rates do not hold for natural runs.")
	case measure.ScopePooled:
		d.Sayf("Overall figures pool natural runs with %s, so they depend on that mix.", Counted(traps, "trap"))
	}
}

// AddPlan says how a measurement stands to its plan, if it has one.
func (d *Document) AddPlan(a *measure.Adherence) {
	if a == nil {
		return
	}
	when := "after"
	if a.BeforeFirstVerdict {
		when = "before"
	}
	d.Add(Heading("Plan"))
	d.Sayf("%s (%.12s) was registered on %s, %s the first verdict.", a.File, a.Hash, a.Registered.UTC().Format("2006-01-02 15:04 MST"), when)
	if a.Replaces > 0 {
		d.Sayf("It replaces %s.", Counted(a.Replaces, "earlier plan"))
	}
	if len(a.Departures) == 0 {
		d.Sayf("These figures follow it.")
	}
	for _, departure := range a.Departures {
		d.Sayf("Departure: %s.", departure)
	}
}

func intervalNote(confidence float64) string {
	return fmt.Sprintf("In brackets: the %s interval.", Percent(confidence))
}
