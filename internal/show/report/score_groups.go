package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/measure"
)

// mostGroupRows is how many rows of grouped figures people are shown when they did not ask for them.
const mostGroupRows = 12

// columns lists the columns that the scores are grouped by.
func (v scoreView) columns() []string {
	if len(v.Judges) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(v.Judges[0].By))
}

// values lists a column's values. A calibrated judge may lack some of them.
func (v scoreView) values(column string) []string {
	values := map[string]*measure.Slice{}
	for _, j := range v.Judges {
		maps.Copy(values, j.By[column])
	}
	return slices.Sorted(maps.Keys(values))
}

func (v scoreView) addGroups(inFull bool) {
	for _, column := range v.columns() {
		values := v.values(column)
		switch {
		case len(values) == 1:
			v.Add(Note(fmt.Sprintf("Every run has the %s %s.", column, orNone(values[0]))))
		case !inFull && len(values)*len(v.Judges) > mostGroupRows:
			v.addGroupsInBrief(column, values)
		case len(v.Judges) == 1:
			v.Add(Heading("By " + column))
			v.addLoneJudgeGroups(column, values)
		default:
			v.Add(Heading("By " + column))
			v.addNestedGroups(column, values)
		}
	}
}

// addGroupsInBrief lays FPR out by judge and value, with whichever are few enough across the page.
func (v scoreView) addGroupsInBrief(column string, values []string) {
	const mostAcross = 5
	cells := [][]string{{""}}
	for _, value := range values {
		cells[0] = append(cells[0], orNone(value))
	}
	for _, j := range v.Judges {
		row := []string{v.names.of(j.Name)}
		for _, value := range values {
			row = append(row, Estimate(cmp.Or(j.By[column][value], &measure.Slice{}).FPR))
		}
		cells = append(cells, row)
	}
	if len(values) > mostAcross {
		cells = transpose(cells)
	}
	if len(cells[0])-1 <= mostAcross && len(values) <= mostListed {
		v.Add(Heading("FPR by "+column), &Table{Header: cells[0], Rows: cells[1:], Labels: 1})
	}
	v.Add(Note(fmt.Sprintf("--by %s gives every figure for each of its %s.", column, Counted(len(values), "value"))))
}

func transpose(cells [][]string) [][]string {
	turned := make([][]string, len(cells[0]))
	for _, row := range cells {
		for i, cell := range row {
			turned[i] = append(turned[i], cell)
		}
	}
	return turned
}

func (v scoreView) addLoneJudgeGroups(column string, values []string) {
	var rows []SliceRow
	for _, value := range values {
		rows = append(rows, SliceRow{Labels: []string{orNone(value)}, Slice: v.Judges[0].By[column][value]})
	}
	v.Add(SliceTable([]string{column}, rows), CountTable([]string{column}, rows))
	if open := missingTable(column, rows); open != nil {
		v.Add(open)
	}
}

// addNestedGroups sets the judges under each value, which is narrower than a column for each.
func (v scoreView) addNestedGroups(column string, values []string) {
	header := column + ", judge"
	var rates, counts, open Table
	for _, value := range values {
		var rows []SliceRow
		for _, j := range v.Judges {
			if s := j.By[column][value]; s != nil {
				rows = append(rows, SliceRow{Labels: []string{"  " + v.names.of(j.Name)}, Slice: s})
			}
		}
		rates.nest(orNone(value), SliceTable([]string{header}, rows))
		counts.nest(orNone(value), CountTable([]string{header}, rows))
		open.nest(orNone(value), missingTable(header, rows))
	}
	for _, t := range []*Table{&rates, &counts, &open} {
		if len(t.Rows) > 0 {
			t.fill()
			v.Add(t)
		}
	}
}

// nest appends the rows of part, if there is one, under a row that holds only a title.
func (t *Table) nest(title string, part *Table) {
	if part == nil {
		return
	}
	if len(part.Header) > len(t.Header) {
		t.Header, t.Labels = part.Header, part.Labels
	}
	t.Rows = append(append(t.Rows, []string{title}), part.Rows...)
}

// fill pads short rows with empty cells.
func (t *Table) fill() {
	for i, row := range t.Rows {
		t.Rows[i] = append(row, make([]string, len(t.Header)-len(row))...)
	}
}
