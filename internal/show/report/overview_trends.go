package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/chart"
	"github.com/overrule/overrule/internal/show/document"
)

// sortedValues lists the values of a column that a map has, with numbers in their order.
func sortedValues[V any](byValue map[string]V) []string {
	values := slices.Collect(maps.Keys(byValue))
	table.SortValues(values)
	return values
}

func (o *overview) trends() *document.Section {
	var columns []string
	for _, t := range o.Trends {
		columns = append(columns, t.Column)
	}
	s := newSection("trends", "Trends", "What changes along "+words.List(columns))
	for _, t := range o.Trends {
		if len(o.Trends) > 1 {
			s.Headingf("Along %s", t.Column)
		}
		o.addTrend(&s.Blocks, t)
	}
	return s
}

// isBinned reports whether a trend shows a column that has too many values to list.
func (o *overview) isBinned(column string) bool {
	return slices.ContainsFunc(o.Trends, func(t *measure.Trend) bool {
		return t.Column == column && t.Binned
	})
}

func (o *overview) addTrend(b *document.Blocks, t *measure.Trend) {
	var plots document.Plots
	add := func(title string, axis func(highest float64) *chart.Axis, at func(int) *measure.Estimate) {
		if plot := trendPlot(t, title, axis, at); plot != nil {
			plots = append(plots, plot)
		}
	}
	for _, j := range t.Judges {
		name := o.names.Short(j.Name)
		b.Add(document.Paragraph(trendSentence(name, t.Column, j)))
		add("Pass rate by "+name, shareAxis, func(i int) *measure.Estimate { return j.Points[i].Passed })
		add("FPR of "+name, shareAxis, func(i int) *measure.Estimate { return j.Points[i].FPR })
	}
	add("Mean length", lengthAxis, func(i int) *measure.Estimate { return t.Points[i].Length })
	add("Succeeded, by the labels", shareAxis,
		func(i int) *measure.Estimate { return t.Points[i].Succeeded })
	if len(plots) > 0 {
		b.Add(plots)
	}
	judges, runs := o.judgeTrendTable(t), runTrendTable(t)
	key := "The pass rate is over the runs with a verdict, and needs no labels."
	if o.Score.WithoutLabels == nil {
		key += " The FPR is over the labelled failed runs that the judge answered, " +
			"without the calibration tasks if it was tuned."
	} else {
		deleteColumns(judges, "FPR", "failed runs", "TPR")
		deleteColumns(runs, "labelled", "succeeded")
	}
	addIfRows(b, judges, document.Note(key))
	b.Add(runs)
	if t.Batches > 1 {
		b.Notef("These are the runs of %s together. If those are different trainings, "+
			"choose one with --where batch=NAME.", words.Number(t.Batches)+" batches")
	}
}

// deleteColumns takes out the columns of figures that have those titles.
func deleteColumns(t *document.Table, titles ...string) {
	for i := len(t.Header) - 1; i >= t.Labels; i-- {
		if slices.Contains(titles, t.Header[i].Text) {
			t.DeleteColumn(i)
		}
	}
}

func trendSentence(name, column string, j *measure.JudgeTrend) string {
	early, late := column+" "+spanText(j.Early.Span), column+" "+spanText(j.Late.Span)
	if j.Early.FPR == nil || j.Late.FPR == nil {
		return fmt.Sprintf("Whether the FPR of %s has changed is not known: "+
			"that takes labelled failed runs with a verdict, both at %s and at %s.", name, early, late)
	}
	conclusion := "That does not show a rise."
	if j.FPRRose {
		conclusion = "The rise is more than chance."
	}
	return fmt.Sprintf("At %s, %s passed %s of failed runs (%s). At %s, it passed %s. %s",
		early, name, valueOf(j.Early.FPR), intervalOf(j.Early.FPR),
		late, estimateInWords(j.Late.FPR), conclusion)
}

func (o *overview) judgeTrendTable(t *measure.Trend) *document.Table {
	shown := document.NewTable(2,
		"judge", t.Column, "pass rate", "no verdict", "FPR", "failed runs", "TPR")
	for _, j := range t.Judges {
		// Only a judge's first row has its name.
		name := o.names.cell(j.Name)
		for _, p := range j.Points {
			shown.AddCells(append([]document.Cell{name}, document.Cells(spanText(p.Span),
				estimateText(p.Passed), words.Number(p.Missing),
				estimateText(p.FPR), words.Number(p.Failed), estimateText(p.TPR))...)...)
			name = document.Cell{}
		}
	}
	return shown
}

func runTrendTable(t *measure.Trend) *document.Table {
	const lengthColumn = 4
	shown := document.NewTable(1, t.Column, "runs", "labelled", "succeeded", "mean length")
	hasLengths := false
	for _, p := range t.Points {
		length := undefined
		if e := p.Length; e != nil {
			hasLengths = true
			length = fmt.Sprintf("%s (%s-%s)",
				lengthNumber(e.Value), lengthNumber(e.Low), lengthNumber(e.High))
		}
		shown.AddRow(spanText(p.Span), words.Number(p.Runs), words.Number(p.Labelled),
			estimateText(p.Succeeded), length)
	}
	if !hasLengths {
		shown.DeleteColumn(lengthColumn)
	}
	return shown
}

func lengthNumber(length float64) string {
	if length >= 100 {
		length = math.Round(length)
	}
	return oneDecimal(length)
}

func spanText(s measure.Span) string {
	show := func(x float64) string {
		if x == math.Trunc(x) && math.Abs(x) < 1e15 {
			return strconv.FormatFloat(x, 'f', 0, 64)
		}
		return exactNumber(x)
	}
	if s.From == s.To {
		return show(s.From)
	}
	return show(s.From) + " to " + show(s.To)
}

// tickText is short enough to stand beside an axis: 2500 is 2.5k.
func tickText(x float64) string {
	switch size := math.Abs(x); {
	case size >= 1e9:
	case size >= 1e6:
		return fmt.Sprintf("%.7gM", x/1e6)
	case size >= 1e3:
		return fmt.Sprintf("%.7gk", x/1e3)
	}
	return fmt.Sprintf("%.7g", x)
}

func shareAxis(highest float64) *chart.Axis  { return chart.ShareAxis(0, highest) }
func lengthAxis(highest float64) *chart.Axis { return chart.LinearAxis(0, highest, tickText) }

// trendPlot draws a figure at the middle of each span, and is nil if no span has it.
// The line stops at a span that lacks the figure.
func trendPlot(
	t *measure.Trend, title string,
	axis func(highest float64) *chart.Axis, at func(point int) *measure.Estimate,
) *chart.Plot {
	highest := math.Inf(-1)
	for i := range t.Points {
		if value := at(i); value != nil {
			highest = max(highest, value.High)
		}
	}
	if highest < 0 {
		return nil
	}
	along := chart.LinearAxis(t.Points[0].From, t.Points[len(t.Points)-1].To, tickText)
	plot := chart.NewPlot(title, t.Column, along, "", axis(highest))
	plot.Short = true
	var line [][2]float64
	for i, p := range t.Points {
		value := at(i)
		if value == nil {
			plot.AddLine(line)
			line = nil
			continue
		}
		middle := p.From/2 + p.To/2
		line = append(line, [2]float64{middle, value.Value})
		plot.AddPoints(chart.Datum{
			X: chart.Exactly(middle), Y: *value, Title: t.Column + " " + spanText(p.Span),
		})
	}
	plot.AddLine(line)
	return plot
}
