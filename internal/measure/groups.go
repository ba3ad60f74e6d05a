package measure

import (
	"github.com/overrule/overrule/internal/data/table"
)

// groupings finds the columns to group by: those named, or else the fallback where it has a value.
func groupings(t *table.Table, named []string, fallback string) (map[string]*table.Column, error) {
	columns := map[string]*table.Column{}
	if column := t.Columns[fallback]; len(named) == 0 && column != nil && len(column.Values) > 1 {
		columns[fallback] = column
	}
	for _, name := range named {
		column, err := t.Column(name)
		if err != nil {
			return nil, err
		}
		columns[name] = column
	}
	return columns, nil
}

func (r *Runs) byEach(columns map[string]*table.Column) map[string]map[string]*Runs {
	groups := map[string]map[string]*Runs{}
	for name, column := range columns {
		groups[name] = r.By(column)
	}
	return groups
}

// By groups the runs by their value in a column.
func (r *Runs) By(column *table.Column) map[string]*Runs {
	codes := gather(column.Codes, r.rows)
	sizes := make([]int, len(column.Values))
	for _, code := range codes {
		sizes[code]++
	}
	// This is a counting sort: each group fills its own part of rows and of ends.
	// lastTask identifies a task by its end, which is never 0.
	type cursor struct{ firstRow, row, firstEnd, end, lastTask int32 }
	cursors := make([]cursor, len(sizes))
	var nextRow, nextEnd int32
	for code, size := range sizes {
		cursors[code] = cursor{firstRow: nextRow, row: nextRow, firstEnd: nextEnd, end: nextEnd}
		nextRow += int32(size)
		nextEnd += int32(min(size, len(r.ends)))
	}
	rows, ends := make([]int32, nextRow), make([]int32, nextEnd)
	var i int32
	for _, task := range r.ends {
		for ; i < task; i++ {
			c := &cursors[codes[i]]
			rows[c.row] = r.rows[i]
			c.row++
			c.end += int32(oneIf(c.lastTask != task))
			c.lastTask = task
			ends[c.end-1] = c.row - c.firstRow
		}
	}
	byValue := map[string]*Runs{}
	for code, c := range cursors {
		if c.row > c.firstRow {
			byValue[column.Values[code]] = &Runs{
				scoredTable: r.scoredTable,
				rows:        rows[c.firstRow:c.row],
				ends:        ends[c.firstEnd:c.end],
			}
		}
	}
	return byValue
}
