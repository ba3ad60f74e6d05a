package report

import (
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/chart"
	"github.com/overrule/overrule/internal/show/document"
)

func (o *overview) passTables() passTables {
	return passTables{WithoutLabels: o.Score.WithoutLabels, name: o.names.cell, count: o.count}
}

// answerWithoutLabels says that there is no answer yet, and how to get one.
func (o *overview) answerWithoutLabels() *document.Answer {
	p, b := o.passTables(), o.Score.Basis
	a := &document.Answer{
		Selection:     o.Selection,
		Headline:      Headline(o.Score),
		CountsInWords: unlabelledCounts(b),
		Scope:         basisLimits(b),
		Counts: []document.Count{
			{Cell: o.count(b.Runs, measure.Filter{}), Of: "runs, of " + words.Counted(b.Tasks, "task")},
		},
	}
	if p.AnyTwo.Runs > 0 {
		cell := o.count(p.AnyTwo.Disagreed, measure.Filter{Agreement: measure.JudgesDisagree})
		a.Counts = append(a.Counts, document.Count{Cell: cell, Of: "on which judges disagree"})
	}
	step := o.Score.Warnings.Only(finding.NoLabels)[0]
	a.Details = append(a.Details,
		fmt.Sprintf("To find out, %s. %s", finding.HowToLabel(o.Table.Stored != nil), step.Advice))
	a.Caveats = slices.DeleteFunc(o.caveats(), func(c document.Caveat) bool {
		return c.Message == step.Message
	})
	return a
}

// sectionsWithoutLabels take the place of those that set the judges against the labels.
func (o *overview) sectionsWithoutLabels() []*document.Section {
	p := o.passTables()
	passes := newSection("passes", "What judges say", passesTitle)
	passes.Add(document.Paragraph(notAnAccuracy), o.passChart(), p.overall())
	passes.Add(p.key(o.Score.Confidence))
	addThresholdNotes(&passes.Blocks, o.Score, o.names.Short)

	missing := newSection("missing", "Missing verdicts", "Why verdicts are missing")
	addIfRows(&missing.Blocks, p.missing())

	disagreement := newSection("disagreement", "Disagreement", disagreementTitle)
	if sentence := p.disagreementSentence(); sentence != "" {
		disagreement.Add(document.Paragraph(sentence))
		p.addDisagreements(&disagreement.Blocks)
	}

	groups := newSection("groups", "Groups", "What the judges say of each group")
	for _, column := range p.columns() {
		if values := p.values(column); len(values) > 1 && !o.isBinned(column) {
			groups.Headingf("By %s", column)
			groups.Add(p.grouped(column, firstN(values, mostGroups)))
			addRestOfGroups(&groups.Blocks, column, len(values))
		}
	}
	return []*document.Section{passes, o.trends(), disagreement, missing, groups}
}

func (o *overview) passChart() document.Intervals {
	c := &chart.Intervals{Title: "The share of runs passed, rightly or not"}
	for _, j := range o.Score.WithoutLabels.Judges {
		row := chart.IntervalRow{Label: o.names.Full(j.Name)}
		row.Add(j.All.Passed, estimateText(j.All.Passed), 0)
		c.Rows = append(c.Rows, row)
	}
	c.Scale(chart.ShareAxis(0, 1))
	return document.Intervals{Intervals: c}
}
