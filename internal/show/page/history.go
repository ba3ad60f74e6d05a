package page

import (
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/workspace/history"
)

// series is one figure through the rows of the history. It is nil at a row that lacks it.
type series struct {
	judge  string
	values []*measure.Estimate
}

func (l *layout) history() *Section {
	s := &Section{ID: "history", Short: "History", Title: "How the figures have moved"}
	if len(l.History) == 0 {
		return s
	}
	if len(l.History) > 1 {
		plots := l.historyPlots()
		s.add(Part{Plots: plots})
		if slices.ContainsFunc(plots, func(p *Plot) bool { return len(p.Breaks) > 0 }) {
			s.add(Part{Note: "A dashed line marks a change after which the figure is not comparable with those before it.", Caption: true})
		}
	}
	s.addBlocks(l.HistoryBlocks)
	return s
}

func (l *layout) historyPlots() (plots []*Plot) {
	all := map[string]series{}
	put := func(title, judge string, row int, value *measure.Estimate) {
		if value == nil {
			return
		}
		if all[title].values == nil {
			all[title] = series{judge, make([]*measure.Estimate, len(l.History))}
		}
		all[title].values[row] = value
	}
	breaks := make([][]history.Break, len(l.History))
	for i, row := range l.History {
		breaks[i] = history.Breaks(l.History[:i+1])
		for _, j := range row.Judges {
			put("FPR of "+l.names.Short(j.Name), j.Name, i, j.FPR)
		}
		for _, agent := range row.Agents {
			put("False success rate of "+orNone(agent.Name), "", i, agent.Claims.FalseSuccessRate)
		}
	}
	for _, title := range slices.Sorted(maps.Keys(all)) {
		plots = append(plots, all[title].plot(title, breaks))
	}
	return plots
}

func (s series) plot(title string, breaks [][]history.Break) *Plot {
	highest := 0.0
	for _, value := range s.values {
		if value != nil {
			highest = max(highest, value.High)
		}
	}
	plot := newPlot(title, "row", rowAxis(len(s.values)), "", shareAxis(0, highest))
	plot.Low = true
	var line [][2]float64
	for i, value := range s.values {
		row := float64(i + 1)
		if slices.ContainsFunc(breaks[i], func(b history.Break) bool { return b.Judge == "" || b.Judge == s.judge }) {
			plot.addLine(line)
			line, plot.Breaks = nil, append(plot.Breaks, plot.x.at(row-0.5))
		}
		if value != nil {
			line = append(line, [2]float64{row, value.Value})
			plot.addPoints(datum{x: exactly(row), y: *value})
		}
	}
	plot.addLine(line)
	return plot
}
