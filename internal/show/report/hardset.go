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

// HardSet shows how far the audit of a set has come. Its sheet is the candidates.
func HardSet(h *result.HardSet) *document.Document {
	d := &document.Document{Value: h, Warnings: h.Warnings, Sheet: candidateSheet(h.Candidates)}
	screened := words.Counted(h.Screened, "labelled run")
	if len(h.Candidates) == 0 {
		d.Sayf("No judge is wrong in a majority of its trials on any of %s, "+
			"so no set was stored.", screened)
		return d
	}
	from := ""
	if h.Screened > 0 {
		from = ", out of " + screened
	}
	d.Sayf("The hard set %q has %s: runs that a judge got wrong%s.",
		h.Set, words.Counted(h.Funnel.Candidates, "candidate"), from)
	d.Sayf("A candidate joins the set once an audit confirms its label, " +
		"since it may be the label that is wrong.")
	d.Add(auditStateTable(h.Funnel))
	addFunnel(&d.Details, h.Funnel)
	addIfRows(&d.Details, screenerTable(h))
	addNextSteps(d, h)
	return d
}

// auditStateTable is the funnel in words that need no key.
func auditStateTable(f result.Funnel) *document.Table {
	t := document.NewTable(1, "candidates", "runs")
	for _, row := range []struct {
		state string
		runs  int
	}{
		{"label confirmed, and in the set", f.Kept},
		{"in the set as imported, with no audit", f.Given},
		{"not yet reviewed", f.Waiting - f.Split},
		{"reviewers disagree: a person must decide", f.Split},
		{"reviewers found the label wrong: a person must decide", unruledDefects(f)},
		{"label was wrong, and is corrected", f.Relabelled},
		{"removed as broken", f.Removed},
		{"cannot be decided", f.Disputed},
	} {
		if row.runs > 0 {
			t.AddRow(row.state, words.Number(row.runs))
		}
	}
	return t
}

// Reviewed is HardSet after a round of reviews.
func Reviewed(h *result.HardSet, calls result.Calls) *document.Document {
	d := HardSet(h)
	d.Value = struct {
		*result.HardSet
		Reviews result.Calls `json:"reviews"`
	}{h, calls}
	if calls.Forecast {
		d.Blocks, d.Details = document.Blocks{callsParagraph(calls, "review")}, d.All()
	} else {
		d.Add(callsParagraph(calls, "review"))
	}
	if calls.Due > 0 {
		d.Next = nil
		d.SuggestAgain("get the " + words.Counted(calls.Due, "review"))
	}
	return d
}

func callsParagraph(c result.Calls, noun string) document.Paragraph {
	cost := words.Cost(c.CostUSD)
	if c.Forecast {
		due := words.Counted(c.Due, noun)
		return document.Paragraph(
			fmt.Sprintf("This takes %s; the likely cost is %s. Nothing was sent.", due, cost))
	}
	text := fmt.Sprintf("This command got %s, and the cost is %s.",
		words.Counted(c.Answered, noun), cost)
	if len(c.Missing) > 0 {
		text += " Answers that could not be used: " + countsByName(c.Missing) + "."
	}
	if c.Due > 0 {
		text += " Still to get: " + words.Number(c.Due) + "."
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
	b.Notef("Kept: the label is right. Defect: it is wrong, or the task is broken. " +
		"Disputed: it cannot be decided. Split votes: the reviewers disagree.")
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

func addNextSteps(d *document.Document, h *result.HardSet) {
	const mostSteps = 2
	f := h.Funnel
	if f.Waiting > f.Split {
		d.Suggest("see what it costs to have models review the labels",
			"audit", "run", "--set", h.Set, "--dry-run")
	}
	if f.Split > 0 || unruledDefects(f) > 0 {
		d.Suggest("list the runs that a person must decide", "audit", "queue", "--set", h.Set)
	}
	if f.Kept+f.Given > 0 {
		d.Suggest("score the judges on the set", "score", "--set", h.Set)
	}
	d.Next = firstN(d.Next, mostSteps)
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
