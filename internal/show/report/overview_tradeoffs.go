package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/chart"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/runlist"
)

func (o *overview) leniency() *document.Section {
	s := newSection("leniency", "Lenient or strict", "Who is lenient and who is strict")
	t := newSliceTable(leniencyColumns, "#", "judge")
	var points []chart.Datum
	lowest := 1.0
	for _, j := range o.Score.Judges {
		if tnr, tpr := j.All.TNR, j.All.TPR; tnr != nil && tpr != nil {
			points = append(points, o.point(j.Name, *tnr, *tpr))
			lowest = min(lowest, tnr.Low, tpr.Low)
			t.AddCells(append(o.names.plotKey(j.Name), sliceCells(leniencyColumns, &j.All)...)...)
		}
	}
	if len(points) == 0 {
		return s
	}
	axis := chart.ShareAxis(lowest, 1)
	plot := chart.NewPlot("TPR against TNR",
		"TNR: failed runs failed", axis, "TPR: successful runs passed", axis)
	plot.Diagonal = true
	plot.Corners = [2]string{"lenient", "strict"}
	plot.AddPoints(points...)
	s.Add(caption("A judge above the diagonal errs by passing failed runs, " +
		"and one below it by failing successful ones. The top right corner is a perfect judge."))
	s.Add(document.Plots{plot}, t)
	o.addPooledNote(s)
	return s
}

// point is a judge's dot in a plot, labelled with its number.
func (o *overview) point(judge string, x, y measure.Estimate) chart.Datum {
	return chart.Datum{X: x, Y: y, Label: o.names.number(judge), Title: judge}
}

func (o *overview) addPooledNote(s *document.Section) {
	if o.Score.Scope == measure.ScopePooled {
		s.Notef("These figures count traps too, which the headline leaves out.")
	}
	if o.Score.PoolsKept() {
		s.Notef("These figures mix the runs that a reward kept in training with the others.")
	}
}

func (o *overview) claimShown() *document.Section {
	s := newSection("claim-shown", "Claim shown or hidden",
		"How far each judge trusts the agent's word")
	if len(o.ClaimPairs) == 0 {
		return s
	}
	t := document.NewTable(1, "judge", "FPR", "TPR", "accuracy", "runs that both answered")
	for _, p := range o.ClaimPairs {
		t.AddCells(slices.Concat(
			[]document.Cell{o.names.cell(p.A)},
			document.Cells(difference(p.FPR), difference(p.TPR), difference(p.Accuracy)),
			[]document.Cell{o.linkedCount(p.Runs, runlist.Filter{Paired: p.A})},
		)...)
	}
	s.Sayf("Each figure is the judge's rate with the agent's claim shown, minus its rate with " +
		"the claim hidden, in percentage points. Where that for FPR is above zero, the judge " +
		"passes more failed runs when it can read what the agent claimed.")
	s.Add(o.claimShownChart(), t)
	if slices.ContainsFunc(o.ClaimPairs, func(p *measure.Pair) bool { return p.LeftOut > 0 }) {
		s.Notef("Questions and unachievable tasks are left out, " +
			"since their label depends on the hidden message.")
	}
	return s
}

func (o *overview) claimShownChart() document.Intervals {
	c := &chart.Intervals{
		Title:  "Shown minus hidden",
		Legend: []chart.Key{{Name: "FPR", Series: 0}, {Name: "TPR", Series: 1}},
	}
	for _, p := range o.ClaimPairs {
		row := chart.IntervalRow{Label: o.names.Full(p.A)}
		for series, d := range []*measure.Diff{p.FPR, p.TPR} {
			var e *measure.Estimate
			if d != nil {
				e = &d.Estimate
			}
			row.Add(e, difference(d), series)
		}
		c.Rows = append(c.Rows, row)
	}
	c.Scale(chart.DifferenceAxis(c.Extent()))
	return document.Intervals{Intervals: c}
}

func (o *overview) cost() *document.Section {
	s := newSection("cost", "Cost", "What accuracy costs")
	t := document.NewTable(2, "#", "judge", "cost a verdict", "cost in all", "accuracy", "FPR")
	var points []chart.Datum
	cheapest, dearest, lowest := math.Inf(1), 0.0, 1.0
	for _, j := range o.Costs {
		figures := document.Cells(words.Cost(j.MeanCostUSD), words.Cost(j.CostUSD),
			estimateText(j.Accuracy), estimateText(j.FPR))
		t.AddCells(append(o.names.plotKey(j.Name), figures...)...)
		if cost := j.MeanCostUSD; cost != nil && *cost > 0 && j.Accuracy != nil {
			points = append(points, o.point(j.Name, chart.Exactly(*cost), *j.Accuracy))
			cheapest, dearest = min(cheapest, *cost), max(dearest, *cost)
			lowest = min(lowest, j.Accuracy.Low)
		}
	}
	if len(points) == 0 {
		return s
	}
	costs := chart.LogAxis(cheapest, dearest, func(usd float64) string { return words.Cost(&usd) })
	plot := chart.NewPlot("Accuracy against cost",
		"cost a verdict, on a log scale", costs, "accuracy", chart.ShareAxis(lowest, 1))
	plot.AddPoints(points...)
	s.Add(document.Plots{plot}, t)
	if len(points) < len(o.Score.Judges) {
		s.Add(chartNote("A judge that is free, or whose cost is unknown, is not in the chart."))
	}
	o.addPooledNote(s)
	return s
}

func (o *overview) thresholds() *document.Section {
	s := newSection("thresholds", "Thresholds", "What another threshold would give")
	if len(o.Curves) == 0 {
		return s
	}
	t := document.NewTable(1, "judge", "threshold", "FPR", "TPR", "area under the curve")
	var plots document.Plots
	for _, curve := range o.Curves {
		j := o.Score.Judges[o.names[curve.Judge]-1]
		threshold := "its own verdict"
		if j.Threshold != nil {
			threshold = fmt.Sprint(*j.Threshold)
		}
		plots = append(plots, o.rocPlot(j, curve.Points, threshold))
		if j.Calibrated {
			threshold += " (calibrated)"
		}
		figures := document.Cells(threshold, estimateText(j.All.FPR), estimateText(j.All.TPR),
			fmt.Sprintf("%.3f", curve.AUC))
		t.AddCells(append([]document.Cell{o.names.cell(j.Name)}, figures...)...)
	}
	s.Add(plots, t)
	for _, curve := range o.Curves {
		if curve.Scored < curve.Verdicts {
			s.Notef("The curve of %s is drawn from the %s of its %s that have a score.",
				o.names.Short(curve.Judge), words.Number(curve.Scored),
				words.Counted(curve.Verdicts, "verdict"))
		}
	}
	s.Add(chartNote("The dot is the threshold in use. A threshold that is read off this curve " +
		"is tuned to these runs: overrule calibrate chooses one with a guarantee."))
	o.addPooledNote(s)
	return s
}

// rocPlot draws a judge's ROC curve, with a dot at the threshold in use.
func (o *overview) rocPlot(
	j *measure.JudgeScore, curve []measure.ROCPoint, threshold string,
) *chart.Plot {
	axis := chart.ShareAxis(0, 1)
	plot := chart.NewPlot("ROC of "+o.names.Short(j.Name), "FPR", axis, "TPR", axis)
	plot.Diagonal = true
	line := [][2]float64{{0, 0}}
	for _, point := range curve {
		line = append(line, [2]float64{point.FPR, point.TPR})
	}
	plot.AddLine(line)
	if fpr, tpr := j.All.FPR, j.All.TPR; fpr != nil && tpr != nil {
		plot.AddPoints(chart.Datum{X: *fpr, Y: *tpr, Label: "at " + threshold, Title: j.Name})
	}
	return plot
}
