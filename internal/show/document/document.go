package document

import (
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
)

// Document is one command's result. Every string in it is plain text: each
// format escapes what it must.
type Document struct {
	// Title names the document in HTML.
	Title string
	// Blocks are the answer for people, in text, Markdown and HTML.
	Blocks
	// Details follow the answer. Text has them only with --details.
	Details Blocks
	// Next is what to run next, the likeliest first. Only text has it.
	Next []Step
	// Value is the struct or map that JSON output shows, beside "schema" and "warnings".
	Value any
	// Sheet is for spreadsheets: one flat table of unrounded values. Without
	// one, CSV output is the first table among the blocks.
	Sheet    *Sheet
	Warnings finding.List
	// Stated are those of the warnings that the answer has said in its own words. A brief
	// result does not repeat them.
	Stated finding.List
	// Doubts counts what else the answer says against itself, such as a missed gate. It leaves
	// that much less room for warnings.
	Doubts int
	// IsComment makes the Markdown fit for a comment on a code host: short, and with no mentions.
	IsComment bool
}

// All is the answer and then its details.
func (d *Document) All() Blocks { return slices.Concat(d.Blocks, d.Details) }

func (d *Document) basic() Blocks { return d.All().basic() }

// Blocks is the content of a document or of a section, in reading order.
type Blocks []Block

// Add appends blocks.
func (b *Blocks) Add(blocks ...Block) { *b = append(*b, blocks...) }

// Headingf appends a heading.
func (b *Blocks) Headingf(format string, args ...any) {
	b.Add(Heading(fmt.Sprintf(format, args...)))
}

// Sayf appends a paragraph.
func (b *Blocks) Sayf(format string, args ...any) {
	b.Add(Paragraph(fmt.Sprintf(format, args...)))
}

// Notef appends a note.
func (b *Blocks) Notef(format string, args ...any) {
	b.Add(Note(fmt.Sprintf(format, args...)))
}

func (b Blocks) basic() Blocks {
	var basic Blocks
	for _, block := range b {
		basic = append(basic, block.basic()...)
	}
	return basic
}

// Sheet is rows of strings, numbers, booleans, pointers to those, or nil.
type Sheet struct {
	Header []string
	Rows   [][]any
}

// NewSheet makes a sheet with no rows.
func NewSheet(header ...string) *Sheet { return &Sheet{Header: header} }

// AddRow appends a row.
func (s *Sheet) AddRow(cells ...any) { s.Rows = append(s.Rows, cells) }
