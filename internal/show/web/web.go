package web

import (
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"sync/atomic"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/workspace"
)

// scope says which of the study's runs are measured.
type scope struct {
	// Set, if not empty, takes the place of any set that the viewer was started with.
	Set string
	// Whole means all runs, whatever the viewer was started with.
	Whole bool
}

// Options say what a viewer shows.
type Options struct {
	Workspace *workspace.Workspace
	// Measurement is what the zero scope shows.
	Measurement workspace.Measurement
	// Person is who rulings are recorded under.
	Person string
	// Seed draws the random part of the audit queue.
	Seed uint64
	// Sample, if not empty, is the set that Labeller labels through this viewer. Until it is
	// finished, no page shows anything of a judge.
	Sample   string
	Labeller label.Labeller
}

// narrowed reports whether the zero scope leaves out some runs.
func (o Options) narrowed() bool { return o.Measurement.ChoosesRuns() }

// within is the viewer's measurement, with the runs of a scope in place of its own.
func (o Options) within(sc scope) workspace.Measurement {
	m := o.Measurement
	if sc.Whole {
		m.Selection = table.Selection{Judges: m.Judges}
	} else if sc.Set != "" {
		m.Set = sc.Set
	}
	return m
}

// Viewer is an http.Handler that answers only requests which name this machine.
type Viewer struct {
	http.Handler
	options   Options
	study     *study.Study
	snapshots *snapshots
	// lastBeforeResults is the Seq of the labeller's last answer before a page showed verdicts.
	lastBeforeResults atomic.Int64
}

// New measures the study once, so that a wrong selection shows before a page is asked for.
// A labeller is not kept waiting for that. The caller closes the viewer before the study.
func New(ctx context.Context, o Options) (*Viewer, error) {
	s, err := o.Workspace.Study(ctx)
	if err != nil {
		return nil, err
	}
	watcher, err := s.Watch(ctx)
	if err != nil {
		return nil, err
	}
	kept := &snapshots{
		Options: o, study: s, watcher: watcher, viewer: rand.Text(), kept: map[scope]*snapshot{},
	}
	v := &Viewer{options: o, study: s, snapshots: kept}
	if o.Sample == "" {
		_, err = v.snapshots.fresh(ctx, scope{})
	}
	if err != nil {
		_ = watcher.Close()
		return nil, err
	}
	v.Handler = guard(v.routes())
	return v, nil
}

func (v *Viewer) routes() http.Handler {
	// These may show a verdict or a judge's figure.
	measured := map[string]handler{
		"GET /{$}":                           v.overview,
		"GET /errors":                        v.errors,
		"GET /runs":                          v.list,
		"GET /runs.csv":                      v.listAsCSV,
		"GET /runs/{run}":                    neverKept(v.run),
		"GET /runs/{run}/steps/{step}":       v.stepText,
		"GET /runs/{run}/attempts/{attempt}": v.attempt,
		"GET /probes/{probe}":                v.probe,
		"GET /review":                        v.queue,
		"GET /review/{run}":                  neverKept(v.review),
		"POST /review/{run}":                 neverKept(v.rule),
		"GET /status":                        v.status,
	}
	blind := map[string]handler{
		"GET /blobs/{hash}":              v.blob,
		"GET /blobs/{hash}/pictures/{n}": v.innerPicture,
		"POST /highlight":                serveTokens,
		"GET /style.css":                 serveStyle,
		"GET /viewer.js":                 serveScript,
		"GET /":                          notFound,
	}
	if v.options.Sample != "" {
		measured["GET /label/results"] = neverKept(v.labelResults)
		maps.Copy(blind, v.labelRoutes())
	}
	mux := http.NewServeMux()
	for pattern, handle := range measured {
		mux.Handle(pattern, v.afterLabelling(handle))
	}
	for pattern, handle := range blind {
		mux.Handle(pattern, handle)
	}
	return mux
}

// Close ends the viewer's use of the study.
func (v *Viewer) Close() error { return v.snapshots.watcher.Close() }
