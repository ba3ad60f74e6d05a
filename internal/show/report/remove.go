package report

import (
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace"
)

// Removed says what went with a batch, or what would go.
func Removed(r *workspace.Removed) *document.Document {
	header := []string{"judge", "paid verdicts", "free verdicts", "known cost"}
	d := &document.Document{
		Value: r, Sheet: document.NewSheet("batch", "removed", "what", "name", "count", "cost_usd"),
	}
	row := func(what, name string, count int, cost *float64) {
		d.Sheet.AddRow(r.Batch, r.Done, what, name, count, cost)
	}
	verb, batch := "Would remove", "of the batch "+r.Batch
	if r.Done {
		verb = "Removed"
	}
	if r.Batch == "" {
		batch = "with no batch"
	}
	d.Sayf("%s %s %s, with %s and %s.", verb, words.Counted(r.Runs, "run"), batch,
		words.Counted(r.Labels, "label"), words.Counted(r.PaidVerdicts(), "paid verdict"))
	row("runs", "", r.Runs, nil)
	row("labels", "", r.Labels, nil)
	if len(r.Judges) > 0 {
		t := document.NewTable(1, header...)
		for _, j := range r.Judges {
			t.AddRow(j.Name, words.Number(j.Paid), words.Number(j.Free), words.Cost(j.CostUSD))
			row("paid_verdicts", j.Name, j.Paid, j.CostUSD)
			row("free_verdicts", j.Name, j.Free, nil)
		}
		addFirstRows(d, t, "judge")
	}
	for _, part := range []struct {
		what, text string
		count      int
	}{
		{"model_calls", "Paid reviews of labels and readings of claims that go with them", r.ModelCalls},
		{"tickets", "Calls under way on other machines, whose results are given up", r.Tickets},
		{"rulings", "Runs that were labelled or ruled on here, and lose that work", r.Rulings},
		{"recorded", "Runs that were recorded here, and have no file to import again", r.Recorded},
		{"plans", "Plans that name these runs, and go with them", r.Plans},
		{"children", "Traps in other batches that stay, without the run that they were cut from", r.Children},
	} {
		if part.count > 0 {
			d.Sayf("%s: %s.", part.text, words.Number(part.count))
			row(part.what, "", part.count, nil)
		}
	}
	for _, part := range []struct {
		what, text string
		names      []string
	}{
		{"set", "Sets that go, having no other runs", r.Sets},
		{"shrunk_set", "Sets that keep only their other runs", r.ShrunkSets},
		{"threshold", "Judges whose threshold goes, as it was chosen on these runs", r.Thresholds},
		{"panel", "Panels that go, as they were chosen on these runs", r.Panels},
	} {
		if len(part.names) > 0 {
			d.Sayf("%s: %s.", part.text, words.List(part.names))
		}
		for _, name := range part.names {
			row(part.what, name, 1, nil)
		}
	}
	switch {
	case r.Done:
	case r.NeedsAgreement:
		d.SuggestAgain("remove all this, which cannot be undone", "--yes")
	default:
		d.SuggestAgain("remove these runs")
	}
	return d
}
