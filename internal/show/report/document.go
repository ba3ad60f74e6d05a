// Package report shows findings as text, Markdown, JSON and CSV, all from the
// same values. It computes no statistics.
package report

import (
	"fmt"
	"io"

	"github.com/overrule/overrule/internal/data/finding"
)

// Format is a value of --format.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	CSV      Format = "csv"
)

// Document is one command's result. Every string in it is plain text: each
// format escapes what it must.
type Document struct {
	// Value is the struct that JSON output shows, beside "schema" and "warnings".
	Value any
	// Blocks are for people, in text and Markdown.
	Blocks []Block
	// Sheet is for spreadsheets: one flat table of unrounded values. Without
	// one, CSV output is the first table among the blocks.
	Sheet    *Sheet
	Warnings finding.List
}

// Block is a Heading, a Paragraph, a Note or a *Table.
type Block interface{ block() }

// Heading starts a section.
type Heading string

// Paragraph is a sentence or a few.
type Paragraph string

// Note is a paragraph of lesser weight, such as how to read a table.
type Note string

// Table is cells that are ready to show.
type Table struct {
	Header []string
	Rows   [][]string
	// Labels is how many leading columns are words, set to the left. The others are figures.
	Labels int
}

// Sheet is rows of strings, numbers, booleans, pointers to those, or nil.
type Sheet struct {
	Header []string
	Rows   [][]any
}

func (Heading) block()   {}
func (Paragraph) block() {}
func (Note) block()      {}
func (*Table) block()    {}

// Add appends blocks.
func (d *Document) Add(blocks ...Block) { d.Blocks = append(d.Blocks, blocks...) }

// Sayf appends a paragraph.
func (d *Document) Sayf(format string, args ...any) { d.Add(Paragraph(fmt.Sprintf(format, args...))) }

// Write shows the document. Only JSON and Markdown hold the warnings.
func (d *Document) Write(w io.Writer, format Format) error {
	switch format {
	case JSON:
		return d.writeJSON(w)
	case Markdown:
		return d.writeMarkdown(w)
	case CSV:
		return d.writeCSV(w)
	default:
		return d.writeText(w)
	}
}
