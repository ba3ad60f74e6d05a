package report

import (
	"cmp"
	"maps"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// mostGroupRows is how many rows of grouped figures people are shown unasked.
const mostGroupRows = 12

// groupColumns lists the columns that the scores are grouped by.
func groupColumns(s *measure.Scores) []string {
	if len(s.Judges) == 0 {
		return nil
	}
	return sortedKeys(s.Judges[0].By)
}

// groupValues lists a column's values. A calibrated judge may lack some of them.
func groupValues(s *measure.Scores, column string) []string {
	values := map[string]*measure.Slice{}
	for _, j := range s.Judges {
		maps.Copy(values, j.By[column])
	}
	return sortedValues(values)
}

func (b *scoreBuilder) addGroups(inFull bool) {
	judges := len(b.scores.Judges)
	for _, column := range groupColumns(b.scores) {
		values := groupValues(b.scores, column)
		switch {
		case len(values) == 1:
			b.Notef("Every run has the %s %s.", column, orNone(values[0]))
		case !inFull && len(values)*judges > mostGroupRows:
			b.addGroupsInBrief(column, values)
		case judges == 1:
			b.Headingf("By %s", column)
			b.addGroupsOfOneJudge(column, values)
		default:
			b.Headingf("By %s", column)
			b.addNestedGroups(column, values)
		}
	}
}

// addGroupsInBrief shows FPR by judge and value. Whichever are few enough go across the page.
func (b *scoreBuilder) addGroupsInBrief(column string, values []string) {
	const mostAcross = 5
	cells := [][]string{{""}}
	for _, value := range values {
		cells[0] = append(cells[0], orNone(value))
	}
	for _, j := range b.scores.Judges {
		row := []string{b.names.Short(j.Name)}
		for _, value := range values {
			row = append(row, estimateText(cmp.Or(j.By[column][value], &measure.Slice{}).FPR))
		}
		cells = append(cells, row)
	}
	if len(values) > mostAcross {
		cells = transpose(cells)
	}
	if len(cells[0])-1 <= mostAcross && len(values) <= mostListed {
		b.Headingf("FPR by %s", column)
		b.Add(gridTable(cells))
	}
	b.Notef("--by %s --details gives every figure for each of its %s.",
		column, words.Counted(len(values), "value"))
}

func (b *scoreBuilder) addGroupsOfOneJudge(column string, values []string) {
	var rows []sliceRow
	for _, value := range values {
		rows = append(rows, labelled(b.scores.Judges[0].By[column][value], orNone(value)))
	}
	b.Add(rateTable(column, rows), countTable(column, rows))
	addIfRows(b.Blocks, missingTable(column, rows))
}

// addNestedGroups sets the judges under each value, which is narrower than a column for each.
func (b *scoreBuilder) addNestedGroups(column string, values []string) {
	label := column + ", judge"
	var rates, counts, missing document.Table
	for _, value := range values {
		var rows []sliceRow
		for _, j := range b.scores.Judges {
			if s := j.By[column][value]; s != nil {
				rows = append(rows, labelled(s, b.names.Short(j.Name)))
			}
		}
		addGroup(&rates, orNone(value), rateTable(label, rows))
		addGroup(&counts, orNone(value), countTable(label, rows))
		addGroup(&missing, orNone(value), missingTable(label, rows))
	}
	for _, t := range []*document.Table{&rates, &counts, &missing} {
		padRows(t)
		addIfRows(b.Blocks, t)
	}
}
