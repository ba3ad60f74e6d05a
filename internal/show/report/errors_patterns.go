package report

import (
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/chart"
	"github.com/overrule/overrule/internal/show/document"
)

const (
	// mostPatterns are shown to people in each direction, each with mostOverlapping others.
	mostPatterns    = 8
	mostOverlapping = 3
	mostOfAColumn   = 3
	// longestFeature bounds a feature's words, since a column may hold any text.
	longestFeature = 80
)

// patterns has a table for each direction, since their rates are of different runs.
func (p *errorsPage) patterns() *document.Section {
	s := newSection("patterns", "Patterns", "What the errors share")
	hidden := len(p.Patterns)
	for _, direction := range measure.Directions {
		w, shown := wordsFor[direction], p.shownPatterns(direction)
		if len(shown) == 0 {
			continue
		}
		hidden -= len(shown)
		s.Headingf("%s, as a share of %ss", capitalised(w.errors), w.run)
		s.Add(patternChart(shown), p.patternTable(w, shown))
		addOverlaps(&s.Blocks, shown)
	}
	if hidden > 0 {
		s.Notef("overrule errors --format json has %s.", words.Counted(hidden, "weaker pattern"))
	}
	s.Notef("%s The p-value allows for the %s tried. A pattern shows where to look: "+
		"it need not be the cause.", intervalKey(p.Confidence), words.Counted(p.Tried, "feature"))
	return s
}

// shownPatterns keeps the values of one column from crowding out the other patterns.
func (p *errorsPage) shownPatterns(direction measure.Result) (shown []*measure.Pattern) {
	bySubject := map[string]int{}
	for _, pattern := range p.Patterns {
		if pattern.Direction != direction {
			continue
		}
		bySubject[pattern.Subject]++
		if pattern.Subject == "" || bySubject[pattern.Subject] <= mostOfAColumn {
			shown = append(shown, pattern)
		}
	}
	return firstN(shown, mostPatterns)
}

func patternChart(patterns []*measure.Pattern) document.Intervals {
	c := &chart.Intervals{
		Title:  "The share judged wrongly",
		Legend: []chart.Key{{Name: "with it", Series: 1}, {Name: "without it"}},
	}
	for _, pattern := range patterns {
		row := chart.IntervalRow{Label: clipped(pattern.Feature, longestFeature)}
		row.Add(pattern.With, estimateText(pattern.With), 1)
		row.Add(pattern.Without, estimateText(pattern.Without), 0)
		c.Rows = append(c.Rows, row)
	}
	c.Scale(chart.ShareAxis(0, c.Extent()))
	return document.Intervals{Intervals: c}
}

// patternTable has two rows for each pattern: the runs with it, and those without.
func (p *errorsPage) patternTable(w errorWords, patterns []*measure.Pattern) *document.Table {
	t := document.NewTable(1, "a "+w.run+" that", "runs", "wrongly "+w.did, "rate", "p-value")
	for _, pattern := range patterns {
		add := func(
			name string, runs measure.ErrorFilter, n measure.ErrorCounts, rate *measure.Estimate,
			pHolm string,
		) {
			runs.Direction = pattern.Direction
			wrong := p.count(n.Wrong, runs)
			runs.RightToo = true
			t.AddCells(document.Cell{Text: name}, p.count(n.Runs, runs), wrong,
				document.Cell{Text: estimateText(rate)}, document.Cell{Text: pHolm})
		}
		add(clipped(pattern.Feature, longestFeature), measure.ErrorFilter{With: pattern.Feature},
			pattern.WithCounts, pattern.With, pValue(pattern.PHolm))
		add(indent+clipped(pattern.Opposite, longestFeature),
			measure.ErrorFilter{Without: pattern.Feature}, pattern.WithoutCounts, pattern.Without, "")
	}
	return t
}

func addOverlaps(b *document.Blocks, patterns []*measure.Pattern) {
	for _, pattern := range patterns {
		if len(pattern.Overlapping) == 0 {
			continue
		}
		others := strings.Join(firstN(pattern.Overlapping, mostOverlapping), "; ")
		if more := len(pattern.Overlapping) - mostOverlapping; more > 0 {
			others += fmt.Sprintf("; and %d more", more)
		}
		b.Notef("Not listed, as they overlap with “%s” and add nothing to it: %s.",
			clipped(pattern.Feature, longestFeature), clipped(others, 4*longestFeature))
	}
}
