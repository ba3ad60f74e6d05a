package chart

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/measure"
)

func TestAxesHaveRoundTicks(t *testing.T) {
	dollars := func(usd float64) string { return fmt.Sprintf("$%.3g", usd) }
	for _, c := range []struct {
		axis *Axis
		want string
	}{
		{ShareAxis(0, 0.37), "0% 10% 20% 30% 40%"},
		{ShareAxis(0.83, 1), "80% 85% 90% 95% 100%"},
		{ShareAxis(0, 0), "0% 25% 50% 75% 100%"},
		{DifferenceAxis(0.08), "-10 -5 0 +5 +10"},
		{LogAxis(0.002, 0.3, dollars), "$0.001 $0.01 $0.1 $1"},
		{RowAxis(12), "1 3 5 7 9 11"},
	} {
		var ticks []string
		for _, tick := range c.axis.ticks {
			ticks = append(ticks, tick.Text)
		}
		if got := strings.Join(ticks, " "); got != c.want {
			t.Errorf("ticks %s, want %s", got, c.want)
		}
	}
}

func TestABarIsSharesOfTheWholeOrOfItsSum(t *testing.T) {
	parts := []Part{{Count: 1}, {Count: 0}, {Count: 3}}
	for whole, want := range map[int][]Segment{
		0: {{From: 0, Width: 25}, {From: 25, Width: 75}},
		8: {{From: 0, Width: 12.5}, {From: 12.5, Width: 37.5}},
	} {
		if got := Bar(parts, whole); !slices.Equal(got, want) {
			t.Errorf("of %d: %v, want %v", whole, got, want)
		}
	}
	if got := Bar([]Part{{Count: 0}}, 0); got != nil {
		t.Errorf("a bar of nothing is %v", got)
	}
}

func TestAnUndefinedEstimateIsNotAMarkAtZero(t *testing.T) {
	var row IntervalRow
	row.Add(nil, "undefined", 0)
	row.Add(&measure.Estimate{Value: 0, Low: -0.1, High: 0.05}, "0", 1)
	c := &Intervals{Rows: []IntervalRow{row}}
	c.Scale(DifferenceAxis(c.Extent()))
	undefined, zero := c.Rows[0].Marks[0], c.Rows[0].Marks[1]
	if undefined.Defined || !zero.Defined {
		t.Errorf("the marks are %+v and %+v", undefined, zero)
	}
	if got := fmt.Sprint(zero.Low, zero.Value, zero.High); got != "0.00% 50.00% 75.00%" {
		t.Errorf("the interval is at %s", got)
	}
}

func TestAPlotCountsFromTheTopLeft(t *testing.T) {
	p := NewPlot("", "", ShareAxis(0, 1), "", ShareAxis(0, 1))
	p.AddLine([][2]float64{{0.5, 0.5}})
	p.AddLine([][2]float64{{0, 0}, {0.25, 0.75}, {2, 2}})
	if want := []string{"0.00,100.00 25.00,25.00 100.00,0.00"}; !slices.Equal(p.Lines, want) {
		t.Errorf("lines %q, want %q", p.Lines, want)
	}
}

func TestLabelsAreSharedAndStayInsideThePlot(t *testing.T) {
	p := NewPlot("", "", ShareAxis(0, 1), "", ShareAxis(0, 1))
	topRight := func(label string) Datum {
		return Datum{X: Exactly(1), Y: Exactly(1), Label: label}
	}
	p.AddPoints(topRight("1"), topRight("2"))
	first, second := p.Points[0], p.Points[1]
	if first.Label != "1, 2" || second.Label != "" {
		t.Errorf("the labels are %q and %q", first.Label, second.Label)
	}
	if first.DX >= 0 || first.DY <= 0 {
		t.Errorf("the label is at %+v, want it below and to the left", first.LabelSide)
	}
}
