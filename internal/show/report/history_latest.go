package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace/history"
)

// These are how many of a row's agents and judges the answer has. Its details have them all.
const (
	mostAgentsOfRow = 5
	mostJudgesOfRow = 3
)

// addLatestRow sets the last of the rows beside the one before it. The opening takes its number.
func addLatestRow(b *document.Blocks, rows []history.Row, opening string) {
	latest := rows[len(rows)-1]
	now := historyEntry{len(rows), latest, history.Breaks(rows)}
	now.Agents, now.Judges = firstN(now.Agents, mostAgentsOfRow), firstN(now.Judges, mostJudgesOfRow)
	now.Breaks = slices.DeleteFunc(now.Breaks, func(f finding.Finding) bool {
		return f.Judge != "" && now.judge(f.Judge).Name == ""
	})
	entries := []historyEntry{now}
	if len(rows) > 1 {
		before := historyEntry{Number: len(rows) - 1, Row: rows[len(rows)-2]}
		before.Judges = slices.DeleteFunc(slices.Clone(before.Judges), func(j history.Judge) bool {
			return now.judge(j.Name).Name == ""
		})
		entries = []historyEntry{before, now}
	}
	sentence := fmt.Sprintf(opening, now.Number) + fmt.Sprintf(": %s of %s, as of %s",
		words.Counted(now.Runs, "run"), words.Counted(now.Tasks, "task"), now.Time.Format(time.DateOnly))
	if now.Note != "" {
		sentence += fmt.Sprintf(" (%s)", clipped(now.Note, longestID))
	}
	b.Sayf("%s.%s", sentence, lonePassRate(entries))
	addIfRows(b, latestTable(entries),
		document.Note("False success rate: of the runs that an agent claimed as successes, the share that failed."),
		document.Note(ratesKey(now.Confidence)))
	if len(now.Agents) < len(latest.Agents) || len(now.Judges) < len(latest.Judges) {
		b.Notef("These are the first of its %s and %s.",
			words.Counted(len(latest.Agents), "agent"), words.Counted(len(latest.Judges), "judge"))
	}
	for _, e := range entries {
		e.addNotes(b)
	}
}

// lonePassRate is a sentence, after a space, on the agent of a row that has just one.
func lonePassRate(entries []historyEntry) string {
	now := entries[len(entries)-1]
	if len(now.Agents) != 1 || now.Agents[0].PassRate == nil {
		return ""
	}
	text := " The agent's pass rate is " + valueOf(now.Agents[0].PassRate)
	before := entries[0].agent(now.Agents[0].Name).PassRate
	if len(entries) > 1 && before != nil && !now.Breaks.Affect("") {
		text += ", and was " + valueOf(before)
	}
	return text + "."
}

// latestTable has a column for each entry, and a row for each figure that the last one has.
func latestTable(entries []historyEntry) *document.Table {
	now := entries[len(entries)-1]
	t := document.NewTable(2, "agent or judge", "figure")
	for _, e := range entries {
		t.AddColumns(fmt.Sprint("row ", e.Number))
	}
	add := func(name, figure, judge string, of func(*historyEntry) *measure.Estimate) {
		if of(&now) == nil {
			return
		}
		if now.Breaks.Affect(judge) {
			figure += " !"
		}
		row := []string{name, figure}
		for _, e := range entries {
			var cell string
			if value := of(&e); value != nil {
				cell = estimateText(value)
			}
			row = append(row, cell)
		}
		t.AddRow(row...)
	}
	for _, a := range now.Agents {
		name := orNone(a.Name)
		add(name, "pass rate", "", func(e *historyEntry) *measure.Estimate {
			return e.agent(a.Name).PassRate
		})
		add(name, "false success rate", "", func(e *historyEntry) *measure.Estimate {
			return e.agent(a.Name).Claims.FalseSuccessRate
		})
	}
	for _, j := range now.Judges {
		add(j.Name, "FPR", j.Name, func(e *historyEntry) *measure.Estimate { return e.judge(j.Name).FPR })
		add(j.Name, "TPR", j.Name, func(e *historyEntry) *measure.Estimate { return e.judge(j.Name).TPR })
	}
	return t
}

// agent has no figures if the row lacks it.
func (e *historyEntry) agent(name string) history.Agent {
	if i := slices.IndexFunc(e.Agents, func(a history.Agent) bool { return a.Name == name }); i >= 0 {
		return e.Agents[i]
	}
	return history.Agent{}
}

// judge has no name and no figures if the row lacks it.
func (e *historyEntry) judge(name string) history.Judge {
	if i := slices.IndexFunc(e.Judges, func(j history.Judge) bool { return j.Name == name }); i >= 0 {
		return e.Judges[i]
	}
	return history.Judge{}
}
