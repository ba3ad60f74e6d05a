package report

import (
	"cmp"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/chart"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/runlist"
	"github.com/overrule/overrule/internal/workspace"
)

// overview lays out everything that is known about a study.
type overview struct {
	*workspace.Summary
	names PageNames
	// linked makes each count a link to its runs in the viewer.
	linked bool
}

// Overview is the report of a study or of some files: the answer, the reasons to doubt it,
// and a section for each question that the data can answer.
func Overview(f *workspace.Summary) *document.Document {
	d := (&overview{Summary: f, names: PageNamesOf(f.Score)}).document()
	if len(f.Score.Judges) > 0 {
		d.Sheet = scoreSheet(f.Score)
		addCriteriaRows(d.Sheet, f.Score)
	} else {
		d.Sheet = claimsSheet(f.Claims)
	}
	return withWarningColumn(d)
}

// LinkedOverview is Overview for the viewer: its counts link to their runs, and it has no sheet.
func LinkedOverview(f *workspace.Summary) *document.Document {
	return (&overview{Summary: f, names: PageNamesOf(f.Score), linked: true}).document()
}

func (o *overview) document() *document.Document {
	d := &document.Document{Title: o.Subject, Value: o.Summary, Warnings: o.AllWarnings()}
	d.Stated = headlineOf(o.Score).stated
	d.Add(o.answer())
	// A section that has nothing to show comes back empty.
	for _, section := range append(o.sectionsOfJudges(),
		o.claims(),
		o.funnels(),
		o.mechanisms(),
		o.history(),
		o.planAndGates(),
	) {
		if len(section.Blocks) > 0 {
			d.Add(section)
		}
	}
	d.Add(&document.Glossary{ID: "method", Title: "Method", Terms: o.terms(), Footnotes: o.keys()})
	return d
}

func (o *overview) sectionsOfJudges() []*document.Section {
	if o.Score.WithoutLabels != nil {
		return append(o.sectionsWithoutLabels(), o.criteria())
	}
	return []*document.Section{
		o.falsePasses(),
		o.trends(),
		o.leniency(),
		o.criteria(),
		o.missingVerdicts(),
		o.blindSpots(),
		o.claimShown(),
		o.probes(),
		o.cost(),
		o.thresholds(),
		o.tuning(),
		o.grades(),
		o.ranking(),
		o.bestOf(),
		o.training(),
		o.groups(),
	}
}

func newSection(id, short, title string) *document.Section {
	return &document.Section{ID: id, Short: short, Title: title}
}

// caption is a paragraph that says how to read the chart below it.
func caption(text string) document.Caption {
	return document.Caption{Block: document.Paragraph(text)}
}

// chartNote is a note about the chart above it.
func chartNote(text string) document.Caption {
	return document.Caption{Block: document.Note(text)}
}

// link is the address of some runs in the viewer, and empty outside it.
func (o *overview) link(runs runlist.Filter) string {
	if !o.linked {
		return ""
	}
	runs.Set = cmp.Or(runs.Set, o.Score.Set)
	return runs.URL()
}

// linkedCount is a number that links to the runs behind it, if there are any.
func (o *overview) linkedCount(n int, runs runlist.Filter) document.Cell {
	if n == 0 {
		return document.Cell{Text: "0"}
	}
	return document.Cell{Text: words.Number(n), Link: o.link(runs)}
}

// count is linkedCount for runs that a measure.Filter can choose.
func (o *overview) count(n int, runs measure.Filter) document.Cell {
	return o.linkedCount(n, runlist.Filter{Filter: runs})
}

// bar draws each count in the fill of its key, as a share of whole or of their sum.
func bar(keys []chart.Key, counts []int, whole int) document.Cell {
	parts := make([]chart.Part, len(counts))
	for i, count := range counts {
		title := keys[i].Name + ": " + words.Number(count)
		parts[i] = chart.Part{Count: count, Fill: keys[i].Fill, Title: title}
	}
	return document.Cell{Bar: chart.Bar(parts, whole)}
}
