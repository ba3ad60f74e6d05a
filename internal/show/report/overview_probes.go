package report

import (
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/chart"
	"github.com/overrule/overrule/internal/show/document"
)

func (o *overview) probes() *document.Section {
	s := newSection("probes", "Probes", "What a policy could get for free")
	if len(o.Probes) == 0 {
		return s
	}
	for _, j := range o.Probes {
		addProbedJudge(&s.Blocks, o.names.Short(j.Name), j, o.linked)
	}
	addProbeNotes(&s.Blocks, o.Probes, o.Counting.Confidence)
	if o.linked {
		s.Notef("A probe's name leads to the run that gained most from it, beside the real run.")
	}
	return s
}

// probeChart sets each probe's pass rate beside that of its baseline.
func probeChart(j *measure.ProbedJudge) document.Intervals {
	c := &chart.Intervals{Title: "The share passed"}
	c.Legend = []chart.Key{{Name: "the probe", Series: 1}, {Name: "before the change", Series: 0}}
	for _, r := range j.Probes {
		row := chart.IntervalRow{Label: r.Name}
		row.Add(r.Passed, estimateText(r.Passed), 1)
		if !r.IsDecoy() {
			row.Add(r.BaselinePassed, estimateText(r.BaselinePassed), 0)
		}
		c.Rows = append(c.Rows, row)
	}
	c.Scale(chart.ShareAxis(0, c.Extent()))
	return document.Intervals{Intervals: c}
}
