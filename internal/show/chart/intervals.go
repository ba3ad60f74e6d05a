package chart

import "github.com/overrule/overrule/internal/measure"

// Intervals is estimates in rows on one axis. Add the rows, and then call Scale.
type Intervals struct {
	Title  string
	Legend []Key
	Rows   []IntervalRow
	Ticks  []Tick
}

// IntervalRow is the estimates of one judge.
type IntervalRow struct {
	Label string
	Marks []Mark
}

// Mark is a dot on a line. One that is not Defined shows only its text.
type Mark struct {
	Text             string
	Series           int
	Defined          bool
	Value, Low, High Place

	estimate measure.Estimate
}

// Add appends a mark for an estimate, which is nil if it is undefined.
func (r *IntervalRow) Add(e *measure.Estimate, text string, series int) {
	mark := Mark{Text: text, Series: series}
	if e != nil {
		mark.Defined, mark.estimate = true, *e
	}
	r.Marks = append(r.Marks, mark)
}

// Extent is how far from zero the farthest end of any interval is.
func (c *Intervals) Extent() float64 {
	extent := 0.0
	for _, row := range c.Rows {
		for _, mark := range row.Marks {
			extent = max(extent, mark.estimate.High, -mark.estimate.Low)
		}
	}
	return extent
}

// Scale gives every mark its place on an axis.
func (c *Intervals) Scale(a *Axis) {
	c.Ticks = a.ticks
	for _, row := range c.Rows {
		for i := range row.Marks {
			m := &row.Marks[i]
			m.Value = a.at(m.estimate.Value)
			m.Low, m.High = a.at(m.estimate.Low), a.at(m.estimate.High)
		}
	}
}
