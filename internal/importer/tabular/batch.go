package tabular

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// batchBytes is roughly how much of a file one batch holds. It is small enough to stay in
// the processor's cache from parsing until the builder has used it.
const batchBytes = 256 << 10

// batch holds consecutive rows of one file, by column. Batches are reused, so that reading
// allocates nothing for each row.
type batch struct {
	data   []byte
	fields []*field
	// lines has each row's line in the file.
	lines []int32
	// run holds the index of each row's run, once the builder has found it.
	run []int32
	// decimalComma is set where a comma in a number can only mark decimals.
	decimalComma bool

	// firstLine and layout belong to the JSON readers.
	firstLine int
	layout    []keyLayout
}

// field is one column of a batch. It may have fewer cells than the batch has rows.
type field struct {
	name  string // as written
	key   string // normalised
	cells []span
}

// span locates a cell in the batch's data. The zero span means that the row lacks the key,
// while emptyCell means that the row has it with no value.
type span struct{ from, to uint32 }

var emptyCell = span{1, 1}

func newBatch() *batch { return &batch{data: make([]byte, 0, batchBytes)} }

func (b *batch) reset() {
	b.data, b.lines = b.data[:0], b.lines[:0]
	for _, f := range b.fields {
		f.cells = f.cells[:0]
	}
}

func (b *batch) rows() int { return len(b.lines) }

// full reports whether the batch should take no more rows. It also counts cells, since
// empty ones add no data.
func (b *batch) full() bool {
	return len(b.data) >= batchBytes || b.rows()*len(b.fields) >= batchBytes
}

func (b *batch) addField(name string) (*field, error) {
	if len(b.fields) == maxColumns {
		return nil, errTooManyColumns
	}
	f := &field{name: strings.TrimSpace(name), key: normalise(name)}
	b.fields = append(b.fields, f)
	return f, nil
}

var errTooManyColumns = fmt.Errorf("the table has more than the limit of %d columns", maxColumns)

// addCell copies a cell's text into the batch.
func (b *batch) addCell(text string) span {
	from := len(b.data)
	b.data = append(b.data, text...)
	return trimmed(b.data, from, len(b.data))
}

// trimmed is data[from:to] without the white space around it.
func trimmed(data []byte, from, to int) span {
	if from < to && (!isPrintableASCII(data[from]) || !isPrintableASCII(data[to-1])) {
		text := bytes.TrimSpace(data[from:to])
		from = cap(data) - cap(text)
		to = from + len(text)
	}
	if from == to {
		return emptyCell
	}
	return span{uint32(from), uint32(to)}
}

func isPrintableASCII(c byte) bool { return c > ' ' && c < utf8.RuneSelf }

// text is a cell, empty where the row or the batch lacks the field.
func (b *batch) text(f *field, row int) []byte {
	if f == nil || row >= len(f.cells) {
		return nil
	}
	return b.data[f.cells[row].from:f.cells[row].to]
}

// has reports whether the row has the cell at all, even an empty one.
func (f *field) has(row int) bool { return f != nil && row < len(f.cells) && f.cells[row].to != 0 }

// set gives the newest row its cell.
func (f *field) set(row int, cell span) {
	for len(f.cells) < row {
		f.cells = append(f.cells, span{})
	}
	f.cells = append(f.cells, cell)
}

// merged combines fields whose names differ only in spelling. It returns nil if there are
// none.
func (b *batch) merged(f *file, fields []*field) (*field, error) {
	switch len(fields) {
	case 0:
		return nil, nil
	case 1:
		return fields[0], nil
	}
	merged := &field{name: fields[0].name, key: fields[0].key, cells: make([]span, b.rows())}
	for _, part := range fields {
		for row, cell := range part.cells {
			earlier, text := b.text(merged, row), b.text(part, row)
			if len(earlier) > 0 && len(text) > 0 && !bytes.Equal(earlier, text) {
				return nil, f.errorf(b, row, part,
					"two columns have this name, and hold %s and %s: rename one",
					quote(string(earlier)), quote(string(text)))
			}
			if len(earlier) == 0 && part.has(row) {
				merged.cells[row] = cell
			}
		}
	}
	return merged, nil
}

// joined makes a field of several, as "a+b". A plus sign within a part is
// escaped, so that different parts never give the same text.
func (b *batch) joined(parts []*field) *field {
	if len(parts) == 1 {
		return parts[0]
	}
	if !slices.ContainsFunc(parts, func(part *field) bool { return part != nil }) {
		return nil
	}
	var names []string
	for _, part := range parts {
		if part != nil {
			names = append(names, part.name)
		}
	}
	joined := &field{name: strings.Join(names, "+"), cells: make([]span, b.rows())}
	for row := range joined.cells {
		from := len(b.data)
		for _, part := range parts {
			for _, c := range b.text(part, row) {
				if c == '+' || c == '\\' {
					b.data = append(b.data, '\\')
				}
				b.data = append(b.data, c)
			}
			b.data = append(b.data, '+')
		}
		if len(b.data)-from > len(parts) {
			joined.cells[row] = span{uint32(from), uint32(len(b.data) - 1)}
		}
	}
	return joined
}
