package report

import (
	"slices"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/table"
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
		d.Sayf("There is no confirmed error to explain: " +
			"no judge is wrong on a run whose label an audit has confirmed.")
		d.Suggest("see how far the audit has come", "hardset")
		d.Suggest("read the judges' errors with no audit", "audit", "mechanisms", "--errors")
		return d
	}
	addMechanisms(d, m, calls)
	if m.ErrorsOn != "" {
		d.Notef("These are the errors on %s. No audit has checked their labels, so some may be "+
			"wrong.", tasksOf(m.ErrorsOn))
	}
	if calls.Due > 0 {
		d.SuggestAgain("have the " + words.Counted(calls.Due, "error") + " read")
	} else {
		d.SuggestAgain("list each error with the judge's own words", "--format", "csv")
	}
	for _, j := range m.Judges {
		if len(j.Unclassified) > 0 {
			d.Details.Notef("Unclassified for %s: %s.", j.Name, countsByName(j.Unclassified))
		}
	}
	if m.SharedRuns > 0 {
		d.Details.Sayf("%s, their reasons differed on %s: %s.",
			ofSharedMisses(m), words.Number(m.DifferentRuns), estimateInWords(m.DifferentReasons))
	}
	return d
}

// addMechanisms leads with the commonest kind of error, or with the cost while none is known.
func addMechanisms(d *document.Document, m *result.Mix, calls result.Calls) {
	const mostJudgesInAnswer = 4
	cost := callsParagraph(calls, "reading")
	if calls.Forecast || len(m.Mechanisms) == 0 {
		d.Add(cost)
		if !calls.Forecast {
			d.Sayf("No error has been classified.")
		}
		d.Details.Add(mechanismTable(m))
		return
	}
	commonest, all := 0, 0
	for _, j := range m.Judges {
		commonest, all = commonest+j.Counts[m.Mechanisms[0]], all+j.Misses
	}
	d.Sayf("The commonest kind of error is %s: %s of %s.",
		m.Mechanisms[0], words.Number(commonest), words.Counted(all, "error"))
	d.Add(cost)
	if len(m.Judges) <= mostJudgesInAnswer {
		d.Add(mechanismTable(m))
	} else {
		d.Details.Add(mechanismTable(m))
	}
	d.Notef("These are model-labelled by %s, from the judges' own reasons, where they gave any. "+
		"mechanisms.yaml defines the kinds.", m.Reader)
}

func tasksOf(split string) string {
	if split == measure.BothSplits {
		return "all tasks"
	}
	if split == table.Calibration {
		return "the calibration tasks (the others are held out)"
	}
	return "the " + split + " tasks"
}

func ofSharedMisses(m *result.Mix) string {
	return "Of " + words.Counted(m.SharedRuns, "run") + " that several judges got wrong"
}

// mechanismTable has a row for each mechanism and a column for each judge.
func mechanismTable(m *result.Mix) *document.Table {
	titles := slices.Concat([]string{"kind of error"}, m.Mechanisms, []string{"all errors"})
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
