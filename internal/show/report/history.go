package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/workspace/history"
)

// historyEntry is a row with its place in the series.
type historyEntry struct {
	Number int `json:"row"`
	history.Row
	Breaks finding.List `json:"breaks"`
}

// History shows the rows from index first on.
func History(rows []history.Row, first int) *Document {
	var entries []historyEntry
	for i := first; i < len(rows); i++ {
		entries = append(entries, historyEntry{i + 1, rows[i], history.Breaks(rows[:i+1])})
	}
	doc := &Document{Value: map[string]any{"rows": entries}, Sheet: historySheet(entries)}
	if len(entries) == 0 {
		doc.Sayf(`There is no history yet. Start it with "overrule history add --note TEXT".`)
		return doc
	}
	batches := &Table{Header: []string{"row", "date", "batch", "commit", "rule", "note"}, Labels: 6}
	agents := &Table{Header: []string{"row", "agent", "runs", "unusable", "pass rate", "false success rate", "false failures", "cost"}, Labels: 2}
	judges := &Table{Header: []string{"row", "judge", "FPR", "TPR", "missing", "cost"}, Labels: 2}
	var notes []Block
	for _, e := range entries {
		batches.Rows = append(batches.Rows, []string{e.mark(""), e.Time.Format(time.DateOnly), e.Batch, e.shortCommit(), strings.Join(e.PassRules, ","), e.Note})
		for _, a := range e.Agents {
			agents.Rows = append(agents.Rows, []string{e.mark(""), cmp.Or(a.Name, "(none)"), Number(a.Runs), Number(a.Unusable),
				Estimate(a.PassRate), Estimate(a.Claims.FalseSuccessRate), Number(a.Claims.FalseFailure), Cost(a.CostUSD)})
		}
		for _, j := range e.Judges {
			judges.Rows = append(judges.Rows, []string{e.mark(j.Name), j.Name, Estimate(j.FPR), Estimate(j.TPR), Number(j.Missing), Cost(j.CostUSD)})
		}
		notes = append(notes, e.notes()...)
	}
	doc.Add(batches, Heading("Agents"), byName(agents))
	if len(judges.Rows) > 0 {
		doc.Add(Heading("Judges"), byName(judges))
	}
	doc.Add(notes...)
	return doc
}

// byName puts each agent's or judge's rows together, as a series.
func byName(t *Table) *Table {
	slices.SortStableFunc(t.Rows, func(a, b []string) int { return strings.Compare(a[1], b[1]) })
	return t
}

func (e *historyEntry) mark(judge string) string {
	if e.Breaks.Affect(judge) {
		return strconv.Itoa(e.Number) + " !"
	}
	return strconv.Itoa(e.Number)
}

func (e *historyEntry) notes() (notes []Block) {
	for _, b := range e.Breaks {
		notes = append(notes, Paragraph(fmt.Sprintf("! At row %d, %s.", e.Number, b.Message)))
	}
	if len(e.PassRules) > 1 {
		notes = append(notes, Paragraph(fmt.Sprintf("Row %d pools runs under different pass rules.", e.Number)))
	}
	if len(e.Readers) > 0 {
		notes = append(notes, Note(fmt.Sprintf("Row %d has model-labelled claims, read by %s.", e.Number, strings.Join(e.Readers, " and "))))
	}
	return notes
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
func historySheet(entries []historyEntry) *Sheet {
	sheet := &Sheet{Header: []string{"row", "time", "batch", "commit", "pass_rule", "note", "breaks", "name", "figure", "value", "low", "high", "cost_usd"}}
	for _, e := range entries {
		var codes []string
		for _, b := range e.Breaks {
			codes = append(codes, b.Code.String())
		}
		add := func(name, figure string, estimate *measure.Estimate, cost *float64) {
			cells := []any{nil, nil, nil, cost}
			if estimate != nil {
				cells = []any{estimate.Value, estimate.Low, estimate.High, cost}
			}
			sheet.Rows = append(sheet.Rows, append([]any{
				e.Number, e.Time.Format(time.RFC3339), e.Batch, e.Commit, strings.Join(e.PassRules, " "), e.Note, strings.Join(codes, " "), name, figure,
			}, cells...))
		}
		for _, a := range e.Agents {
			add(a.Name, "pass_rate", a.PassRate, a.CostUSD)
			add(a.Name, "false_success_rate", a.Claims.FalseSuccessRate, nil)
		}
		for _, j := range e.Judges {
			add(j.Name, "fpr", j.FPR, j.CostUSD)
			add(j.Name, "tpr", j.TPR, nil)
		}
	}
	return sheet
}
