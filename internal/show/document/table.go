package document

import (
	"slices"

	"github.com/overrule/overrule/internal/show/chart"
)

// Table is cells that are ready to show. Every row is as long as the header.
type Table struct {
	Header []Cell
	Rows   [][]Cell
	// Labels is how many leading columns are words, set to the left. The others are figures.
	Labels int
}

// Cell is a text, with what HTML adds to it.
type Cell struct {
	Text string
	// Title is the whole of a text that was shortened.
	Title string
	Link  string
	// Heat shades the cell, from 0 to 1.
	Heat *float64
	// Bar takes the place of the text, in a column that AddBarColumn made.
	Bar []chart.Segment

	headsBars bool
}

// Cells makes a cell of each text.
func Cells(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

func textsOf(cells []Cell) []string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = cell.Text
	}
	return texts
}

// NewTable makes a table with no rows, whose first labels columns are words.
func NewTable(labels int, header ...string) *Table {
	return &Table{Header: Cells(header...), Labels: labels}
}

// AddColumns appends to the header.
func (t *Table) AddColumns(header ...string) { t.Header = append(t.Header, Cells(header...)...) }

// AddBarColumn appends a column for bars, which a format without charts leaves out.
func (t *Table) AddBarColumn() { t.Header = append(t.Header, Cell{headsBars: true}) }

// AddRow appends a row of texts.
func (t *Table) AddRow(texts ...string) { t.AddCells(Cells(texts...)...) }

// AddCells appends a row.
func (t *Table) AddCells(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// DeleteColumn removes a column from the header and from every row.
func (t *Table) DeleteColumn(column int) {
	without := func(cells []Cell) []Cell { return slices.Concat(cells[:column], cells[column+1:]) }
	t.Header = without(t.Header)
	for i, row := range t.Rows {
		t.Rows[i] = without(row)
	}
	if column < t.Labels {
		t.Labels--
	}
}

func (t *Table) basic() Blocks {
	basic := &Table{Header: t.Header, Rows: slices.Clone(t.Rows), Labels: t.Labels}
	for column, header := range slices.Backward(t.Header) {
		if header.headsBars {
			basic.DeleteColumn(column)
		}
	}
	return Blocks{basic}
}
