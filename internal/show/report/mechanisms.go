package report

import (
	"slices"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// Mechanisms shows why each judge missed the runs that it did.
// Its sheet is the misses with their quotes.
func Mechanisms(m *result.Mix, calls result.Calls) *document.Document {
	d := &document.Document{Warnings: m.Warnings}
	d.Value = struct {
		*result.Mix
		Readings result.Calls `json:"readings"`
	}{m, calls}
	d.Sheet = document.NewSheet(
		"run_id", "task_id", "judge", "mechanism", "quote", "labelled_by_model")
	for _, miss := range m.Misses {
		d.Sheet.AddRow(miss.ID, miss.Task, miss.Judge, miss.Mechanism, miss.Quote, m.Reader)
	}
	if len(m.Judges) == 0 && m.ErrorsOn != "" {
		d.Sayf("There is no error to explain on %s.", tasksOf(m.ErrorsOn))
		d.Sayf("Panels and self-report are not read, since they have no reasons of their own.")
		return d
	}
	if len(m.Judges) == 0 {
		d.Sayf("There is no confirmed miss to explain: " +
			"no judge is wrong on a run that an audit has kept.")
		d.Sayf("To see whether candidates still wait for reviews or a ruling: overrule hardset")
		d.Sayf("To read the judges' errors with no audit: overrule audit mechanisms --errors")
		return d
	}
	d.Add(callsParagraph(calls, "reading"))
	d.Headingf("Why judges missed (model-labelled by %s)", m.Reader)
	d.Add(mechanismTable(m))
	if m.ErrorsOn != "" {
		d.Notef("These are the errors on %s. No audit was asked for, so some may be wrong labels.",
			tasksOf(m.ErrorsOn))
	}
	for _, j := range m.Judges {
		if len(j.Unclassified) > 0 {
			d.Notef("Unclassified for %s: %s.", j.Name, countsByName(j.Unclassified))
		}
	}
	if m.SharedRuns > 0 {
		d.Sayf("%s, their reasons differed on %s: %s.",
			ofSharedMisses(m), words.Number(m.DifferentRuns), estimateInWords(m.DifferentReasons))
	}
	return d
}

func tasksOf(split string) string {
	if split == measure.BothSplits {
		return "all tasks"
	}
	return "the " + split + " tasks"
}

func ofSharedMisses(m *result.Mix) string {
	return "Of " + words.Counted(m.SharedRuns, "run") + " that several judges missed"
}

// mechanismTable has a row for each mechanism and a column for each judge.
func mechanismTable(m *result.Mix) *document.Table {
	titles := slices.Concat([]string{"mechanism"}, m.Mechanisms, []string{"all misses"})
	columns := [][]string{titles}
	for _, j := range m.Judges {
		column := []string{j.Name}
		for _, name := range m.Mechanisms {
			column = append(column, words.Number(j.Counts[name]))
		}
		columns = append(columns, append(column, words.Number(j.Misses)))
	}
	return gridTable(transpose(columns))
}
