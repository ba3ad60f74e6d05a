package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
)

// HardSet shows a set's funnel, and what to do next. Its sheet is the candidates.
func HardSet(h *result.HardSet) *Document {
	d := &Document{Value: h, Warnings: h.Warnings, Sheet: candidateSheet(h.Candidates)}
	if len(h.Candidates) == 0 {
		d.Sayf("No screening judge is wrong in a majority of its trials on any of %s, so no set was stored.", Counted(h.Screened, "labelled run"))
		return d
	}
	from := ""
	if h.Screened > 0 {
		from = ", from " + Counted(h.Screened, "labelled run")
	}
	d.Sayf("The hard set %s has %s%s.", h.Set, Counted(h.Funnel.Candidates, "candidate"), from)
	d.AddFunnel(h.Funnel)
	d.addScreeners(h)
	d.addNextSteps(h)
	return d
}

// Reviewed is HardSet after a round of reviews.
func Reviewed(h *result.HardSet, calls result.Calls) *Document {
	d := HardSet(h)
	d.Value = struct {
		*result.HardSet
		Reviews result.Calls `json:"reviews"`
	}{h, calls}
	d.Blocks = append([]Block{callsParagraph(calls, "review")}, d.Blocks...)
	return d
}

func callsParagraph(c result.Calls, noun string) Paragraph {
	if c.Forecast {
		return Paragraph(fmt.Sprintf("Would get %s; likely cost: %s.", Counted(c.Due, noun), Cost(c.CostUSD)))
	}
	text := fmt.Sprintf("Got %s (cost: %s).", Counted(c.Answered, noun), Cost(c.CostUSD))
	if len(c.Missing) > 0 {
		text += " Of no use: " + countsByName(c.Missing) + "."
	}
	if c.Due > 0 {
		text += " Still due: " + Number(c.Due) + "."
	}
	return Paragraph(text)
}

func countsByName(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, Number(counts[name])+" "+orNone(name))
	}
	return strings.Join(parts, ", ")
}

var deciders = []struct {
	origin label.Origin
	header string
}{{label.Reviewed, "by model review"}, {label.Ruled, "ruled here"}, {label.External, "decided elsewhere"}}

// AddFunnel shows what became of the candidates, and who decided.
func (d *Document) AddFunnel(f result.Funnel) {
	t := &Table{Header: []string{"outcome", "runs"}, Labels: 1}
	for _, by := range deciders {
		if f.ByOrigin[by.origin] != nil {
			t.Header = append(t.Header, by.header)
		}
	}
	add := func(name string, count int, statuses ...ledger.Status) {
		if count == 0 && strings.HasPrefix(name, " ") {
			return
		}
		row := []string{name, Number(count)}
		for _, by := range deciders {
			if counts, sum := f.ByOrigin[by.origin], 0; counts != nil {
				for _, status := range statuses {
					sum += counts[status]
				}
				row = append(row, Number(sum))
			}
		}
		t.Rows = append(t.Rows, row)
	}
	add("kept", f.Kept, ledger.Kept)
	if f.Given > 0 {
		add("imported, not audited", f.Given)
	}
	add("defects", f.Defects, ledger.Defect, ledger.Relabelled, ledger.Removed)
	add("  relabelled", f.Relabelled, ledger.Relabelled)
	add("  removed", f.Removed, ledger.Removed)
	add("  to be ruled on", f.Defects-f.Relabelled-f.Removed, ledger.Defect)
	add("disputed", f.Disputed, ledger.Disputed)
	add("waiting", f.Waiting, ledger.Split)
	add("  split votes", f.Split, ledger.Split)
	given := ""
	if f.Given > 0 {
		given = Number(f.Given) + " in the set as imported, "
	}
	d.Sayf("%s%s kept, %s disputed, %s removed, %s relabelled, %s undecided.", given, Number(f.Kept), Number(f.Disputed), Number(f.Removed), Number(f.Relabelled),
		Number(f.Waiting+f.Defects-f.Removed-f.Relabelled))
	d.Add(t)
}

func (d *Document) addScreeners(h *result.HardSet) {
	t := &Table{Header: []string{"selected by", "false passes", "false fails", "kept"}, Labels: 1}
	for _, name := range h.Screeners {
		directions, kept := map[result.Direction]int{}, 0
		for _, c := range h.Candidates {
			if slices.Contains(c.SelectedBy, name) {
				if directions[c.Direction]++; c.Status.InSet() {
					kept++
				}
			}
		}
		t.Rows = append(t.Rows, []string{name, Number(directions[result.FalsePass]), Number(directions[result.FalseFail]), Number(kept)})
	}
	if len(t.Rows) > 0 {
		d.Add(t)
	}
}

func (d *Document) addNextSteps(h *result.HardSet) {
	f := h.Funnel
	if f.Waiting > f.Split {
		d.Add(Note("Have the waiting labels reviewed: overrule audit run --set " + h.Set))
	}
	if f.Split > 0 || f.Defects > f.Relabelled+f.Removed {
		d.Add(Note("Rule on the split votes and the defects: overrule audit queue --set " + h.Set))
	}
	if f.Kept+f.Given > 0 {
		d.Add(Note("Score the runs that are in the set: overrule score --set " + h.Set))
	}
}

func candidateSheet(candidates []result.Candidate) *Sheet {
	sheet := &Sheet{Header: []string{"run_id", "task_id", "agent", "batch", "selected_by", "direction", "status", "origin", "decided_by", "reason"}}
	for _, c := range candidates {
		sheet.Rows = append(sheet.Rows, []any{c.ID, c.Task, c.Agent, c.Batch, strings.Join(c.SelectedBy, ","), c.Direction, c.Status, c.Origin, c.By, c.Reason})
	}
	return sheet
}
