// Package practice is a small shop's back office with faults put in on purpose,
// tasks for it, and scripted agents. It is what the demo was recorded on.
package practice

import (
	"bytes"
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the database/sql driver
)

// databaseFile holds the application's state, in the folder that it is opened in.
const databaseFile = "practice.db"

var (
	//go:embed reset.sql
	resetScript string
	//go:embed pages.html
	pagesSource string
)

// App is the application on its database.
type App struct {
	db    *sql.DB
	pages *template.Template
}

// Open opens the database in dir. It is empty until the first Reset.
func Open(dir string) (*App, error) {
	path, err := filepath.Abs(filepath.Join(dir, databaseFile))
	if err != nil {
		return nil, err
	}
	funcs := template.FuncMap{"list": func(items ...string) []string { return items }}
	pages, err := template.New("").Funcs(funcs).Parse(pagesSource)
	if err != nil {
		return nil, err
	}
	source := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_pragma=busy_timeout(10000)&_pragma=synchronous(OFF)",
	}
	db, err := sql.Open("sqlite", source.String())
	return &App{db: db, pages: pages}, err
}

// Close ends the use of the database.
func (a *App) Close() error { return a.db.Close() }

// Reset restores the state in which every task starts.
func (a *App) Reset(ctx context.Context) error {
	_, err := a.db.ExecContext(ctx, "BEGIN IMMEDIATE;\n"+resetScript+"COMMIT;")
	return err
}

// Handler serves the application.
func (a *App) Handler() http.Handler {
	mux := http.NewServeMux()
	for path, route := range pageRoutes {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			a.show(w, r, route.template, route.query)
		})
	}
	for path, route := range formRoutes {
		mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
			a.change(w, r, route.statement, route.next)
		})
	}
	// A deliberate fault: this save shows success and stores nothing. The page only echoes
	// the form.
	mux.HandleFunc("POST /{$}", func(w http.ResponseWriter, r *http.Request) {
		a.show(w, r, "home", "")
	})
	return http.NewCrossOriginProtection().Handler(mux)
}

// view is what a template is given.
type view struct {
	Settings       map[string]string
	Rows           []map[string]string
	Saved, Confirm bool
}

func (a *App) show(w http.ResponseWriter, r *http.Request, page, query string) {
	v := view{
		Settings: map[string]string{},
		Saved:    r.URL.Query().Has("saved") || r.Method == http.MethodPost,
		Confirm:  r.URL.Query().Has("confirm"),
	}
	settings, err := a.rows(r, `SELECT * FROM settings`)
	for _, setting := range settings {
		v.Settings[setting["name"]] = setting["value"]
		if r.PostFormValue(setting["name"]) != "" {
			v.Settings[setting["name"]] = r.PostFormValue(setting["name"])
		}
	}
	if err == nil && query != "" {
		v.Rows, err = a.rows(r, query)
	}
	if err == nil && r.PathValue("id") != "" && len(v.Rows) == 0 {
		http.NotFound(w, r)
		return
	}
	var html bytes.Buffer
	err = errors.Join(err, a.pages.ExecuteTemplate(&html, page, v))
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	_, _ = html.WriteTo(w)
}

func (a *App) change(w http.ResponseWriter, r *http.Request, statement, next string) {
	args := []any{sql.Named("id", r.PathValue("id"))}
	for _, field := range formFields {
		args = append(args, sql.Named(field, r.PostFormValue(field)))
	}
	_, logErr := a.db.ExecContext(r.Context(), `INSERT INTO requests VALUES (?)`, r.URL.Path)
	_, err := a.db.ExecContext(r.Context(), statement, args...)
	if err != nil || logErr != nil {
		http.Error(w, errors.Join(err, logErr).Error(), http.StatusInternalServerError)
		return
	}
	next = strings.ReplaceAll(next, "{id}", url.PathEscape(r.PathValue("id")))
	http.Redirect(w, r, next, http.StatusSeeOther)
}

func (a *App) rows(r *http.Request, query string) (all []map[string]string, err error) {
	rows, err := a.db.QueryContext(r.Context(), query, sql.Named("id", r.PathValue("id")))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	for err == nil && rows.Next() {
		cells, into := make([]string, len(columns)), make([]any, len(columns))
		row := map[string]string{}
		for i := range cells {
			into[i] = &cells[i]
		}
		err = rows.Scan(into...)
		for i, column := range columns {
			row[column] = cells[i]
		}
		all = append(all, row)
	}
	return all, errors.Join(err, rows.Err())
}
