package chart

import "math"

// LabelSide is where a label sits, in pixels from its dot.
type LabelSide struct {
	DX, DY int
	Anchor string
}

// labelSides are in order of preference.
var labelSides = []LabelSide{
	{6, -6, "start"}, {6, 15, "start"}, {-6, -6, "end"}, {-6, 15, "end"},
}

// Labels are placed for the size of a plot on a phone. These are in pixels.
const (
	pixelsPerPlace = 2.8
	letterWidth    = 7
	halfLineHeight = 4
	roomEnough     = 16.0
)

// pixel is a position in a plot of that size.
type pixel struct{ x, y float64 }

// placeLabels puts each label on the side of its dot that has the most room.
func placeLabels(points []Point) {
	// taken holds the dots, and after them the centres of the labels placed so far.
	var taken []pixel
	for _, p := range points {
		taken = append(taken, pixel{float64(p.X) * pixelsPerPlace, float64(p.Y) * pixelsPerPlace})
	}
	for i, p := range points {
		if p.Label == "" {
			continue
		}
		mostRoom, best := -1.0, pixel{}
		for _, side := range labelSides {
			centre, inside := labelCentre(taken[i], p.Label, side)
			room := 0.0
			if inside {
				room = roomAround(centre, taken, i)
			}
			if room > mostRoom {
				mostRoom, best = room, centre
				points[i].LabelSide = side
			}
		}
		taken = append(taken, best)
	}
}

// labelCentre says where a label would be, and whether it would stay inside the plot.
func labelCentre(dot pixel, label string, side LabelSide) (centre pixel, inside bool) {
	half := math.Copysign(float64(len(label)*letterWidth)/2, float64(side.DX))
	centre = pixel{dot.x + float64(side.DX) + half, dot.y + float64(side.DY) - halfLineHeight}
	end := centre.x + half
	return centre, end >= 0 && end <= 100*pixelsPerPlace+letterWidth && centre.y >= 0
}

// roomAround is the distance to the nearest thing but the label's own dot, up to roomEnough.
func roomAround(centre pixel, taken []pixel, ownDot int) float64 {
	room := roomEnough
	for i, other := range taken {
		if i != ownDot {
			room = min(room, math.Hypot(other.x-centre.x, other.y-centre.y))
		}
	}
	return room
}
