package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/show/document"
)

// HardSet shows a set's funnel, and what to do next. Its sheet is the candidates.
func HardSet(h *result.HardSet) *document.Document {
	d := &document.Document{Value: h, Warnings: h.Warnings, Sheet: candidateSheet(h.Candidates)}
	screened := words.Counted(h.Screened, "labelled run")
	if len(h.Candidates) == 0 {
		d.Sayf("No screening judge is wrong in a majority of its trials on any of %s, "+
			"so no set was stored.", screened)
		return d
	}
	from := ""
	if h.Screened > 0 {
		from = ", from " + screened
	}
	d.Sayf("The hard set %s has %s%s.",
		h.Set, words.Counted(h.Funnel.Candidates, "candidate"), from)
	addFunnel(&d.Blocks, h.Funnel)
	addIfRows(&d.Blocks, screenerTable(h))
	addNextSteps(&d.Blocks, h)
	return d
}

// Reviewed is HardSet after a round of reviews.
func Reviewed(h *result.HardSet, calls result.Calls) *document.Document {
	d := HardSet(h)
	d.Value = struct {
		*result.HardSet
		Reviews result.Calls `json:"reviews"`
	}{h, calls}
	d.Blocks = append(document.Blocks{callsParagraph(calls, "review")}, d.Blocks...)
	return d
}

func callsParagraph(c result.Calls, noun string) document.Paragraph {
	cost := words.Cost(c.CostUSD)
	if c.Forecast {
		due := words.Counted(c.Due, noun)
		return document.Paragraph(fmt.Sprintf("Would get %s; likely cost: %s.", due, cost))
	}
	text := fmt.Sprintf("Got %s (cost: %s).", words.Counted(c.Answered, noun), cost)
	if len(c.Missing) > 0 {
		text += " Of no use: " + countsByName(c.Missing) + "."
	}
	if c.Due > 0 {
		text += " Still due: " + words.Number(c.Due) + "."
	}
	return document.Paragraph(text)
}

// decider is an origin of an audit's outcomes, with its words as a column and as a noun.
type decider struct {
	origin       label.Origin
	header, noun string
}

var deciders = []decider{
	{label.Reviewed, "by model review", "models' reviews"},
	{label.Ruled, "ruled here", "a person's ruling here"},
	{label.External, "decided elsewhere", "an audit done elsewhere"},
}

// Decider says who decided an outcome. It is empty for an origin that is not an audit's.
func Decider(origin label.Origin) string {
	for _, d := range deciders {
		if d.origin == origin {
			return d.noun
		}
	}
	return ""
}

// addFunnel shows what became of the candidates, and who decided.
func addFunnel(b *document.Blocks, f result.Funnel) {
	given := ""
	if f.Given > 0 {
		given = words.Number(f.Given) + " in the set as imported, "
	}
	b.Sayf("%s%s kept, %s disputed, %s removed, %s relabelled, %s undecided.",
		given, words.Number(f.Kept), words.Number(f.Disputed),
		words.Number(f.Removed), words.Number(f.Relabelled),
		words.Number(f.Waiting+unruledDefects(f)))
	b.Add(funnelTable(f))
}

func unruledDefects(f result.Funnel) int { return f.Defects - f.Relabelled - f.Removed }

func funnelTable(f result.Funnel) *document.Table {
	t := document.NewTable(1, "outcome", "runs")
	var byDecider []map[ledger.Status]int
	for _, d := range deciders {
		if counts := f.ByOrigin[d.origin]; counts != nil {
			t.AddColumns(d.header)
			byDecider = append(byDecider, counts)
		}
	}
	add := func(name string, count int, statuses ...ledger.Status) {
		row := []string{name, words.Number(count)}
		for _, counts := range byDecider {
			sum := 0
			for _, status := range statuses {
				sum += counts[status]
			}
			row = append(row, words.Number(sum))
		}
		t.AddRow(row...)
	}
	addIfAny := func(name string, count int, statuses ...ledger.Status) {
		if count != 0 {
			add(name, count, statuses...)
		}
	}
	add("kept", f.Kept, ledger.Kept)
	addIfAny("imported, not audited", f.Given)
	add("defects", f.Defects, ledger.Defect, ledger.Relabelled, ledger.Removed)
	addIfAny(indent+"relabelled", f.Relabelled, ledger.Relabelled)
	addIfAny(indent+"removed", f.Removed, ledger.Removed)
	addIfAny(indent+"to be ruled on", unruledDefects(f), ledger.Defect)
	add("disputed", f.Disputed, ledger.Disputed)
	add("waiting", f.Waiting, ledger.Split)
	addIfAny(indent+"split votes", f.Split, ledger.Split)
	return t
}

func screenerTable(h *result.HardSet) *document.Table {
	t := document.NewTable(1, "selected by", "false passes", "false fails", "kept")
	for _, name := range h.Screeners {
		errors, kept := map[result.Direction]int{}, 0
		for _, c := range h.Candidates {
			if !slices.Contains(c.SelectedBy, name) {
				continue
			}
			errors[c.Direction]++
			if c.Status.InSet() {
				kept++
			}
		}
		t.AddRow(name,
			words.Number(errors[result.FalsePass]), words.Number(errors[result.FalseFail]),
			words.Number(kept))
	}
	return t
}

func addNextSteps(b *document.Blocks, h *result.HardSet) {
	f := h.Funnel
	if f.Waiting > f.Split {
		b.Notef("Have the waiting labels reviewed: overrule audit run --set %s", h.Set)
	}
	if f.Split > 0 || unruledDefects(f) > 0 {
		b.Notef("Rule on the split votes and the defects: overrule audit queue --set %s", h.Set)
	}
	if f.Kept+f.Given > 0 {
		b.Notef("Score the runs that are in the set: overrule score --set %s", h.Set)
	}
}

func candidateSheet(candidates []result.Candidate) *document.Sheet {
	sheet := document.NewSheet("run_id", "task_id", "agent", "batch", "selected_by",
		"direction", "status", "origin", "decided_by", "reason")
	for _, c := range candidates {
		sheet.AddRow(c.ID, c.Task, c.Agent, c.Batch, strings.Join(c.SelectedBy, ","),
			c.Direction, c.Status, c.Origin, c.By, c.Reason)
	}
	return sheet
}
