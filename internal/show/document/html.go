package document

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
	"sync"
)

var (
	//go:embed html/style.css
	styleSheet string
	//go:embed html/blocks.html
	blockTemplates string
	//go:embed html/charts.html
	chartTemplates string
)

// Style is the style sheet of the HTML format. A checkout may have changed its line
// endings, which a browser would change back before it checks the hash.
func Style() string { return strings.ReplaceAll(styleSheet, "\r\n", "\n") }

// Templates is a new set for a caller that puts a document inside its own page. It defines
// "blocks" for a *Document, and the function "plain", which is Plain.
func Templates() *template.Template {
	return template.Must(template.New("document").Funcs(template.FuncMap{
		"plain":    Plain,
		"figure":   splitFigure,
		"contents": contents,

		"answer":    as[*Answer],
		"section":   as[*Section],
		"glossary":  as[*Glossary],
		"heading":   as[Heading],
		"paragraph": as[Paragraph],
		"note":      as[Note],
		"legend":    as[Legend],
		"intervals": func(block Block) any { return as[Intervals](block).Intervals },
		"plots":     as[Plots],
		"table":     as[*Table],
	}).Parse(blockTemplates + chartTemplates))
}

var templates = sync.OnceValue(Templates)

// writeHTML writes one file, whose own policy forbids scripts and all requests.
func writeHTML(w io.Writer, d *Document) error {
	style := Style()
	sum := sha256.Sum256([]byte(style))
	policy := "default-src 'none'; base-uri 'none'; img-src data:; " +
		"style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	return templates().ExecuteTemplate(w, "file", struct {
		*Document
		Policy string
		Style  template.CSS
	}{d, policy, template.CSS(style)})
}

// IsPage reports whether a file starts as those of writeHTML do.
func IsPage(file io.Reader) bool {
	const longestHead = 16 << 10
	head, err := io.ReadAll(io.LimitReader(file, longestHead))
	return err == nil && bytes.HasPrefix(head, []byte("<!doctype html>")) &&
		bytes.Contains(head, []byte("· Overrule</title>"))
}

// as stands in for a type switch, which templates lack. It gives the zero T, which
// "with" skips, for a block of another type. A caption counts as the block that it holds,
// and a caution as a paragraph.
func as[T Block](block Block) T {
	if caption, ok := block.(Caption); ok {
		block = caption.Block
	}
	if caution, ok := block.(Caution); ok {
		block = caution.paragraph()
	}
	typed, _ := block.(T)
	return typed
}

// anchor is an entry in the table of contents.
type anchor struct{ ID, Name string }

// contents is empty for a document that is too short to need them.
func contents(d *Document) []anchor {
	const fewestSections = 3
	var anchors []anchor
	sections := 0
	for _, block := range d.Blocks {
		switch block := block.(type) {
		case *Section:
			anchors = append(anchors, anchor{block.ID, block.Short})
			sections++
		case *Glossary:
			anchors = append(anchors, anchor{block.ID, block.Title})
		}
	}
	if sections < fewestSections {
		return nil
	}
	return anchors
}

// figure is a cell's text with the interval at its end set apart.
type figure struct{ Value, Interval string }

func splitFigure(text string) figure {
	text = Plain(text)
	if at := strings.LastIndex(text, " ("); at > 0 && strings.HasSuffix(text, ")") {
		return figure{text[:at], text[at+1:]}
	}
	return figure{Value: text}
}
