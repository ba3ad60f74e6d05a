package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// mostMembers is how many of a panel's members the answer has. Its details have them all.
const mostMembers = 5

// Panels shows panels above their members. Saved is the name that one was stored under, if any.
func Panels(p *measure.Panels, saved string) *document.Document {
	var rows []sliceRow
	for _, j := range slices.Concat(p.Panels, p.Members) {
		rows = append(rows, labelled(&j.All, j.Name))
	}
	d := &document.Document{Warnings: p.Warnings, Sheet: sliceSheet(rows, "judge")}
	d.Value = struct {
		*measure.Panels
		Saved string `json:"saved,omitzero"`
	}{p, saved}
	if p.Warnings.Has(finding.NoLabels) {
		addNeedOfLabels(d, "A panel cannot be measured")
		addBasis(&d.Details, p.Basis)
		addSavedPanel(&d.Blocks, saved)
		return withWarningColumn(d)
	}
	addPanelAnswer(d, p)
	addSavedPanel(&d.Blocks, saved)
	for _, figure := range p.Panels {
		addSentences(&d.Details, fprSentences(figure.Name, &figure.All))
	}
	d.Details.Add(rateTable("judge", rows))
	d.Details.Notef("All rates are on the runs where every member gave a verdict.")
	d.Details.Add(countTable("judge", rows), countKey)
	if saved != "" {
		suggestAfterSaving(d, saved)
	} else {
		d.SuggestOnSameRuns("search for the best panel that passes at most 20% of failed runs",
			"panel", "--judges", strings.Join(p.Panels[0].Members, ","), "--max-fpr", "0.2")
	}
	return withWarningColumn(d)
}

// ruleMeanings can follow "passes a run".
var ruleMeanings = map[panel.Rule]string{
	panel.All:      "only if every member does",
	panel.Any:      "if any member does",
	panel.Majority: "if more than half of its members do",
}

// addPanelAnswer leads with the first panel, whose rule is the strictest or the one asked for.
func addPanelAnswer(d *document.Document, p *measure.Panels) {
	first := p.Panels[0]
	subject := fmt.Sprintf("With the rule %q, the panel of %s", first.Rule,
		words.Counted(len(p.Members), "judge"))
	addSentences(&d.Blocks, fprSentences(subject, &first.All))
	markStated(d, first.Name, first.All.Caveats)
	addCautionsAndAdvice(&d.Blocks, p.Warnings)
	var rows []sliceRow
	var meanings []string
	for _, figure := range p.Panels {
		rows = append(rows, labelled(&figure.All, "panel: "+string(figure.Rule)))
		meanings = append(meanings, fmt.Sprintf("%q passes a run %s", figure.Rule, ruleMeanings[figure.Rule]))
	}
	var names terminalNames
	for _, member := range firstN(p.Members, mostMembers) {
		names.add(member.Name)
		rows = append(rows, labelled(&member.All, names.short(member.Name)+" alone"))
	}
	d.Add(sliceTable([]column{colFPR, colTPR, colAccuracy}, rows, "judge"))
	d.Notef("%s.", strings.Join(meanings, "; "))
	d.Add(document.Note(ratesKey(p.Confidence)))
	if len(p.Members) > mostMembers {
		d.Notef("These are the first %d of its %d members.", mostMembers, len(p.Members))
	}
	d.Add(names.legend...)
	addBasisWithTraps(&d.Blocks, p.Basis)
}

func suggestAfterSaving(d *document.Document, name string) {
	d.SuggestOnSameRuns("read the runs that the panel gets wrong", "errors", name)
}

// PanelSearch shows the choice of a search, and how it fared on the test tasks.
func PanelSearch(s *measure.PanelSearch, saved string) *document.Document {
	d := &document.Document{Warnings: s.Warnings}
	d.Value = struct {
		*measure.PanelSearch
		Saved string `json:"saved,omitzero"`
	}{s, saved}
	c, maxFPR := s.Choice, exactPercent(s.MaxFPR)
	if c == nil {
		d.Sheet = sliceSheet(nil, "panel", "split")
		if s.Warnings.Has(finding.NoLabels) {
			addNeedOfLabels(d, "A panel cannot be chosen")
			return withWarningColumn(d)
		}
		d.Sayf("No panel can be shown to keep its false pass rate (FPR) at or below %s.", maxFPR)
		addSentences(&d.Blocks, whyNoPanel(s))
		addSearchLimit(&d.Blocks, s)
		return withWarningColumn(d)
	}
	halves := halfRows(&c.Calibration, &c.Test)
	d.Sheet = sliceSheet(halves, "split")
	prependColumns(d.Sheet, []string{"panel", "met"}, c.Name, s.Met)
	if s.Met {
		d.Sayf("Use %s: with %s confidence, its false pass rate (FPR) is at most %s, "+
			"within your limit of %s.",
			c.Name, exactPercent(s.Confidence), percentApart(*c.Ceiling.Bound, s.MaxFPR), maxFPR)
	} else {
		d.Sayf("No panel can be shown to keep its false pass rate (FPR) at or below %s.", maxFPR)
	}
	best := fmt.Sprintf("%s was the best of %s on %s", c.Name, words.Counted(s.Searched, "panel"),
		words.Counted(c.Calibration.Tasks, "calibration task"))
	d.Sayf("%s, and was then tried on %s.", best, words.Counted(c.Test.Tasks, "separate test task"))
	if len(c.Members) > 1 {
		d.Sayf("It passes a run %s.", ruleMeanings[c.Rule])
	}
	if s.Met {
		addTestHeadline(&d.Blocks, "it", &c.Test)
	} else {
		// The reasons speak of its missing verdicts.
		d.Sayf("On the test tasks, %s%s", falsePassSentence("it", &c.Test), truePassSentence(&c.Test))
		addSentences(&d.Blocks, whyNoPanel(s))
	}
	addCautionsAndAdvice(&d.Blocks, s.Warnings)
	addSavedPanel(&d.Blocks, saved)
	if !s.Met {
		addTestHeadline(&d.Details, "it", &c.Test)
	}
	addHalves(&d.Details, halves, s.Confidence)
	addSearchLimit(&d.Blocks, s)
	if saved != "" {
		suggestAfterSaving(d, saved)
	}
	return withWarningColumn(d)
}

func addSearchLimit(b *document.Blocks, s *measure.PanelSearch) {
	if s.Combined < s.Judges {
		b.Notef("Each of the %s was tried alone. Panels of two and three were formed from the "+
			"%d with the highest TPR minus FPR on the calibration tasks.",
			words.Counted(s.Judges, "judge"), s.Combined)
	}
}

// NoPanel is the error for a search that did not meet its ceiling, in brief and with its reasons.
func NoPanel(s *measure.PanelSearch) (brief, whole string) {
	brief = fmt.Sprintf("no panel meets --max-fpr %v", s.MaxFPR)
	return brief, brief + ". " + strings.Join(whyNoPanel(s), " ")
}

// whyNoPanel has a sentence for all that stands in the way, and for what it would take.
func whyNoPanel(s *measure.PanelSearch) []string {
	c := s.Choice
	switch {
	case s.Searched == 0:
		return []string{"There is too little data for a search: it needs verdicts on both failed " +
			"and successful runs in the calibration half of the tasks."}
	case s.LowestFPR == nil:
		return []string{"No panel passes a successful run in the calibration half of the tasks."}
	case c == nil:
		return []string{fmt.Sprintf(
			"Of the %s tried on the calibration half of the tasks, the lowest FPR is %s.",
			words.Counted(s.Searched, "panel"), percentApart(*s.LowestFPR, s.MaxFPR))}
	case caveatPhrases[c.Ceiling.Refusal] != "":
		return []string{c.Name + " " + caveatPhrases[c.Ceiling.Refusal] + "."}
	case c.Ceiling.Bound == nil:
		return shortfall(c.Ceiling, table.Test)
	}
	bound := fmt.Sprintf("With %s confidence, the test tasks show only that its FPR is at most %s.",
		exactPercent(s.Confidence), percentApart(*c.Ceiling.Bound, s.MaxFPR))
	return slices.Concat([]string{bound}, uncertainSentences(c.Ceiling), shortfall(c.Ceiling, table.Test))
}

func addSavedPanel(b *document.Blocks, name string) {
	if name != "" {
		b.Sayf("The panel is stored as the judge %s.", name)
	}
}
