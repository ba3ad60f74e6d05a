package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/show/document"
)

// Queue shows what deserves a person's time. Its sheet, which takes a brief for
// each item, has empty columns for the rulings and none for the judges' verdicts.
func Queue(q *result.Queue, briefs []result.Brief) *document.Document {
	const mostInAnswer, mostShown = 5, 50
	d := &document.Document{Value: q, Warnings: q.Warnings, Sheet: queueSheet(q.Items, briefs)}
	if len(q.Items) == 0 {
		d.Sayf("Nothing waits for a ruling.")
		return d
	}
	d.Sayf("A person should check the label of %s, the most urgent first.",
		words.Counted(len(q.Items), "run"))
	d.Add(queueTable(firstN(q.Items, mostInAnswer)))
	if len(q.Items) > mostInAnswer {
		d.Notef("These are the first %d.", mostInAnswer)
		d.Details.Add(queueTable(firstN(q.Items, mostShown)[mostInAnswer:]))
	}
	if len(q.Items) > mostShown {
		d.Details.Notef("That makes the first %d. --format csv lists all.", mostShown)
	}
	d.Details.Notef(`Decide one run with "overrule audit rule RUN pass|fail|remove|dispute ` +
		`--reason TEXT". Or write a sheet with --format csv -o queue.csv, fill in its columns ` +
		`ruling and reason, and give it back: "overrule audit queue queue.csv".`)
	d.Suggest("decide them in a browser, under Review", "view")
	d.SuggestAgain("decide them in a spreadsheet", "--format", "csv", "-o", "queue.csv")
	return d
}

func queueTable(items []result.Item) *document.Table {
	t := document.NewTable(3, "run", "label", "why")
	for _, item := range items {
		t.AddRow(item.String(), labelWord(item.Passed), whyQueued[item.Why])
	}
	return t
}

// whyQueued says in words why a run is in the queue.
var whyQueued = map[result.Why]string{
	result.LabellersDiffer:  "the labellers differ",
	result.SplitVote:        "the reviewers disagree",
	result.UnruledDefect:    "the reviewers found the label wrong",
	result.IncompleteReview: "a review is missing",
	result.FamiliesDisagree: "judges of different model families disagree",
	result.FalseSuccess:     "the agent's answer to a question was marked wrong",
	result.Sampled:          "a judge disagrees with the label (drawn at random)",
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

func queueSheet(items []result.Item, briefs []result.Brief) *document.Sheet {
	sheet := document.NewSheet(
		"item", "run_id", "task_id", "agent", "batch", "why", "label",
		"ruling", "reason", "ruled_by",
		"instruction", "final_message", "expected", "checker_output", "model_reviews",
		"labellers_answers")
	for i, b := range briefs {
		var reviews []string
		for _, r := range b.Reviews {
			vote := cmp.Or(string(r.Vote), "no vote")
			reviews = append(reviews, fmt.Sprintf("%s: %s (%.500s)", r.Name, vote, r.Reason))
		}
		var answers []string
		for _, a := range b.Answers {
			answers = append(answers, strings.TrimSpace(fmt.Sprintf("%s: %s %s", a.Name, a.Choice, a.Note)))
		}
		item := items[i]
		sheet.AddRow(
			item.Ticket, item.ID, item.Task, item.Agent, item.Batch, item.Why,
			labelWord(item.Passed), "", "", "",
			fitCell(b.Instruction), fitCell(b.FinalMessage), fitCell(b.Expected), fitCell(b.CheckerOutput),
			fitCell(strings.Join(reviews, " | ")), fitCell(strings.Join(answers, " | ")))
	}
	return sheet
}

// Ruled shows the rulings that a command stored.
func Ruled(r *result.Ruled) *document.Document {
	d := &document.Document{Value: r}
	d.Sayf("Stored %s.", words.Counted(len(r.Rulings), "ruling"))
	t := document.NewTable(4, "run", "outcome", "label", "by")
	for _, o := range r.Rulings {
		t.AddRow(o.String(), string(o.Status), labelWord(o.Successful), o.By)
	}
	const mostInAnswer = 5
	if len(t.Rows) > mostInAnswer {
		d.Details.Add(t)
	} else {
		addIfRows(&d.Blocks, t)
	}
	if r.Repeated > 0 {
		d.Sayf("On record already: %s.", words.Number(r.Repeated))
	}
	if r.Blank > 0 {
		d.Sayf("Left with no ruling: %s.", words.Counted(r.Blank, "row"))
	}
	d.Suggest("see what is left to decide", "audit", "queue")
	d.Suggest("see the judges' figures with these labels", "score")
	return d
}
