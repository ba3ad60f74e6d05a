package web

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"unicode"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/report"
)

var (
	//go:embed templates
	templateFiles embed.FS
	//go:embed static/viewer.css
	viewerStyle string
	//go:embed static/viewer.js
	script []byte
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(document.Templates().Funcs(template.FuncMap{
		"lines": lines, "number": words.Number, "cost": words.Cost, "origin": origin,
		"truth": func(t label.Truth) string { return truthWords[t] },
		"words": func(code any) string { return strings.ReplaceAll(document.Plain(fmt.Sprint(code)), "_", " ") },
		"when":  report.Time,
	}).ParseFS(templateFiles, "templates/*.html"))
})

// lines is document.Plain for a text that keeps its line breaks and tabs.
func lines(text string) string {
	var shown strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			shown.WriteString(document.Plain(string(r)))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// frame is what surrounds every page.
type frame struct {
	Title, Subject string
	// Tab is the part of the viewer that the page is in.
	Tab string
	// Query keeps the set that is being looked at in the page's links.
	Query string
	// Version is that of the study in the page, and Status where its script asks for the present one.
	Version, Status string
}

func frameOf(r *http.Request, s *snapshot, scope Scope, tab, title string) frame {
	f, status := frame{Title: title, Subject: s.Subject, Tab: tab, Version: s.version.String()}, url.Values{"set": {scope.Set}}
	if set := r.URL.Query().Get("set"); set != "" {
		f.Query = "?" + url.Values{"set": {set}}.Encode()
	}
	if scope.Whole {
		status.Set("whole", "1")
	}
	f.Status = "/status?" + status.Encode()
	return f
}

func scopeOf(r *http.Request) Scope { return Scope{Set: r.URL.Query().Get("set")} }

// render writes a page whole or not at all.
func render(w http.ResponseWriter, status int, name string, data any) error {
	var out bytes.Buffer
	if err := templates().ExecuteTemplate(&out, name, data); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = out.WriteTo(w)
	return nil
}

var errNotFound = errors.New("the study has nothing at this address")

// handler shows its error as a page.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := h(w, r)
	if err == nil {
		return
	}
	status := http.StatusInternalServerError
	if errors.Is(err, errNotFound) {
		status = http.StatusNotFound
	} else if bad.Is(err) {
		status = http.StatusBadRequest
	}
	if render(w, status, "error.html", struct {
		Frame   frame
		Message string
	}{frame{Title: http.StatusText(status)}, err.Error()}) != nil {
		http.Error(w, err.Error(), status)
	}
}

func serveStyle(w http.ResponseWriter, _ *http.Request) error {
	send(w, "text/css; charset=utf-8", []byte(document.Style()+viewerStyle))
	return nil
}

func serveScript(w http.ResponseWriter, _ *http.Request) error {
	send(w, "text/javascript; charset=utf-8", script)
	return nil
}
