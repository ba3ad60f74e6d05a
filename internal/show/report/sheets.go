package report

import (
	"slices"

	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// estimateHeader names the three columns that estimateCells fills for each estimate.
func estimateHeader(names ...string) (header []string) {
	for _, name := range names {
		header = append(header, name, name+"_low", name+"_high")
	}
	return header
}

// estimateCells lays estimates out for a sheet.
func estimateCells(estimates ...*measure.Estimate) (cells []any) {
	for _, e := range estimates {
		if e == nil {
			cells = append(cells, nil, nil, nil)
		} else {
			cells = append(cells, e.Value, e.Low, e.High)
		}
	}
	return cells
}

// prependColumns puts the same cells at the start of every row.
func prependColumns(s *document.Sheet, header []string, cells ...any) {
	s.Header = slices.Concat(header, s.Header)
	for i, row := range s.Rows {
		s.Rows[i] = slices.Concat(cells, row)
	}
}

// singleValue starts a document whose JSON has one key, and whose sheet has one cell.
func singleValue(name string, value any) *document.Document {
	d := &document.Document{Value: map[string]any{name: value}, Sheet: document.NewSheet(name)}
	d.Sheet.AddRow(value)
	return d
}
