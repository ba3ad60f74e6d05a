package web

import (
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
)

func (v *Viewer) overview(w http.ResponseWriter, r *http.Request) error {
	s, err := v.snapshots.recent(r.Context(), scopeOf(r))
	if err != nil {
		return err
	}
	var sets []string
	if err := v.study.View(r.Context(), func(tx *study.Tx) error {
		stored, err := tx.Sets()
		for _, set := range stored {
			if sets = append(sets, set.Name); set.Kind == study.HardSet {
				sets = append(sets, set.Name+audit.AllCandidates)
			}
		}
		return err
	}); err != nil {
		return err
	}
	return render(w, http.StatusOK, "overview.html", struct {
		Frame    frame
		Document *document.Document
		Sets     []string
		Set      string
		Narrowed bool
	}{frameOf(r, s, scopeOf(r), "overview", "Overview"), report.LinkedOverview(s.Summary), sets, scopeOf(r).Set, v.options.narrowed()})
}

// status lets a page follow the study. It measures the study again if it has changed.
func (v *Viewer) status(w http.ResponseWriter, r *http.Request) error {
	scope := scopeOf(r)
	scope.Whole = r.URL.Query().Has("whole")
	s, err := v.snapshots.fresh(r.Context(), scope)
	if err != nil {
		return err
	}
	inFlight, err := v.study.InFlight(r.Context())
	if err != nil {
		return err
	}
	status, err := json.Marshal(map[string]any{"version": s.version.String(), "in_flight": inFlight})
	if err == nil {
		send(w, "application/json", status)
	}
	return err
}
