package report

import (
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/runlist"
)

// A blind spot is the runs that one judge, their selector, got wrong. The table of them has
// a row for each judge and a column for each selector.

const (
	blindSpotsTitle = "on the runs that each selector got wrong"
	balancedKey     = "Balanced is the mean of the other columns, whose runs overlap."
	selectingKey    = "* The judge has no fresh trial on some runs that it selected, " +
		"and the trials that did so pull this figure down."
)

func selectorsOf(s *measure.Scores) []string {
	selectors := map[string]*measure.Estimate{}
	for _, j := range s.Judges {
		maps.Copy(selectors, j.OnMissesOf)
	}
	return sortedKeys(selectors)
}

func balancedText(e *measure.Estimate) string {
	if e == nil {
		return "withheld"
	}
	return estimateText(e)
}

// blindSpotText is a judge's accuracy on a selector's misses, starred if selectingKey applies.
func blindSpotText(j *measure.JudgeScore, selector string) string {
	text := estimateText(j.OnMissesOf[selector])
	if j.SelectingRuns > 0 && selector == j.Name {
		return "* " + text
	}
	return text
}

func (b *scoreBuilder) addBlindSpots() {
	selectors := selectorsOf(b.scores)
	if len(selectors) == 0 {
		return
	}
	t := document.NewTable(1, "judge", "balanced")
	for _, selector := range selectors {
		t.AddColumns(b.names.Short(selector))
	}
	var rows judgeRows
	starred := false
	for _, j := range b.scores.Judges {
		row := []string{b.names.Short(j.Name), balancedText(j.Balanced)}
		for _, selector := range selectors {
			row = append(row, blindSpotText(j, selector))
		}
		rows.add(j.Screener, row)
		starred = starred || j.SelectingRuns > 0 && slices.Contains(selectors, j.Name)
	}
	rows.fill(t)
	b.Add(document.Heading("Blind spots: accuracy "+blindSpotsTitle), t, document.Note(balancedKey))
	if starred {
		b.Add(document.Note(selectingKey))
	}
}

func (o *overview) blindSpots() *document.Section {
	s := newSection("blind-spots", "Blind spots", "Accuracy "+blindSpotsTitle)
	selectors := selectorsOf(o.Score)
	if len(selectors) == 0 {
		return s
	}
	t := document.NewTable(1, "judge", "balanced")
	for _, selector := range selectors {
		t.Header = append(t.Header, o.names.cell(selector))
	}
	key := balancedKey
	for _, j := range o.Score.Judges {
		row := []document.Cell{o.names.cell(j.Name), {Text: balancedText(j.Balanced)}}
		if j.Screener {
			row[0].Text += " (screener)"
		}
		for _, selector := range selectors {
			row = append(row, o.blindSpotCell(j, selector))
		}
		t.AddCells(row...)
		if j.SelectingRuns > 0 {
			key = balancedKey + " " + selectingKey
		}
	}
	s.Add(caption("The stronger the shade, the more of those runs the judge got wrong."))
	s.Add(t, document.Note(key))
	return s
}

func (o *overview) blindSpotCell(j *measure.JudgeScore, selector string) document.Cell {
	cell := document.Cell{Text: blindSpotText(j, selector)}
	if accuracy := j.OnMissesOf[selector]; accuracy != nil {
		answered := measure.Filter{Judge: j.Name, Result: measure.Answered, SelectedBy: selector}
		cell.Heat = new(1 - accuracy.Value)
		cell.Link = o.link(runlist.Filter{Filter: answered})
	}
	return cell
}
