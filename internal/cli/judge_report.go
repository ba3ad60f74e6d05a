package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/campaign"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
)

func campaignDocument(s *campaign.Summary) *report.Document {
	doc := &report.Document{Value: s, Warnings: s.Warnings, Sheet: &report.Sheet{Header: []string{"judge", "identity", "already_stored", "new",
		"pass", "fail", "scores", "missing", "due", "input_tokens", "output_tokens", "cost_usd", "cost_per_verdict_usd", "uncached_cost_usd"}}}
	rows := &report.Table{Labels: 1, Header: []string{"judge", "had", "pass", "fail", "scores", "missing", "still due", "cost", "per verdict", "without caching"}}
	added, due, n := 0, 0, report.Number
	for _, t := range s.Judges {
		added, due = added+t.New, due+t.Due
		each := report.Cost(t.CostPerVerdict)
		if t.New == t.Missing {
			each = report.Undefined
		}
		rows.Rows = append(rows.Rows, []string{t.Name, n(t.Stored), n(t.Pass), n(t.Fail), n(t.Scores), n(t.Missing), n(t.Due),
			report.Cost(t.CostUSD), each, report.Cost(t.UncachedCostUSD)})
		doc.Sheet.Rows = append(doc.Sheet.Rows, []any{t.Name, t.Identity, t.Stored, t.New, t.Pass, t.Fail, t.Scores, t.Missing, t.Due,
			t.Tokens.Input, t.Tokens.Output, t.CostUSD, t.CostPerVerdict, t.UncachedCostUSD})
	}
	if c := s.Collected; c != nil && c.Attempts > 0 {
		doc.Sayf("Collected %s that an earlier command had handed out, at a cost of %s.", report.Counted(c.Attempts, "verdict"), report.Cost(c.CostUSD))
	}
	switch {
	case due > 0:
		doc.Sayf("Stored %s on %s, with %s still due.", report.Counted(added, "new verdict"), report.Counted(s.Runs, "run"), n(due))
	case added > 0:
		doc.Sayf(`Stored %s on %s. Next, "overrule score" sets them against the labels.`, report.Counted(added, "new verdict"), report.Counted(s.Runs, "run"))
	default:
		doc.Sayf("Nothing is due on %s.", report.Counted(s.Runs, "run"))
		return doc
	}
	doc.Add(rows)
	return doc
}

func forecastDocument(f *campaign.Forecast) *report.Document {
	doc := &report.Document{Value: f, Warnings: f.Warnings,
		Sheet: &report.Sheet{Header: []string{"judge", "identity", "already_stored", "due", "calls", "likely_cost_usd"}}}
	rows := &report.Table{Labels: 1, Header: []string{"judge", "had", "due", "calls", "likely cost"}}
	for _, j := range f.Judges {
		rows.Rows = append(rows.Rows, []string{j.Name, report.Number(j.Stored), report.Number(j.Due), report.Number(j.Calls), report.Cost(j.LikelyCostUSD)})
		doc.Sheet.Rows = append(doc.Sheet.Rows, []any{j.Name, j.Identity, j.Stored, j.Due, j.Calls, j.LikelyCostUSD})
	}
	doc.Sayf("%s due on %s; the likely cost is %s. Nothing was sent.", report.Counted(f.Calls, "call"), report.Counted(f.Runs, "run"), report.Cost(f.LikelyCostUSD))
	doc.Add(rows, report.Note("The cost is a guess from the size of the requests. --show RUN_ID prints what would be sent for one run."))
	return doc
}

// shownRequest is what one judge would be sent for a run.
type shownRequest struct {
	Judge string   `json:"judge"`
	Calls []string `json:"calls"`
	// Unsent says why there is no call.
	Unsent string `json:"unsent,omitzero"`
}

func (a *app) showRequests(ctx context.Context, s *study.Study, order campaign.Order, runID string) error {
	chosen, err := order.Runs.Select(table.Selection{Where: map[string][]string{table.RunID: {runID}}})
	switch {
	case err != nil:
		return err
	case chosen.Len() == 0:
		return bad.Errorf("--show: no run has the id %q; the first run is %s", runID, order.Runs.Key(0))
	case chosen.Len() > 1:
		return bad.Errorf("--show: %d runs have the id %q, such as %s; choose one with --where task_id=, agent= or batch=", chosen.Len(), runID, chosen.Key(0))
	}
	r, err := s.Run(ctx, chosen.Stored[0])
	if err != nil {
		return err
	}
	var requests []shownRequest
	doc := &report.Document{Sheet: &report.Sheet{Header: []string{"judge", "request"}}}
	for _, j := range order.Judges {
		request := shownRequest{Judge: j.Name.String()}
		packets, err := j.Requests(&r.Content, s.Blobs)
		if err != nil {
			request.Unsent = err.Error()
		}
		for _, packet := range packets {
			request.Calls = append(request.Calls, string(judge.Transcribe(packet)))
		}
		requests = append(requests, request)
		doc.Sheet.Rows = append(doc.Sheet.Rows, []any{j.Name, strings.Join(request.Calls, "\n\n")})
		doc.Warnings.Add(j.Warnings...)
	}
	if format := report.Format(a.format); format == report.JSON || format == report.CSV {
		doc.Value = map[string]any{"run_id": runID, "requests": requests}
		return a.show(doc)
	}
	a.warn(doc.Warnings)
	return a.write(func(w io.Writer) error { return writeRequests(w, requests) })
}

// writeRequests keeps the lines as they are sent, and only disarms what would steer a terminal.
func writeRequests(w io.Writer, requests []shownRequest) error {
	var text strings.Builder
	for _, request := range requests {
		if len(request.Calls) == 0 {
			fmt.Fprintf(&text, "=== %s: no call. %s\n", request.Judge, request.Unsent)
		}
		for i, call := range request.Calls {
			fmt.Fprintf(&text, "=== %s: call %d of %d\n%s\n\n", request.Judge, i+1, len(request.Calls), call)
		}
	}
	_, err := io.WriteString(w, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text.String(), "\r\n", "\n")))
	return err
}
