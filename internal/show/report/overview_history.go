package report

import (
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/chart"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace/history"
)

func (o *overview) history() *document.Section {
	s := newSection("history", "History", "How the figures have moved")
	if len(o.History) == 0 {
		return s
	}
	if len(o.History) > 1 {
		plots := o.historyPlots()
		s.Add(plots)
		if slices.ContainsFunc(plots, func(p *chart.Plot) bool { return len(p.Breaks) > 0 }) {
			s.Add(chartNote("A dashed line marks a change after which the figure " +
				"is not comparable with those before it."))
		}
	}
	s.Add(historyFrom(o.History, 0).Details...)
	return s
}

// series is one figure through the rows of the history.
type series struct {
	// judge is empty for an agent's figure.
	judge string
	// values has nil at a row that lacks the figure.
	values []*measure.Estimate
}

func (o *overview) historyPlots() (plots document.Plots) {
	byTitle := map[string]series{}
	put := func(title, judge string, row int, value *measure.Estimate) {
		if value == nil {
			return
		}
		if byTitle[title].values == nil {
			byTitle[title] = series{judge, make([]*measure.Estimate, len(o.History))}
		}
		byTitle[title].values[row] = value
	}
	breaks := make([]finding.List, len(o.History))
	for i, row := range o.History {
		breaks[i] = history.Breaks(o.History[:i+1])
		for _, j := range row.Judges {
			put("FPR of "+o.names.Short(j.Name), j.Name, i, j.FPR)
		}
		for _, agent := range row.Agents {
			put("False success rate of "+orNone(agent.Name), "", i, agent.Claims.FalseSuccessRate)
		}
	}
	for _, title := range sortedKeys(byTitle) {
		plots = append(plots, byTitle[title].plot(title, breaks))
	}
	return plots
}

// plot draws the series as a line that is cut at each row whose breaks affect it.
func (s series) plot(title string, breaks []finding.List) *chart.Plot {
	highest := 0.0
	for _, value := range s.values {
		if value != nil {
			highest = max(highest, value.High)
		}
	}
	plot := chart.NewPlot(title,
		"row", chart.RowAxis(len(s.values)), "", chart.ShareAxis(0, highest))
	plot.Short = true
	var line [][2]float64
	for i, value := range s.values {
		row := float64(i + 1)
		if breaks[i].Affect(s.judge) {
			plot.AddLine(line)
			plot.AddBreak(row - 0.5)
			line = nil
		}
		if value != nil {
			line = append(line, [2]float64{row, value.Value})
			plot.AddPoints(chart.Datum{X: chart.Exactly(row), Y: *value})
		}
	}
	plot.AddLine(line)
	return plot
}
