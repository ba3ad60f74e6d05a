package page

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/overrule/overrule/internal/show/report"
)

var (
	//go:embed page.css
	styleSheet string
	//go:embed page.html
	pageTemplates string
	//go:embed charts.html
	chartTemplates string
)

// Style is the style sheet of a page. A checkout may have changed its line
// endings, which a browser would change back before it checks the hash.
func Style() string { return strings.ReplaceAll(styleSheet, "\r\n", "\n") }

// Templates is a new set that defines "overview" for a *Page and "table" for a
// *Table, and the function "plain", which spells out control characters.
func Templates() *template.Template {
	functions := template.FuncMap{"plain": report.Plain, "figure": splitFigure}
	return template.Must(template.New("page").Funcs(functions).Parse(pageTemplates + chartTemplates))
}

var templates = sync.OnceValue(Templates)

// figure is a cell's text with the interval at its end set apart.
type figure struct{ Value, Interval string }

func splitFigure(text string) figure {
	text = report.Plain(text)
	if at := strings.LastIndex(text, " ("); at > 0 && strings.HasSuffix(text, ")") {
		return figure{text[:at], text[at+1:]}
	}
	return figure{Value: text}
}

// WriteHTML writes the page as one file, whose own policy forbids scripts and all requests.
func (p *Page) WriteHTML(w io.Writer) error {
	sum := sha256.Sum256([]byte(Style()))
	return templates().ExecuteTemplate(w, "report", struct {
		*Page
		Policy string
		Style  template.CSS
	}{p, "default-src 'none'; base-uri 'none'; img-src data:; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'", template.CSS(Style())})
}
