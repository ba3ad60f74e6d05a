package transcript

import (
	"path"
	"strings"

	"github.com/overrule/overrule/internal/data/steps"
)

// output lays out what a program printed: as JSON or a diff if it is one.
func (p *Page) output(text string, s shape) []Block {
	text = steps.Clean(text)
	if text == "" {
		return nil
	}
	value, isJSON := steps.ParseJSON(text)
	switch {
	case !isJSON:
		return []Block{p.code(text, "", s)}
	case hasLines(value):
		f := fields{Page: p, shape: s}
		return f.layOut(value)
	}
	return []Block{{Text: p.json(value, s)}}
}

// Log lays out a checker's or a program's output, whose result is at its end.
// In this method and the next, whole is the address of all the text, or empty.
func (p *Page) Log(text, whole string) []Block {
	p.whole = whole
	if report := p.testReport(steps.Clean(text)); report != nil {
		return report
	}
	return p.output(text, logShape)
}

// Document lays out a text that is the subject of its page. Its name gives its language.
func (p *Page) Document(name, text, whole string) []Block {
	p.whole = whole
	if _, isJSON := steps.ParseJSON(steps.Clean(text)); isJSON {
		return p.output(text, documentShape)
	}
	return []Block{p.code(steps.Clean(text), strings.TrimPrefix(path.Ext(name), "."), documentShape)}
}

// Verbatim folds a long text, and changes nothing in it.
func (p *Page) Verbatim(text, whole string) []Block {
	p.whole = whole
	if text == "" {
		return nil
	}
	return []Block{{Text: p.text(text, documentShape)}}
}
