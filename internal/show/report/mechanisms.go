package report

import (
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/audit/result"
)

// Mechanisms shows why each judge missed the runs that an audit kept. Its sheet is the misses with their quotes.
func Mechanisms(m *result.Mix, calls result.Calls) *Document {
	d := &Document{Warnings: m.Warnings, Sheet: &Sheet{Header: []string{"run_id", "task_id", "judge", "mechanism", "quote", "labelled_by_model"}}}
	d.Value = struct {
		*result.Mix
		Readings result.Calls `json:"readings"`
	}{m, calls}
	for _, miss := range m.Misses {
		d.Sheet.Rows = append(d.Sheet.Rows, []any{miss.ID, miss.Task, miss.Judge, miss.Mechanism, miss.Quote, m.Reader})
	}
	if len(m.Judges) == 0 {
		d.Sayf("There is no confirmed miss to explain: no judge is wrong on a run that an audit has kept.")
		d.Sayf("To see whether candidates still wait for reviews or a ruling: overrule hardset")
		return d
	}
	d.Add(callsParagraph(calls, "reading"))
	d.AddMix(m)
	return d
}

// AddMix shows the mix of mechanisms for each judge, and says that it is model-labelled.
func (d *Document) AddMix(m *result.Mix) {
	cells := [][]string{slices.Concat([]string{"mechanism"}, m.Mechanisms, []string{"all misses"})}
	var notes []Block
	for _, j := range m.Judges {
		row := []string{j.Name}
		for _, name := range m.Mechanisms {
			row = append(row, Number(j.Counts[name]))
		}
		cells = append(cells, append(row, Number(j.Misses)))
		if len(j.Unclassified) > 0 {
			notes = append(notes, Note(fmt.Sprintf("Unclassified for %s: %s.", j.Name, countsByName(j.Unclassified))))
		}
	}
	cells = transpose(cells)
	d.Add(Heading("Why judges missed (model-labelled by "+m.Reader+")"), &Table{Header: cells[0], Rows: cells[1:], Labels: 1})
	d.Add(notes...)
	if m.SharedRuns > 0 {
		d.Sayf("Of %s that several judges missed, their reasons differed on %s: %s.", Counted(m.SharedRuns, "run"), Number(m.DifferentRuns), Between(m.DifferentReasons))
	}
}
