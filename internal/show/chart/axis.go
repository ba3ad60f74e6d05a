package chart

import (
	"fmt"
	"math"
	"strconv"
)

// Place is a position in a chart, in hundredths of its width or height. Charts
// are laid out in these and not scaled, so their text keeps its size on a phone.
type Place float64

func (p Place) String() string { return strconv.FormatFloat(float64(p), 'f', 2, 64) + "%" }

// Tick is a labelled place on an axis.
type Tick struct {
	At   Place
	Text string
}

// Axis maps values to places.
type Axis struct {
	from, to float64
	log      bool
	ticks    []Tick
}

func (a *Axis) at(value float64) Place {
	if a.log {
		value = math.Log10(value)
	}
	return Place(100 * min(max((value-a.from)/(a.to-a.from), 0), 1))
}

func (a *Axis) tick(value float64, text string) {
	a.ticks = append(a.ticks, Tick{a.at(value), text})
}

// roundStep is the smallest round step that covers span in that many steps.
// A round step is 1, 2, 2.5 or 5 times a power of ten.
func roundStep(span float64, steps int) float64 {
	rough := max(span, 1e-6) / float64(steps)
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, times := range []float64{1, 2, 2.5, 5} {
		if times*power >= rough*(1-1e-9) {
			return times * power
		}
	}
	return 10 * power
}

// ShareAxis covers the shares from low to high with round percentages.
func ShareAxis(low, high float64) *Axis {
	if high <= low {
		low, high = 0, 1
	}
	step := roundStep(high-low, 4)
	first, last := math.Floor(low/step+1e-9), math.Ceil(high/step-1e-9)
	a := &Axis{from: first * step, to: last * step}
	for i := first; i <= last; i++ {
		a.tick(i*step, fmt.Sprintf("%.7g%%", 100*i*step))
	}
	return a
}

// DifferenceAxis covers differences of up to widest either way, in percentage points.
func DifferenceAxis(widest float64) *Axis {
	step := roundStep(max(widest, 0.01), 2)
	a := &Axis{from: -2 * step, to: 2 * step}
	for i := -2.0; i <= 2; i++ {
		a.tick(i*step, fmt.Sprintf("%+.4g", 100*i*step))
	}
	a.ticks[2].Text = "0"
	return a
}

// LogAxis covers values above zero with powers of ten, which label puts into words.
func LogAxis(least, most float64, label func(float64) string) *Axis {
	a := &Axis{from: math.Floor(math.Log10(least)), to: math.Floor(math.Log10(most)) + 1, log: true}
	for power := a.from; power <= a.to; power += math.Ceil((a.to - a.from) / 4) {
		value := math.Pow(10, power)
		a.tick(value, label(value))
	}
	return a
}

// RowAxis covers rows that count from 1.
func RowAxis(rows int) *Axis {
	a := &Axis{from: 0.5, to: float64(rows) + 0.5}
	for row := 1; row <= rows; row += (rows + 5) / 6 {
		a.tick(float64(row), strconv.Itoa(row))
	}
	return a
}
