package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/show/runlist"
	"github.com/overrule/overrule/internal/workspace"
)

type errorsPage struct {
	Frame          frame
	Judges, Splits []choice
	// Document is nil where there is no judge.
	Document *document.Document
}

// choice is a link to another view of the same page.
type choice struct {
	Text, Link string
	Chosen     bool
}

var splitChoices = []struct{ split, text string }{
	{table.Calibration, "Calibration tasks"},
	{table.Test, "Test tasks"},
	{measure.BothSplits, "All tasks"},
}

func (v *Viewer) errors(w http.ResponseWriter, r *http.Request) error {
	sc, query := scopeOf(r), r.URL.Query()
	s, err := v.snapshots.recent(r.Context(), sc)
	if err != nil {
		return err
	}
	p := errorsPage{Frame: frameOf(r, s, sc, "errors", "Errors")}
	judges := errorsJudges(s.Table)
	if len(judges) == 0 {
		return render(w, http.StatusOK, "errors.html", p)
	}
	judge := cmp.Or(query.Get("judge"), judges[0])
	split := cmp.Or(query.Get("split"), workspace.SplitForErrors(v.options.Measurement.Selection))
	e, err := s.errors(judge, split)
	if err != nil {
		return err
	}
	link := func(judge, split string) string {
		query := url.Values{"judge": {judge}, "split": {split}}
		if sc.Set != "" {
			query.Set("set", sc.Set)
		}
		return "/errors?" + query.Encode()
	}
	for _, name := range judges {
		p.Judges = append(p.Judges, choice{s.names.Short(name), link(name, split), name == judge})
	}
	// A viewer that was started on one half does not have the other.
	if v.options.Measurement.Split == "" {
		for _, c := range splitChoices {
			p.Splits = append(p.Splits, choice{c.text, link(judge, c.split), c.split == split})
		}
	}
	p.Document = report.LinkedErrors(e, s.Selection, report.ErrorLinks{
		Run: func(wrong *measure.WrongRun) string {
			return fmt.Sprint("/runs/", s.Table.Stored[wrong.Row], p.Frame.Query)
		},
		List: func(f measure.ErrorFilter) string {
			runs := runlist.OfErrors(e, f)
			runs.Set = sc.Set
			return runs.URL()
		},
	})
	return render(w, http.StatusOK, "errors.html", p)
}

// errorsJudges are in an order that new verdicts do not change, with the baseline last.
func errorsJudges(t *table.Table) []string {
	judges := slices.SortedFunc(slices.Values(t.Judges), func(a, b *table.Judge) int {
		switch {
		case a.Name.IsSelfReport() == b.Name.IsSelfReport():
			return a.Name.Compare(b.Name)
		case a.Name.IsSelfReport():
			return 1
		}
		return -1
	})
	return (&table.Table{Judges: judges}).JudgeNames()
}

// keepErrors applies the filters that come from a page of errors.
func (f *listing) keepErrors() error {
	if f.asked.ErrorsOf == "" {
		return nil
	}
	e, err := f.errors(f.asked.ErrorsOf, cmp.Or(f.asked.Split, measure.BothSplits))
	if err != nil {
		return err
	}
	rows, err := e.Find(f.asked.ErrorFilter())
	chosen := among(rows)
	f.rows = slices.DeleteFunc(f.rows, func(row int32) bool { return !chosen(row) })
	return err
}

// errorsOf finds the errors in a table when they are first asked for, since that reads every
// run's steps. It keeps the last few.
func errorsOf(
	ctx context.Context, w *workspace.Workspace, t *table.Table,
) func(judge, split string) (*measure.JudgeErrors, error) {
	const mostKept = 6
	var mu sync.Mutex
	kept := map[[2]string]*measure.JudgeErrors{}
	return func(judge, split string) (*measure.JudgeErrors, error) {
		mu.Lock()
		defer mu.Unlock()
		key := [2]string{judge, split}
		if e := kept[key]; e != nil {
			return e, nil
		}
		e, err := w.ErrorsIn(ctx, t, judge, split)
		if err != nil {
			return nil, err
		}
		if len(kept) == mostKept {
			clear(kept)
		}
		kept[key] = e
		return e, nil
	}
}
