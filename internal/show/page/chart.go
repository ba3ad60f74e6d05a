package page

import (
	"fmt"
	"math"
	"strings"

	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
)

// Key is an entry of a legend: a series, which has a shape and a colour, or the fill of a bar.
type Key struct {
	Name   string
	Series int
	Fill   string
}

// Intervals is estimates in rows on one axis.
type Intervals struct {
	Title  string
	Legend []Key
	Rows   []IntervalRow
	Ticks  []Tick
}

// IntervalRow is the estimates of one judge.
type IntervalRow struct {
	Label string
	Marks []Interval
}

// Interval is a dot on a line. One that is not Defined shows only its text.
type Interval struct {
	Text             string
	Series           int
	Defined          bool
	Value, Low, High Place

	estimate measure.Estimate
}

func intervalOf(e *measure.Estimate, text string, series int) Interval {
	if e == nil {
		return Interval{Text: text, Series: series}
	}
	return Interval{Text: text, Series: series, Defined: true, estimate: *e}
}

func (c *Intervals) highest() (highest float64) {
	for _, row := range c.Rows {
		for _, mark := range row.Marks {
			highest = max(highest, mark.estimate.High)
		}
	}
	return highest
}

// scaled gives every mark its place on an axis.
func (c *Intervals) scaled(a *axis) *Intervals {
	c.Ticks = a.ticks
	for _, row := range c.Rows {
		for i := range row.Marks {
			m := &row.Marks[i]
			m.Value, m.Low, m.High = a.at(m.estimate.Value), a.at(m.estimate.Low), a.at(m.estimate.High)
		}
	}
	return c
}

// Segment is a part of a bar.
type Segment struct {
	From, Width Place
	Fill, Title string
}

// stacked lays counts end to end, as parts of whole or, if that is less, of their sum.
func stacked(keys []Key, counts []int, whole int) []Segment {
	sum := 0
	for _, count := range counts {
		sum += count
	}
	bar, from := []Segment{}, Place(0)
	for i, count := range counts {
		if count > 0 {
			width := Place(100 * float64(count) / float64(max(sum, whole)))
			bar = append(bar, Segment{From: from, Width: width, Fill: keys[i].Fill, Title: keys[i].Name + ": " + report.Number(count)})
			from += width
		}
	}
	return bar
}

// Plot is points and lines on two axes. Its places count from the top left.
type Plot struct {
	Title, XTitle, YTitle string
	XTicks, YTicks        []Tick
	Points                []Point
	// Lines are lists of coordinates, as SVG takes them.
	Lines  []string
	Breaks []Place
	// Corners name the top left and the bottom right.
	Corners       [2]string
	Diagonal, Low bool

	x, y *axis
}

// Point is a dot with its whiskers and its label.
type Point struct {
	X, Left, Right, Y, Top, Bottom Place
	Label, Title                   string
	LabelSide
}

// LabelSide is where a label sits, in pixels from its dot.
type LabelSide struct {
	DX, DY int
	Anchor string
}

// datum is a point before it has its place.
type datum struct {
	x, y         measure.Estimate
	label, title string
}

func exactly(value float64) measure.Estimate {
	return measure.Estimate{Value: value, Low: value, High: value}
}

func newPlot(title, xTitle string, x *axis, yTitle string, y *axis) *Plot {
	p := &Plot{Title: title, XTitle: xTitle, YTitle: yTitle, XTicks: x.ticks, x: x, y: y}
	for _, tick := range y.ticks {
		p.YTicks = append(p.YTicks, Tick{100 - tick.At, tick.Text})
	}
	return p
}

func (p *Plot) addLine(points [][2]float64) {
	var line []string
	for _, point := range points {
		line = append(line, fmt.Sprintf("%.2f,%.2f", float64(p.x.at(point[0])), float64(100-p.y.at(point[1]))))
	}
	if len(line) > 1 {
		p.Lines = append(p.Lines, strings.Join(line, " "))
	}
}

// addPoints lets dots that fall on one spot share a label.
func (p *Plot) addPoints(data ...datum) {
	for _, d := range data {
		point := Point{
			X: p.x.at(d.x.Value), Left: p.x.at(d.x.Low), Right: p.x.at(d.x.High),
			Y: 100 - p.y.at(d.y.Value), Top: 100 - p.y.at(d.y.High), Bottom: 100 - p.y.at(d.y.Low), Label: d.label, Title: d.title,
		}
		for i, other := range p.Points {
			if other.Label != "" && point.Label != "" && math.Hypot(float64(other.X-point.X), float64(other.Y-point.Y)) < 1 {
				p.Points[i].Label, point.Label = other.Label+", "+point.Label, ""
			}
		}
		p.Points = append(p.Points, point)
	}
	p.placeLabels()
}

var labelSides = []LabelSide{{6, -6, "start"}, {6, 15, "start"}, {-6, -6, "end"}, {-6, 15, "end"}}

// placeLabels puts each label on the side of its dot that has the most room, at the size of a plot on a phone.
func (p *Plot) placeLabels() {
	const pixelsPerPlace, letterWidth, roomEnough = 2.8, 7, 16.0
	var taken [][2]float64
	for _, point := range p.Points {
		taken = append(taken, [2]float64{float64(point.X) * pixelsPerPlace, float64(point.Y) * pixelsPerPlace})
	}
	for i := range p.Points {
		point := &p.Points[i]
		if point.Label == "" {
			continue
		}
		best, spot := -1.0, [2]float64{}
		for _, side := range labelSides {
			half := math.Copysign(float64(len(point.Label)*letterWidth)/2, float64(side.DX))
			centre, room := [2]float64{taken[i][0] + float64(side.DX) + half, taken[i][1] + float64(side.DY) - 4}, roomEnough
			for other, at := range taken {
				if other != i {
					room = min(room, math.Hypot(at[0]-centre[0], at[1]-centre[1]))
				}
			}
			if end := centre[0] + half; end < 0 || end > 100*pixelsPerPlace+letterWidth || centre[1] < 0 {
				room = 0
			}
			if room > best {
				best, spot, point.LabelSide = room, centre, side
			}
		}
		taken = append(taken, spot)
	}
}
