package chart

// Key is an entry of a legend: a series, which has a shape and a colour, or the fill of a bar.
type Key struct {
	Name   string
	Series int
	Fill   string
}

// Segment is a part of a bar.
type Segment struct {
	From, Width Place
	Fill, Title string
}

// Part is a count to draw in a bar.
type Part struct {
	Count       int
	Fill, Title string
}

// Bar lays parts end to end, as shares of whole or, if that is less, of their sum.
func Bar(parts []Part, whole int) []Segment {
	sum := 0
	for _, part := range parts {
		sum += part.Count
	}
	var bar []Segment
	var from Place
	for _, part := range parts {
		if part.Count > 0 {
			width := Place(100 * float64(part.Count) / float64(max(sum, whole)))
			bar = append(bar, Segment{From: from, Width: width, Fill: part.Fill, Title: part.Title})
			from += width
		}
	}
	return bar
}
