package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/audit/result"
)

// WhyQueued says in words why a run is in the queue.
var WhyQueued = map[result.Why]string{
	result.SplitVote:        "the reviewers are split",
	result.UnruledDefect:    "the reviewers found a defect",
	result.IncompleteReview: "a review is missing",
	result.FamiliesDisagree: "judge families disagree",
	result.FalseSuccess:     "false success on a question",
	result.Sampled:          "sampled disagreement",
}

// Queue shows what deserves a person's time. Its sheet, which takes a brief for
// each item, has empty columns for the rulings and none for the judges' verdicts.
func Queue(q *result.Queue, briefs []result.Brief) *Document {
	const mostShown = 50
	d := &Document{Value: q, Warnings: q.Warnings, Sheet: queueSheet(q.Items, briefs)}
	if len(q.Items) == 0 {
		d.Sayf("Nothing waits for a ruling.")
		return d
	}
	t := &Table{Header: []string{"run", "label", "why"}, Labels: 3}
	for _, item := range q.Items[:min(len(q.Items), mostShown)] {
		t.Rows = append(t.Rows, []string{item.String(), labelWord(item.Passed), WhyQueued[item.Why]})
	}
	d.Sayf("The queue holds %s.", Counted(len(q.Items), "run"))
	d.Add(t)
	if len(q.Items) > mostShown {
		d.Add(Note(fmt.Sprintf("These are the first %d.", mostShown)))
	}
	d.Add(Note(`Rule with "overrule audit rule RUN keep|relabel|remove|dispute --reason TEXT", or write a sheet`),
		Note(`with --format csv -o queue.csv, fill it in, and give it back: "overrule audit queue queue.csv".`))
	return d
}

func labelWord(passed *bool) string {
	switch {
	case passed == nil:
		return "none"
	case *passed:
		return "pass"
	}
	return "fail"
}

func queueSheet(items []result.Item, briefs []result.Brief) *Sheet {
	sheet := &Sheet{Header: []string{"item", "run_id", "task_id", "agent", "batch", "why", "label", "ruling", "reason", "ruled_by",
		"instruction", "final_message", "expected", "checker_output", "model_reviews"}}
	// A spreadsheet refuses a cell of more than 32,767 characters.
	cell := func(text string) string { return fmt.Sprintf("%.4000s", text) }
	for i, b := range briefs {
		var reviews []string
		for _, r := range b.Reviews {
			reviews = append(reviews, fmt.Sprintf("%s: %s (%.500s)", r.Name, cmp.Or(string(r.Vote), "no vote"), r.Reason))
		}
		item := items[i]
		sheet.Rows = append(sheet.Rows, []any{item.Ticket, item.ID, item.Task, item.Agent, item.Batch, item.Why, labelWord(item.Passed), "", "", "",
			cell(b.Instruction), cell(b.FinalMessage), cell(b.Expected), cell(b.CheckerOutput), cell(strings.Join(reviews, " | "))})
	}
	return sheet
}

// Ruled shows the rulings that a command stored.
func Ruled(r *result.Ruled) *Document {
	d := &Document{Value: r}
	t := &Table{Header: []string{"run", "outcome", "label", "by"}, Labels: 4}
	for _, o := range r.Rulings {
		t.Rows = append(t.Rows, []string{o.String(), string(o.Status), labelWord(o.Successful), o.By})
	}
	if d.Sayf("Stored %s.", Counted(len(r.Rulings), "ruling")); len(r.Rulings) > 0 {
		d.Add(t)
	}
	if r.Repeated > 0 {
		d.Sayf("On record already: %s.", Number(r.Repeated))
	}
	if r.Blank > 0 {
		d.Sayf("Left with no ruling: %s.", Counted(r.Blank, "row"))
	}
	return d
}
