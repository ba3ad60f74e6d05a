package report

import (
	"fmt"
	"strconv"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace"
)

// Improved shows what a search for a better prompt found, or how far it came.
func Improved(r *workspace.Improved) *document.Document {
	d := &document.Document{Value: r, Warnings: r.Warnings, Sheet: improvedSheet(r)}
	addImproveAnswer(&d.Blocks, r)
	addCautionsAndAdvice(&d.Blocks, r.Warnings)
	if r.Test != nil {
		addPromptTest(d, r)
	}
	addImproveNext(d, r)
	addRounds(&d.Details, r)
	if r.Diff != "" {
		d.Details.Headingf("What changed in the prompt")
		d.Details.Add(document.Diff(r.Diff))
	}
	return withWarningColumn(d)
}

func addPromptTest(d *document.Document, r *workspace.Improved) {
	t := document.NewTable(1, "on "+words.Counted(r.Parts["test"].Tasks, "held-out task"),
		"old prompt", "new prompt", "change, in points")
	t.AddRow("failed runs passed (FPR)",
		estimateText(r.Old.FPR), estimateText(r.New.FPR), difference(r.Test.FPR))
	t.AddRow("successful runs passed (TPR)",
		estimateText(r.Old.TPR), estimateText(r.New.TPR), difference(r.Test.TPR))
	if r.Old.Missing+r.New.Missing > 0 {
		t.AddRow("no verdict", words.Number(r.Old.Missing), words.Number(r.New.Missing), "")
	}
	d.Add(t)
	d.Notef("These tasks played no part in writing the prompt. %s", intervalKey(r.Confidence))
	d.Details.Sayf("The change is on the %s that both prompts answered.",
		words.Counted(r.Test.Runs, "run"))
	if r.EarlierTestUses == 0 {
		d.Details.Sayf("%s", earlierUsesSentence(0))
	}
}

func addImproveAnswer(b *document.Blocks, r *workspace.Improved) {
	if r.Outcome == nil {
		b.Sayf("There is no result for %s yet, since the search stopped before its end.", r.Judge)
		return
	}
	switch *r.Outcome {
	case measure.NoCandidate:
		if len(r.Rounds) == 0 {
			b.Sayf("No new prompt was written for %s: %s.", r.Judge, r.Ended)
		} else {
			b.Sayf("No new prompt beat that of %s, in %s of rewriting.",
				r.Judge, words.Counted(len(r.Rounds), "round"))
		}
		b.Sayf("So this search made no use of the held-out tasks.")
		return
	case measure.Better:
		b.Sayf("The new prompt for %s is better: it passes %s of failed runs, where the old one "+
			"passes %s.", r.Judge, valueOf(r.New.FPR), valueOf(r.Old.FPR))
	case measure.Worse:
		b.Sayf("The new prompt for %s is worse: %s.", r.Judge, r.Why)
	case measure.CannotTell:
		b.Sayf("The new prompt for %s is not shown to be better: %s.", r.Judge, r.Why)
	}
	if *r.Outcome == measure.CannotTell && r.Test.FPR != nil && r.Test.FPR.High >= 0 {
		b.Sayf("%s", detectableSentence(r.Detectable))
	}
	if r.EarlierTestUses > 0 {
		b.Sayf("%s", earlierUsesSentence(r.EarlierTestUses))
	}
}

func addImproveNext(d *document.Document, r *workspace.Improved) {
	switch {
	case r.Outcome == nil:
		d.SuggestAgain("go on from here")
	case r.Applied:
		d.Sayf("%s now has the prompt %s. Its figures leave out the tasks that it was written from.",
			r.Judge, *r.Prompt)
		d.Sayf("Commit the .tuned.json file beside it too, so that a clone leaves out those tasks.")
		d.Details.Sayf("Running improve again now starts a new search, which is paid for.")
		d.Suggest("test whether the new prompt can be fooled", "probe", r.Judge)
		d.Suggest("see its figures", "score")
	case r.ApplyFailed:
		d.Sayf("The prompt is in %s, and could not be applied.", *r.Prompt)
	case *r.Outcome == measure.Better:
		d.Sayf("The prompt is in %s. Read it before you use it.", *r.Prompt)
		d.Details.Sayf("The same command with --apply puts it in overrule.yaml, and makes no call.")
		d.SuggestAgain("use it, at no further cost", "--apply")
	case r.Prompt != nil:
		d.Sayf("The prompt is in %s, and is not applied.", *r.Prompt)
		d.Details.Sayf("Add labelled tasks before you try again: " +
			"trying further prompts on the same ones proves less each time.")
		suggestMoreTasks(d, r.Detectable, "before you try again")
	case r.Ended == "":
		d.Sayf("More --rounds, or a stronger model as --writer, may find one.")
		d.Suggest("read the errors yourself", "errors", r.Judge)
	default:
		suggestMoreTasks(d, r.Detectable, "that may show more errors")
	}
	if r.Calls == 0 {
		d.Sayf("This command made no call.")
	} else {
		d.Sayf("This command made %s, and the cost is %s.",
			words.Counted(r.Calls, "call"), words.Cost(r.CostUSD))
	}
}

// suggestMoreTasks never sends a user to label runs that all have their ground truth.
func suggestMoreTasks(d *document.Document, size measure.Detectable, why string) {
	if size.AllLabelled {
		d.Suggest("add labelled runs of more tasks "+why, "import", "PATH")
	} else {
		d.Suggest("label more tasks "+why, "label")
	}
}

func addRounds(b *document.Blocks, r *workspace.Improved) {
	if r.Dev == nil {
		return
	}
	b.Headingf("Each rewrite, on the dev tasks, which are those that the best one is chosen on")
	t := document.NewTable(2, "prompt", "what became of it", "FPR", "TPR", "no verdict")
	add := func(name, fate string, s *measure.DevScore) {
		if s == nil {
			t.AddRow(name, "rejected: "+fate, "", "", "")
		} else {
			t.AddRow(name, fate, percent(s.FPR), percent(s.TPR), words.Number(s.Missing))
		}
	}
	add("old", "", r.Dev)
	for _, round := range r.Rounds {
		fate := round.Dropped
		if round.Chosen {
			fate = "chosen"
		} else if fate == "" {
			fate = "best so far"
		}
		add("round "+strconv.Itoa(round.Number), fate, round.Dev)
	}
	b.Add(t)
	b.Notef("Here a missing verdict counts as an error. Prompts are chosen by these figures, " +
		"which therefore flatter the choice.")
	if r.Ended != "" && len(r.Rounds) > 0 {
		b.Notef("There were no further rounds, since %s.", r.Ended)
	}
}

func earlierUsesSentence(uses int) string {
	if uses == 0 {
		return "The held-out tasks had not been used before."
	}
	return fmt.Sprintf("The held-out tasks were used %s before, and each use makes a lucky result "+
		"more likely.", words.Counted(uses, "time"))
}

func detectableSentence(d measure.Detectable) string {
	from := percent(d.From)
	if d.Assumed {
		from = "an assumed " + from
	}
	tasks := "Held-out tasks with a failed run: " + words.Number(d.FailedTasks)
	if d.To == nil {
		return fmt.Sprintf("%s, which is probably too few to detect a gain. Even if the false pass "+
			"rate fell from %s to 0%%, the chance of detecting it would be %s.", tasks, from, percent(d.ChanceAtZero))
	}
	return fmt.Sprintf("%s. They can detect only a large enough gain: if the false pass rate "+
		"falls from %s to %s, the chance of detecting that is %s.",
		tasks, from, percent(*d.To), percent(d.Chance))
}

func improvedSheet(r *workspace.Improved) *document.Sheet {
	header := []string{"judge", "outcome", "prompt", "applied", "earlier_test_uses"}
	row := []any{r.Judge, nil, r.Prompt, r.Applied, r.EarlierTestUses}
	if r.Outcome != nil {
		row[1] = string(*r.Outcome)
	}
	var old, tuned measure.Slice
	var fpr, tpr *measure.Estimate
	if r.Test != nil {
		old, tuned = *r.Old, *r.New
		if r.Test.FPR != nil && r.Test.TPR != nil {
			fpr, tpr = &r.Test.FPR.Estimate, &r.Test.TPR.Estimate
		}
	}
	names := []string{"old_fpr", "new_fpr", "fpr_change", "old_tpr", "new_tpr", "tpr_change"}
	for i, e := range []*measure.Estimate{old.FPR, tuned.FPR, fpr, old.TPR, tuned.TPR, tpr} {
		header, row = append(header, estimateHeader(names[i])...), append(row, estimateCells(e)...)
	}
	sheet := document.NewSheet(append(header, "calls", "cost_usd")...)
	sheet.AddRow(append(row, r.Calls, r.CostUSD)...)
	return sheet
}

// ImproveForecast shows what a search would take, and what it could show.
func ImproveForecast(f *workspace.ImproveForecast) *document.Document {
	d := &document.Document{Value: f, Warnings: f.Warnings}
	d.Sheet = document.NewSheet("step", "calls", "likely_cost_usd")
	switch {
	case f.Detectable.TooSmall != "":
		d.Sayf("The study is too small to show that any prompt for %s is better: %s.",
			f.Judge, f.Detectable.TooSmall)
		d.Sayf("Nothing was sent. First %s.", f.Detectable.Remedy)
	case len(f.Steps) == 0:
		d.Sayf("The search is finished, and every answer is stored.")
		d.SuggestAgain("see its result, at no cost")
	default:
		d.Sayf("Improving %s takes at most %s. If it needs them all, the likely cost is %s. "+
			"Nothing was sent.",
			f.Judge, words.Counted(f.Calls, "call"), words.Cost(f.LikelyCostUSD))
		d.Sayf("A model rewrites the prompt from errors on %s. The best rewrite is chosen on %s "+
			"others, and tested on %s held out.", words.Counted(f.Parts["train"].Tasks, "task"),
			words.Number(f.Parts["dev"].Tasks), words.Number(f.Parts["test"].Tasks))
		d.Sayf("%s", detectableSentence(f.Detectable))
		if f.EarlierTestUses > 0 {
			d.Sayf("%s", earlierUsesSentence(f.EarlierTestUses))
		}
		if f.Detectable.To == nil {
			suggestMoreTasks(d, f.Detectable, "before you spend on this")
		}
		d.SuggestAgain("run it (--budget USD caps the cost)")
		steps := document.NewTable(1, "calls for", "at most", "likely cost")
		for _, s := range f.Steps {
			steps.AddRow(s.Step, words.Number(s.Calls), words.Cost(s.LikelyCostUSD))
			d.Sheet.AddRow(s.Step, s.Calls, s.LikelyCostUSD)
		}
		d.Details.Add(steps)
	}
	parts := document.NewTable(1, "part", "tasks", "failed runs", "successful runs")
	for _, name := range []string{"train", "dev", "test"} {
		p := f.Parts[name]
		parts.AddRow(append([]string{name}, numbers(p.Tasks, p.Failed, p.Successful)...)...)
	}
	d.Details.Add(parts)
	d.Details.Notef("The writer is the model that rewrites the prompt, from errors on the train " +
		"tasks. Its candidates are compared on the dev tasks, and the best is tried on the test tasks.")
	return d
}
