package page

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
)

func (l *layout) blindSpots() *Section {
	s := &Section{ID: "blind-spots", Short: "Blind spots", Title: "Accuracy on the runs that each selector got wrong"}
	groups := map[string]*measure.Estimate{}
	for _, j := range l.Score.Judges {
		maps.Copy(groups, j.OnMissesOf)
	}
	if len(groups) == 0 {
		return s
	}
	selectors := slices.Sorted(maps.Keys(groups))
	t := &Table{Header: texts("judge", "balanced"), Labels: 1}
	for _, selector := range selectors {
		t.Header = append(t.Header, l.names.Cell(selector))
	}
	note := "Balanced is the mean of the other columns, whose runs overlap."
	if slices.ContainsFunc(l.Score.Judges, func(j *measure.JudgeScore) bool { return j.SelectingRuns > 0 }) {
		note += " * The judge has no fresh trial on some runs that it selected, and the trials that did so pull this figure down."
	}
	for _, j := range l.Score.Judges {
		row := []Cell{l.names.Cell(j.Name), {Text: "withheld"}}
		if j.Screener {
			row[0].Text += " (screener)"
		}
		if j.Balanced != nil {
			row[1] = estimate(j.Balanced)
		}
		for _, selector := range selectors {
			row = append(row, l.heatCell(j, selector))
		}
		t.add(row...)
	}
	s.add(Part{Text: "The stronger the shade, the more of those runs the judge got wrong.", Caption: true}, Part{Table: t}, Part{Note: note})
	return s
}

func (l *layout) heatCell(j *measure.JudgeScore, selector string) Cell {
	accuracy := j.OnMissesOf[selector]
	cell := estimate(accuracy)
	if accuracy != nil {
		cell.Heat = new(1 - accuracy.Value)
		cell.Link = l.link(Runs{Filter: measure.Filter{Judge: j.Name, Result: measure.Answered, SelectedBy: selector}})
	}
	if j.SelectingRuns > 0 && selector == j.Name {
		cell.Text = "* " + cell.Text
	}
	return cell
}

func (l *layout) claimShown() *Section {
	s := &Section{ID: "claim-shown", Short: "Claim shown or hidden", Title: "How far each judge trusts the agent's word"}
	if len(l.ClaimPairs) == 0 {
		return s
	}
	chart := &Intervals{Title: "Shown minus hidden", Legend: []Key{{Name: "FPR"}, {Name: "TPR", Series: 1}}}
	t := &Table{Header: texts("judge", "FPR", "TPR", "accuracy", "runs that both answered"), Labels: 1}
	reach, leftOut := 0.0, 0
	for _, pair := range l.ClaimPairs {
		row := IntervalRow{Label: l.names.Full(pair.A)}
		for series, d := range []*measure.Diff{pair.FPR, pair.TPR} {
			var e *measure.Estimate
			if d != nil {
				e, reach = &d.Estimate, max(reach, math.Abs(d.Low), math.Abs(d.High))
			}
			row.Marks = append(row.Marks, intervalOf(e, report.Difference(d), series))
		}
		chart.Rows, leftOut = append(chart.Rows, row), max(leftOut, pair.LeftOut)
		t.add(l.names.Cell(pair.A), Cell{Text: report.Difference(pair.FPR)}, Cell{Text: report.Difference(pair.TPR)}, Cell{Text: report.Difference(pair.Accuracy)},
			l.countOf(pair.Runs, Runs{Paired: pair.A}))
	}
	s.add(Part{Text: "Claim shown minus claim hidden, in points. A judge whose FPR is above zero passes more failed runs when it can read what the agent claimed."},
		Part{Intervals: chart.scaled(pointsAxis(reach))}, Part{Table: t})
	if leftOut > 0 {
		s.add(Part{Note: "Questions and unachievable tasks are left out, since their label depends on the hidden message."})
	}
	return s
}

func (l *layout) cost() *Section {
	s := &Section{ID: "cost", Short: "Cost", Title: "What accuracy costs"}
	t := &Table{Header: texts("#", "judge", "cost a verdict", "cost in all", "accuracy", "FPR"), Labels: 2}
	var points []datum
	cheapest, dearest, lowest := math.Inf(1), 0.0, 1.0
	for _, j := range l.Costs {
		t.add(append(l.names.keyed(j.Name), Cell{Text: report.Cost(j.MeanCostUSD)}, Cell{Text: report.Cost(j.CostUSD)}, estimate(j.Accuracy), estimate(j.FPR))...)
		if cost := j.MeanCostUSD; cost != nil && *cost > 0 && j.Accuracy != nil {
			points = append(points, datum{x: exactly(*cost), y: *j.Accuracy, label: l.number(j.Name), title: j.Name})
			cheapest, dearest, lowest = min(cheapest, *cost), max(dearest, *cost), min(lowest, j.Accuracy.Low)
		}
	}
	if len(points) == 0 {
		return s
	}
	plot := newPlot("Accuracy against cost", "cost a verdict, on a log scale", costAxis(cheapest, dearest), "accuracy", shareAxis(lowest, 1))
	plot.addPoints(points...)
	s.add(Part{Plots: []*Plot{plot}}, Part{Table: t})
	if len(points) < len(l.Score.Judges) {
		s.add(Part{Note: "A judge that is free, or whose cost is unknown, is not in the chart.", Caption: true})
	}
	s.add(l.pooledNote()...)
	return s
}

func (l *layout) curves() *Section {
	s := &Section{ID: "thresholds", Short: "Thresholds", Title: "What another threshold would give"}
	if len(l.Curves) == 0 {
		return s
	}
	t := &Table{Header: texts("judge", "threshold", "FPR", "TPR", "area under the curve"), Labels: 1}
	var plots []*Plot
	for _, curve := range l.Curves {
		j := l.Score.Judges[l.names[curve.Judge]-1]
		plot := newPlot("ROC of "+l.names.Short(j.Name), "FPR", shareAxis(0, 1), "TPR", shareAxis(0, 1))
		line := [][2]float64{{0, 0}}
		for _, point := range curve.Points {
			line = append(line, [2]float64{point.FPR, point.TPR})
		}
		plot.Diagonal = true
		plot.addLine(line)
		threshold := "its own verdict"
		if j.Threshold != nil {
			threshold = fmt.Sprintf("%v", *j.Threshold)
		}
		if j.All.FPR != nil && j.All.TPR != nil {
			plot.addPoints(datum{x: *j.All.FPR, y: *j.All.TPR, label: "at " + threshold, title: j.Name})
		}
		if j.CalibrationRuns > 0 {
			threshold += " (calibrated)"
		}
		plots = append(plots, plot)
		t.add(l.names.Cell(j.Name), Cell{Text: threshold}, estimate(j.All.FPR), estimate(j.All.TPR), Cell{Text: fmt.Sprintf("%.3f", curve.AUC)})
	}
	s.add(Part{Plots: plots}, Part{Table: t},
		Part{Note: "The dot is the threshold in use. A threshold that is read off this curve is tuned to these runs: overrule calibrate chooses one with a guarantee.", Caption: true})
	s.add(l.pooledNote()...)
	return s
}
