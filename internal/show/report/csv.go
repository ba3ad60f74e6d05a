package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
)

func (d *Document) writeCSV(w io.Writer) error {
	sheet := d.sheet()
	records := [][]string{csvRecord(sheet.Header)}
	for _, row := range sheet.Rows {
		records = append(records, csvRecord(row))
	}
	return csv.NewWriter(w).WriteAll(records)
}

func (d *Document) sheet() *Sheet {
	if d.Sheet != nil {
		return d.Sheet
	}
	for _, block := range d.Blocks {
		if t, ok := block.(*Table); ok {
			sheet := &Sheet{Header: t.Header}
			for _, row := range t.Rows {
				cells := make([]any, len(row))
				for i, cell := range row {
					cells[i] = cell
				}
				sheet.Rows = append(sheet.Rows, cells)
			}
			return sheet
		}
	}
	return &Sheet{}
}

func csvRecord[T any](cells []T) []string {
	record := make([]string, len(cells))
	for i, cell := range cells {
		switch value := reflect.Indirect(reflect.ValueOf(cell)); value.Kind() {
		case reflect.Invalid:
		case reflect.String:
			record[i] = asText(value.String())
		case reflect.Float64:
			record[i] = strconv.FormatFloat(value.Float(), 'f', -1, 64)
		default:
			record[i] = fmt.Sprint(value)
		}
	}
	return record
}

// asText keeps a spreadsheet from running a cell as a formula.
func asText(cell string) string {
	cell = Plain(cell)
	if start := strings.TrimSpace(cell); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		return "'" + cell
	}
	return cell
}
