package web

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/runlist"
)

// listing is the runs that a URL asks for.
type listing struct {
	*snapshot
	scope scope
	asked runlist.Filter
	rows  []int32
}

func (v *Viewer) find(r *http.Request) (f listing, err error) {
	f.asked = runlist.Parse(r.URL.Query())
	// A funnel counts its candidates whichever runs are being measured.
	f.scope = scope{Set: f.asked.Set, Whole: f.asked.Funnel != ""}
	f.snapshot, err = v.snapshots.recent(r.Context(), f.scope)
	if err != nil {
		return f, err
	}
	f.rows, err = f.finder.Find(f.asked.Filter)
	if err != nil {
		return f, err
	}
	f.keepWhere(table.Source, f.asked.Source)
	f.keepWhere(table.TaskID, f.asked.Task)
	if err := f.keepByAuditOrPair(); err != nil {
		return f, err
	}
	if text := strings.TrimSpace(f.asked.Text); text != "" {
		words, err := f.words()
		if err != nil {
			return f, err
		}
		f.keep(words.Holding(text))
	}
	return f, nil
}

// keepWhere keeps the runs that have a value in a column. The empty value keeps all.
func (f *listing) keepWhere(column, value string) {
	if value == "" {
		return
	}
	f.rows = slices.DeleteFunc(f.rows, func(row int32) bool {
		return f.Table.Value(column, int(row)) != value
	})
}

// keepByAuditOrPair applies the filters that rest on an audit or on a comparison.
func (f *listing) keepByAuditOrPair() error {
	if f.asked.Funnel+f.asked.Stage+f.asked.DecidedBy+f.asked.Outcome != "" {
		ids, err := f.asked.InFunnel(f.Audit.HardSets)
		if err != nil {
			return err
		}
		f.keep(among(ids))
	}
	if f.asked.Mechanism+f.asked.Miss != "" {
		ids, err := f.asked.Misses(f.Audit.Missed, f.Audit.Mechanisms)
		if err != nil {
			return err
		}
		f.keep(among(ids))
	}
	if f.asked.Paired != "" {
		rows, err := measure.ClaimPairRows(f.Table, f.asked.Paired, f.Score.Confidence)
		if err != nil {
			return err
		}
		paired := among(rows)
		f.rows = slices.DeleteFunc(f.rows, func(row int32) bool { return !paired(row) })
	}
	return nil
}

func (f *listing) keep(test func(id int64) bool) {
	f.rows = slices.DeleteFunc(f.rows, func(row int32) bool { return !test(f.Table.Stored[row]) })
}

func among[T cmp.Ordered](ids []T) func(T) bool {
	slices.Sort(ids)
	return func(id T) bool {
		_, found := slices.BinarySearch(ids, id)
		return found
	}
}

// shownJudges is the judge that was asked for, or else all.
func (f *listing) shownJudges() []*table.Judge {
	if j := f.Table.Judge(f.asked.Judge); j != nil {
		return []*table.Judge{j}
	}
	return f.judges()
}
