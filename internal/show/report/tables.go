package report

import (
	"cmp"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/show/document"
)

// mostListed is how many tasks or runs people are shown when they did not ask for all.
const mostListed = 20

// indent starts the first cell of a row that belongs to the title above it.
const indent = "  "

// orNone shows a column's value, which may be empty.
func orNone(value string) string { return cmp.Or(value, "(none)") }

// addIfRows adds a table that has rows, with the blocks that go after it.
func addIfRows(b *document.Blocks, t *document.Table, after ...document.Block) {
	if len(t.Rows) > 0 {
		b.Add(t)
		b.Add(after...)
	}
}

// addGroup appends the rows of group, if it has any, indented under a row that holds only
// a title. The table takes the wider of the two headers.
func addGroup(t *document.Table, title string, group *document.Table) {
	if len(group.Rows) == 0 {
		return
	}
	t.AddRow(title)
	for _, row := range group.Rows {
		row[0].Text = indent + row[0].Text
		t.AddCells(row...)
	}
	if len(group.Header) > len(t.Header) {
		t.Header, t.Labels = group.Header, group.Labels
	}
}

// padRows fills short rows with empty cells. It follows the last addGroup.
func padRows(t *document.Table) {
	for i, row := range t.Rows {
		t.Rows[i] = append(row, make([]document.Cell, len(t.Header)-len(row))...)
	}
}

// judgeRows collects a row for each judge. Screeners are set apart, since a hard set is
// harder for the judges that it was picked against.
type judgeRows struct{ screeners, others document.Table }

func (r *judgeRows) add(screener bool, row []string) {
	if screener {
		r.screeners.AddRow(row...)
	} else {
		r.others.AddRow(row...)
	}
}

func (r *judgeRows) fill(t *document.Table) {
	if len(r.screeners.Rows) == 0 {
		t.Rows = r.others.Rows
		return
	}
	addGroup(t, "screeners", &r.screeners)
	addGroup(t, "selected nothing", &r.others)
	padRows(t)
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

// gridTable makes a table of cells whose first row and first column are titles.
func gridTable(cells [][]string) *document.Table {
	t := document.NewTable(1, cells[0]...)
	for _, row := range cells[1:] {
		t.AddRow(row...)
	}
	return t
}

// addRestInJSON says where to find all of a list of which only the first are shown.
func addRestInJSON(b *document.Blocks, all, shown int) {
	if all > shown {
		b.Notef("--format json lists all %s.", words.Number(all))
	}
}
