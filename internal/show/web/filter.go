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
	if f.Score.WithoutLabels != nil && f.asked.Cause != "" && f.asked.Verdict == "" {
		// Alone, a cause is about scored verdicts, of which there are none.
		f.asked.Verdict = measure.SaidNothing
	}
	f.rows, err = f.finder.Find(f.asked.Filter)
	if err != nil {
		return f, err
	}
	f.keepWhere(table.Source, f.asked.Source)
	f.keepTask(f.asked.Task)
	if err := f.keepByAuditOrPair(); err != nil {
		return f, err
	}
	if err := f.keepErrors(); err != nil {
		return f, err
	}
	return f, f.keepHolding(searchTerms(f.asked.Text))
}

// searchTerms splits a search into its words. What is in quotation marks stays together.
func searchTerms(text string) (terms []string) {
	straight := strings.NewReplacer("“", `"`, "”", `"`).Replace(text)
	for i, part := range strings.Split(straight, `"`) {
		if quoted := i%2 == 1; !quoted {
			terms = append(terms, strings.Fields(part)...)
		} else if phrase := strings.TrimSpace(part); phrase != "" {
			terms = append(terms, phrase)
		}
	}
	return terms
}

// keepHolding keeps the runs that hold all of the terms, in any order.
func (f *listing) keepHolding(terms []string) error {
	for _, term := range terms {
		words, err := f.words()
		if err != nil {
			return err
		}
		f.keep(words.Holding(term))
	}
	return nil
}

// keepTask keeps the task with that id, as a count's link means it. If there is none,
// it keeps those whose id holds the text, in any case.
func (f *listing) keepTask(text string) {
	tasks := f.Table.Columns[table.TaskID]
	if text == "" || tasks == nil {
		f.keepWhere(table.TaskID, text)
		return
	}
	part := strings.TrimSpace(text)
	for _, id := range []string{text, part} {
		if slices.Contains(tasks.Values, id) {
			f.keepWhere(table.TaskID, id)
			return
		}
	}
	part = strings.ToLower(part)
	holds := make([]bool, len(tasks.Values))
	for code, id := range tasks.Values {
		holds[code] = strings.Contains(strings.ToLower(id), part)
	}
	f.rows = slices.DeleteFunc(f.rows, func(row int32) bool { return !holds[tasks.Codes[row]] })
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

// shownJudges is the judges that were asked for, or else all.
func (f *listing) shownJudges() []*table.Judge {
	all := f.judges()
	if f.asked.Judge == "" || f.asked.Agreement != "" {
		return all
	}
	asked := []string{f.asked.Judge, f.asked.PassedBy, f.asked.FailedBy}
	return slices.DeleteFunc(all, func(j *table.Judge) bool {
		return !slices.Contains(asked, j.Name.String())
	})
}
