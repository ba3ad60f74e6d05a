package page

import (
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/show/report"
)

// Document is the page without its charts, for the formats that every command
// has. Its doubts come at the top, and so only JSON lists them as warnings too.
func (p *Page) Document(format report.Format) *report.Document {
	f := p.findings
	d := &report.Document{Value: f, Sheet: report.Score(f.Score, true).Sheet}
	if len(f.Score.Judges) == 0 {
		d.Sheet = report.Claims(f.Claims, true).Sheet
	}
	if format != report.Markdown && format != report.Text {
		d.Warnings = f.AllWarnings()
	}
	d.Add(report.Heading(p.Answer))
	for _, sentence := range p.Lede {
		d.Add(report.Paragraph(sentence))
	}
	d.AddBasis(f.Score.Basis)
	if len(p.Doubts) > 0 {
		d.Add(report.Heading("Before you believe it"))
	}
	for _, doubt := range p.Doubts {
		d.Sayf("%s: %s", doubt.Kind(), doubt.Message)
	}
	for _, section := range p.Sections {
		d.Add(report.Heading(section.Title))
		d.Add(section.blocks()...)
	}
	names := NamesOf(f.Score)
	for _, j := range f.Score.Judges {
		if names.Short(j.Name) != j.Name {
			d.Add(report.Note(names.Full(j.Name)))
		}
	}
	key := fmt.Sprintf("In brackets: the %s interval.", report.Percent(f.Score.Confidence))
	if len(f.Score.Judges) > 0 {
		key = "FPR: the share of failed runs passed. TPR: of successful runs. " + key
	}
	d.Add(report.Note(key))
	return d
}

// Kind is the word that a doubt goes under.
func (d Doubt) Kind() string {
	if d.Grave {
		return "Error"
	}
	return "Warning"
}

func (s *Section) blocks() (blocks []report.Block) {
	for _, part := range s.Parts {
		switch {
		case part.Caption:
		case part.Heading != "":
			blocks = append(blocks, report.Paragraph(strings.TrimSuffix(part.Heading, ".")+":"))
		case part.Text != "":
			blocks = append(blocks, report.Paragraph(part.Text))
		case part.Note != "":
			blocks = append(blocks, report.Note(part.Note))
		case part.Table != nil:
			blocks = append(blocks, part.Table.plain())
		}
	}
	return blocks
}

// plain leaves out the columns that have no name: those serve a chart.
func (t *Table) plain() *report.Table {
	words := func(cells []Cell) (kept []string) {
		for i, cell := range cells {
			if t.Header[i].Text != "" {
				kept = append(kept, cell.Text)
			}
		}
		return kept
	}
	plain := &report.Table{Header: words(t.Header), Labels: len(words(t.Header[:t.Labels]))}
	for _, row := range t.Rows {
		plain.Rows = append(plain.Rows, words(row))
	}
	return plain
}
