package document

import (
	"strings"

	"github.com/overrule/overrule/internal/show/chart"
)

// Block is a node of a document's tree.
type Block interface {
	// basic says the same with the basic blocks alone: Heading, Paragraph, Note, Diff
	// and *Table. A format that has no layout or charts writes only those.
	basic() Blocks
}

// Heading titles the blocks that follow it.
type Heading string

// Paragraph is a sentence or a few.
type Paragraph string

// Note is a paragraph of lesser weight, such as how to read a table.
type Note string

// Diff is the lines of a unified diff. It is for a command's own result, and HTML has none.
type Diff string

func (d Diff) basic() Blocks      { return Blocks{d} }
func (h Heading) basic() Blocks   { return Blocks{h} }
func (p Paragraph) basic() Blocks { return Blocks{p} }
func (n Note) basic() Blocks      { return Blocks{n} }

// Section is one question with its charts and tables. Sections do not nest.
type Section struct {
	// ID is its anchor, and Short its name in the table of contents.
	ID, Short, Title string
	Blocks
}

// The basic blocks have one level of heading, so those inside a section become paragraphs.
func (s *Section) basic() Blocks {
	basic := Blocks{Heading(s.Title)}
	for _, block := range s.Blocks.basic() {
		if heading, ok := block.(Heading); ok {
			block = Paragraph(strings.TrimSuffix(string(heading), ".") + ":")
		}
		basic.Add(block)
	}
	return basic
}

// Intervals is a chart of estimates in rows on one axis.
type Intervals struct{ *chart.Intervals }

// Plots is charts that are set side by side.
type Plots []*chart.Plot

// Legend explains the fills of the bars in the tables that follow it.
type Legend []chart.Key

// Caption holds a Paragraph or a Note about a chart, and is shown only where charts are.
type Caption struct{ Block }

func (Intervals) basic() Blocks { return nil }
func (Plots) basic() Blocks     { return nil }
func (Legend) basic() Blocks    { return nil }
func (Caption) basic() Blocks   { return nil }

// Glossary is the closing section, which defines a document's terms.
type Glossary struct {
	ID, Title string
	Terms     []Term
	// Footnotes take its place among the basic blocks, where it would be too long.
	Footnotes Blocks
}

// Term is a word with what it means here.
type Term struct{ Name, Meaning string }

func (g *Glossary) basic() Blocks { return g.Footnotes.basic() }
