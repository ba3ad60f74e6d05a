// Package web is the viewer: a study's overview, its runs and its audit queue,
// served to a browser on this machine. Every view is a URL. It computes no statistics.
package web

import (
	"context"
	"net/http"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/show/page"
	"github.com/overrule/overrule/internal/study"
)

// Scope says which of the study's runs are measured.
type Scope struct {
	// Set, if not empty, takes the place of any set that the viewer was started with.
	Set string
	// Whole means all runs, whatever the viewer was started with.
	Whole bool
}

// Options say what a viewer shows.
type Options struct {
	Study *study.Study
	// Load measures the study as the commands do. It is not called concurrently.
	Load func(context.Context, Scope) (*table.Table, *page.Findings, error)
	// Narrowed means that the zero Scope is not all runs.
	Narrowed bool
	// Person is who rulings are recorded under.
	Person string
	// Seed draws the random part of the audit queue.
	Seed uint64
}

// Viewer is an http.Handler that answers only requests which name this machine.
type Viewer struct {
	http.Handler
	options   Options
	snapshots *snapshots
}

// New measures the study once, so that a wrong selection shows before a page is
// asked for. The caller closes the viewer before the study.
func New(ctx context.Context, o Options) (*Viewer, error) {
	watcher, err := o.Study.Watch(ctx)
	if err != nil {
		return nil, err
	}
	v := &Viewer{options: o, snapshots: &snapshots{Options: o, watcher: watcher, kept: map[Scope]*snapshot{}}}
	if _, err := v.snapshots.fresh(ctx, Scope{}); err != nil {
		_ = watcher.Close()
		return nil, err
	}
	mux := http.NewServeMux()
	for pattern, handle := range map[string]handler{
		"GET /{$}":                           v.overview,
		"GET /runs":                          v.list,
		"GET /runs.csv":                      v.listAsCSV,
		"GET /runs/{run}":                    v.run,
		"GET /runs/{run}/steps/{step}":       v.stepText,
		"GET /runs/{run}/attempts/{attempt}": v.attempt,
		"GET /review":                        v.queue,
		"GET /review/{run}":                  v.review,
		"POST /review/{run}":                 v.rule,
		"GET /blobs/{hash}":                  v.blob,
		"GET /status":                        v.status,
		"GET /style.css":                     serveStyle,
		"GET /viewer.js":                     serveScript,
		"GET /":                              func(http.ResponseWriter, *http.Request) error { return errNotFound },
	} {
		mux.Handle(pattern, handle)
	}
	v.Handler = guard(mux)
	return v, nil
}

// Close ends the viewer's use of the study.
func (v *Viewer) Close() error { return v.snapshots.watcher.Close() }
