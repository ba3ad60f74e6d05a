package web

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/study"
)

type reviewPage struct {
	Frame frame
	Run   *runView
	// Judges is empty until a person has ruled. So is the reason for which the
	// run is in the queue, which would tell what they said.
	Judges []judgeView
	// Place counts from 1, and is 0 for a run that is not in the queue.
	Place, Waiting int
	// These are links. Earlier and Later may be empty.
	Earlier, Later, Action string
	Person                 string
	Reason, Problem        string
}

func (v *Viewer) queued(r *http.Request) (*snapshot, []result.Item, error) {
	s, err := v.snapshots.recent(r.Context(), scopeOf(r))
	if err != nil {
		return nil, nil, err
	}
	queue, err := s.queue()
	if err != nil {
		return nil, nil, err
	}
	return s, queue.Items, nil
}

// reviewLink keeps a run's place in the queue, so that
// the queue goes on from there once the run has left it.
func reviewLink(r *http.Request, id int64, at int) string {
	query := url.Values{}
	if at > 0 {
		query.Set("at", strconv.Itoa(at))
	}
	if set := scopeOf(r).Set; set != "" {
		query.Set("set", set)
	}
	return (&url.URL{Path: fmt.Sprintf("/review/%d", id), RawQuery: query.Encode()}).String()
}

// queue opens the first run that waits.
func (v *Viewer) queue(w http.ResponseWriter, r *http.Request) error {
	s, items, err := v.queued(r)
	if err != nil {
		return err
	}
	if len(items) == 0 {
		empty := reviewPage{Frame: frameOf(r, s, scopeOf(r), "review", "Review")}
		return render(w, http.StatusOK, "review.html", empty)
	}
	http.Redirect(w, r, reviewLink(r, items[0].Run, 0), http.StatusSeeOther)
	return nil
}

func (v *Viewer) review(w http.ResponseWriter, r *http.Request) error {
	return v.showReview(w, r, http.StatusOK, reviewPage{})
}

func (v *Viewer) showReview(
	w http.ResponseWriter, r *http.Request, status int, p reviewPage,
) error {
	s, row, err := v.locate(r)
	if err != nil {
		return err
	}
	_, items, err := v.queued(r)
	if err != nil {
		return err
	}
	err = v.study.View(r.Context(), func(tx *study.Tx) (err error) {
		p.Run, err = s.runView(tx, row)
		if err == nil && p.Run.Ruled() {
			p.Judges, err = s.judgeViews(tx, row)
		}
		return err
	})
	if err != nil {
		return err
	}
	p.Frame = frameOf(r, s, scope{Whole: true}, "review", "Review "+p.Run.ID)
	p.Person = v.options.Person
	p.placeIn(items, r)
	return render(w, status, "review.html", p)
}

func (p *reviewPage) placeIn(items []result.Item, r *http.Request) {
	at := slices.IndexFunc(items, func(item result.Item) bool { return item.Run == p.Run.Number })
	p.Place, p.Waiting = at+1, len(items)
	next := at + 1
	if at < 0 {
		at, _ = strconv.Atoi(r.URL.Query().Get("at"))
		at = min(max(at, 0), len(items))
		next = at
	}
	p.Action = reviewLink(r, p.Run.Number, at)
	if at > 0 {
		p.Earlier = reviewLink(r, items[at-1].Run, at-1)
	}
	// Past the end come the runs that were skipped.
	if len(items) > 0 && items[next%len(items)].Run != p.Run.Number {
		p.Later = reviewLink(r, items[next%len(items)].Run, next%len(items))
	}
}

func (v *Viewer) rule(w http.ResponseWriter, r *http.Request) error {
	s, row, err := v.locate(r)
	if err != nil {
		return err
	}
	if err := r.ParseForm(); err != nil {
		return bad.Errorf("the form cannot be read: %w", err)
	}
	ruling := audit.Ruling{
		Run: s.Table.Stored[row], By: v.options.Person, Reason: r.PostForm.Get("reason"),
	}
	ruling.Decision, err = audit.ParseDecision(r.PostForm.Get("ruling"))
	if err == nil {
		err = v.options.Workspace.RuleOn(r.Context(), ruling)
	}
	if bad.Is(err) {
		refused := reviewPage{Reason: ruling.Reason, Problem: err.Error()}
		return v.showReview(w, r, http.StatusBadRequest, refused)
	} else if err != nil {
		return err
	}
	v.snapshots.ruled()
	at, _ := strconv.Atoi(r.URL.Query().Get("at"))
	http.Redirect(w, r, reviewLink(r, ruling.Run, at), http.StatusSeeOther)
	return nil
}
