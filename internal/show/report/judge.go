package report

import (
	"github.com/overrule/overrule/internal/campaign"
)

// Campaign shows what a campaign stored.
func Campaign(s *campaign.Summary) *Document {
	doc := &Document{Value: s, Warnings: s.Warnings, Sheet: &Sheet{Header: []string{"judge", "identity", "already_stored", "new",
		"pass", "fail", "scores", "missing", "due", "input_tokens", "output_tokens", "cost_usd", "cost_per_verdict_usd", "uncached_cost_usd"}}}
	rows := &Table{Labels: 1, Header: []string{"judge", "had", "pass", "fail", "scores", "missing", "still due", "cost", "per verdict", "without caching"}}
	added, due, n := 0, 0, Number
	for _, t := range s.Judges {
		added, due = added+t.New, due+t.Due
		each := Cost(t.CostPerVerdict)
		if t.New == t.Missing {
			each = Undefined
		}
		rows.Rows = append(rows.Rows, []string{t.Name, n(t.Stored), n(t.Pass), n(t.Fail), n(t.Scores), n(t.Missing), n(t.Due),
			Cost(t.CostUSD), each, Cost(t.UncachedCostUSD)})
		doc.Sheet.Rows = append(doc.Sheet.Rows, []any{t.Name, t.Identity, t.Stored, t.New, t.Pass, t.Fail, t.Scores, t.Missing, t.Due,
			t.Tokens.Input, t.Tokens.Output, t.CostUSD, t.CostPerVerdict, t.UncachedCostUSD})
	}
	if c := s.Collected; c != nil && c.Attempts > 0 {
		doc.Sayf("Collected %s that an earlier command had handed out, at a cost of %s.", Counted(c.Attempts, "verdict"), Cost(c.CostUSD))
	}
	switch {
	case due > 0:
		doc.Sayf("Stored %s on %s, with %s still due.", Counted(added, "new verdict"), Counted(s.Runs, "run"), n(due))
	case added > 0:
		doc.Sayf(`Stored %s on %s. Next, "overrule score" sets them against the labels.`, Counted(added, "new verdict"), Counted(s.Runs, "run"))
	default:
		doc.Sayf("Nothing is due on %s.", Counted(s.Runs, "run"))
		return doc
	}
	doc.Add(rows)
	return doc
}

// Forecast shows what a campaign would take.
func Forecast(f *campaign.Forecast) *Document {
	doc := &Document{Value: f, Warnings: f.Warnings,
		Sheet: &Sheet{Header: []string{"judge", "identity", "already_stored", "due", "calls", "likely_cost_usd"}}}
	rows := &Table{Labels: 1, Header: []string{"judge", "had", "due", "calls", "likely cost"}}
	for _, j := range f.Judges {
		rows.Rows = append(rows.Rows, []string{j.Name, Number(j.Stored), Number(j.Due), Number(j.Calls), Cost(j.LikelyCostUSD)})
		doc.Sheet.Rows = append(doc.Sheet.Rows, []any{j.Name, j.Identity, j.Stored, j.Due, j.Calls, j.LikelyCostUSD})
	}
	doc.Sayf("%s due on %s; the likely cost is %s. Nothing was sent.", Counted(f.Calls, "call"), Counted(f.Runs, "run"), Cost(f.LikelyCostUSD))
	doc.Add(rows, Note("The cost is a guess from the size of the requests. --show RUN_ID prints what would be sent for one run."))
	return doc
}

// Worked shows what a worker did.
func Worked(attempts int) *Document {
	doc := &Document{
		Value: map[string]any{"attempts": attempts},
		Sheet: &Sheet{Header: []string{"attempts"}, Rows: [][]any{{attempts}}},
	}
	doc.Sayf("Handed back %s.", Counted(attempts, "verdict"))
	return doc
}
