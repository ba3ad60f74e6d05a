package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace/history"
)

// historyEntry is a row with its place in the series.
type historyEntry struct {
	Number int `json:"row"`
	history.Row
	Breaks finding.List `json:"breaks"`
}

// History shows the latest row beside the one before it, and every row in its details.
func History(rows []history.Row) *document.Document {
	d := historyFrom(rows, 0)
	if len(rows) == 0 {
		d.Sayf("There is no history yet.")
		d.Suggest("record the latest batch's figures as its first row",
			"history", "add", "--note", "first row")
		return d
	}
	addLatestRow(&d.Blocks, rows, "The latest row of the history is row %d")
	return d
}

// HistoryAdded shows the last of the rows, which is new.
func HistoryAdded(rows []history.Row) *document.Document {
	d := historyFrom(rows, len(rows)-1)
	addLatestRow(&d.Blocks, rows, "Added row %d to "+history.FileName)
	if len(rows) > 1 {
		d.Suggest("see every row", "history", "--details")
	}
	return d
}

// historyFrom has the rows from index first on as its value and its details.
func historyFrom(rows []history.Row, first int) *document.Document {
	var entries []historyEntry
	for i := first; i < len(rows); i++ {
		entries = append(entries, historyEntry{i + 1, rows[i], history.Breaks(rows[:i+1])})
	}
	d := &document.Document{Value: map[string]any{"rows": entries}, Sheet: historySheet(entries)}
	if len(entries) == 0 {
		return d
	}
	d.Details.Add(batchHistory(entries), document.Heading("Agents"), agentHistory(entries))
	if judges := judgeHistory(entries); len(judges.Rows) > 0 {
		d.Details.Add(document.Heading("Judges"), judges)
	}
	for _, e := range entries {
		e.addNotes(&d.Details)
	}
	return d
}

func batchHistory(entries []historyEntry) *document.Table {
	t := document.NewTable(6, "row", "date", "batch", "commit", "rule", "note")
	for _, e := range entries {
		t.AddRow(e.rowLabel(""), e.Time.Format(time.DateOnly), e.Batch, e.shortCommit(),
			strings.Join(e.PassRules, ","), e.Note)
	}
	return t
}

func agentHistory(entries []historyEntry) *document.Table {
	t := document.NewTable(2, "row", "agent", "runs", "unusable",
		"pass rate", "false success rate", "false failures", "cost")
	for _, e := range entries {
		for _, a := range e.Agents {
			t.AddRow(e.rowLabel(""), orNone(a.Name), words.Number(a.Runs), words.Number(a.Unusable),
				estimateText(a.PassRate), estimateText(a.Claims.FalseSuccessRate),
				words.Number(a.Claims.FalseFailure), words.Cost(a.CostUSD))
		}
	}
	sortByName(t)
	return t
}

func judgeHistory(entries []historyEntry) *document.Table {
	t := document.NewTable(2, "row", "judge", "FPR", "TPR", "missing", "cost")
	for _, e := range entries {
		for _, j := range e.Judges {
			t.AddRow(e.rowLabel(j.Name), j.Name, estimateText(j.FPR), estimateText(j.TPR),
				words.Number(j.Missing), words.Cost(j.CostUSD))
		}
	}
	sortByName(t)
	return t
}

// sortByName puts each agent's or judge's rows together, as a series.
func sortByName(t *document.Table) {
	const nameColumn = 1
	slices.SortStableFunc(t.Rows, func(a, b []document.Cell) int {
		return strings.Compare(a[nameColumn].Text, b[nameColumn].Text)
	})
}

// rowLabel is the row's number, with "!" if its figures are not comparable with earlier ones.
// The judge is empty for figures that are no judge's.
func (e *historyEntry) rowLabel(judge string) string {
	if e.Breaks.Affect(judge) {
		return strconv.Itoa(e.Number) + " !"
	}
	return strconv.Itoa(e.Number)
}

func (e *historyEntry) addNotes(b *document.Blocks) {
	for _, change := range e.Breaks {
		b.Sayf("! At row %d, %s.", e.Number, change.Message)
	}
	for _, j := range e.Judges {
		addCaveats(b, fmt.Sprintf("At row %d, %s", e.Number, j.Name), j.Caveats)
	}
	for _, code := range e.Cautions {
		b.Sayf("Caution at row %d: %s", e.Number, code.Meaning())
	}
	if e.PassAt != nil {
		b.Notef("At row %d, a grade of %v or more passes.", e.Number, *e.PassAt)
	}
	if len(e.PassRules) > 1 {
		b.Sayf("Row %d mixes runs that were labelled under different pass rules.", e.Number)
	}
	if len(e.Readers) > 0 {
		b.Notef("Row %d has model-labelled claims, read by %s.",
			e.Number, strings.Join(e.Readers, " and "))
	}
}

func (e *historyEntry) shortCommit() string {
	switch {
	case e.Commit == nil:
		return ""
	case e.Dirty:
		return fmt.Sprintf("%.8s-dirty", *e.Commit)
	}
	return fmt.Sprintf("%.8s", *e.Commit)
}

// historySheet has a line for each figure of each agent and judge.
func historySheet(entries []historyEntry) *document.Sheet {
	sheet := document.NewSheet("row", "time", "batch", "commit", "pass_rule", "note", "breaks",
		"name", "figure", "value", "low", "high", "cost_usd", "warnings")
	for _, e := range entries {
		var codes []string
		for _, change := range e.Breaks {
			codes = append(codes, change.Code.String())
		}
		batch := []any{
			e.Number, e.Time.Format(time.RFC3339), e.Batch, e.Commit,
			strings.Join(e.PassRules, " "), e.Note, strings.Join(codes, " "),
		}
		add := func(
			name, figure string, value *measure.Estimate, cost *float64, caveats ...finding.Code,
		) {
			warnings := strings.Trim(fmt.Sprint(slices.Concat(e.Cautions, caveats)), "[]")
			row := slices.Concat(batch, []any{name, figure},
				estimateCells(value), []any{cost, warnings})
			sheet.AddRow(row...)
		}
		for _, a := range e.Agents {
			add(a.Name, "pass_rate", a.PassRate, a.CostUSD)
			add(a.Name, "false_success_rate", a.Claims.FalseSuccessRate, nil)
		}
		for _, j := range e.Judges {
			add(j.Name, "fpr", j.FPR, j.CostUSD, j.Caveats...)
			add(j.Name, "tpr", j.TPR, nil, j.Caveats...)
		}
	}
	return sheet
}
