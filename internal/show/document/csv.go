package document

import (
	"encoding/csv"
	"fmt"
	"io"
	"reflect"
	"strconv"

	"github.com/overrule/overrule/internal/base/escape"
)

func writeCSV(w io.Writer, d *Document) error {
	sheet := d.Flat()
	records := [][]string{csvRecord(sheet.Header)}
	for _, row := range sheet.Rows {
		records = append(records, csvRecord(row))
	}
	return csv.NewWriter(w).WriteAll(records)
}

// Flat is the document as one table: its sheet, or else the text of its first table.
func (d *Document) Flat() *Sheet {
	if d.Sheet != nil {
		return d.Sheet
	}
	t := firstTable(d)
	sheet := NewSheet(textsOf(t.Header)...)
	for _, row := range t.Rows {
		cells := make([]any, len(row))
		for i, text := range textsOf(row) {
			cells[i] = text
		}
		sheet.AddRow(cells...)
	}
	return sheet
}

// firstTable is empty for a document that has none.
func firstTable(d *Document) *Table {
	for _, block := range d.basic() {
		if t, ok := block.(*Table); ok {
			return t
		}
	}
	return &Table{}
}

func csvRecord[T any](cells []T) []string {
	record := make([]string, len(cells))
	for i, cell := range cells {
		switch value := reflect.Indirect(reflect.ValueOf(cell)); value.Kind() {
		case reflect.Invalid:
			// An unknown value is an empty cell.
		case reflect.String:
			record[i] = escape.Cell(value.String())
		case reflect.Float64:
			record[i] = strconv.FormatFloat(value.Float(), 'f', -1, 64)
		default:
			record[i] = fmt.Sprint(value)
		}
	}
	return record
}
