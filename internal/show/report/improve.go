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
	addCautions(&d.Blocks, r.Warnings)
	addImproveNext(&d.Blocks, r)
	if r.Test != nil {
		d.Headingf("On the test tasks")
		t := document.NewTable(1, "", "old prompt", "new prompt", "change, in points")
		t.AddRow("failed runs passed (FPR)",
			estimateText(r.Old.FPR), estimateText(r.New.FPR), difference(r.Test.FPR))
		t.AddRow("successful runs passed (TPR)",
			estimateText(r.Old.TPR), estimateText(r.New.TPR), difference(r.Test.TPR))
		t.AddRow("no verdict", words.Number(r.Old.Missing), words.Number(r.New.Missing), "")
		d.Add(t)
		d.Notef("In brackets are %s intervals. The change is on the %s that both answered.",
			exactPercent(r.Confidence), words.Counted(r.Test.Runs, "run"))
	}
	addRounds(&d.Blocks, r)
	if r.Diff != "" {
		d.Headingf("What changed in the prompt")
		d.Add(document.Diff(r.Diff))
	}
	return withWarningColumn(d)
}

func addImproveAnswer(b *document.Blocks, r *workspace.Improved) {
	if r.Outcome == nil {
		b.Sayf("There is no result for %s yet, since calls are still due.", r.Judge)
		return
	}
	switch *r.Outcome {
	case measure.NoCandidate:
		if len(r.Rounds) == 0 {
			b.Sayf("No new prompt was written for %s: %s.", r.Judge, r.Ended)
		} else {
			b.Sayf("No new prompt beat that of %s on the dev tasks, in %s.",
				r.Judge, words.Counted(len(r.Rounds), "round"))
		}
		b.Sayf("The test tasks were not used.")
		return
	case measure.Better:
		b.Sayf("The new prompt for %s is better.", r.Judge)
	case measure.Worse:
		b.Sayf("The new prompt for %s is worse: %s.", r.Judge, r.Why)
	case measure.CannotTell:
		b.Sayf("The new prompt for %s is not shown to be better: %s.", r.Judge, r.Why)
	}
	if r.Test.FPR != nil && r.Test.TPR != nil {
		b.Sayf("On %s that played no part in writing it, it passes %s of failed runs where the old "+
			"one passes %s, and %s of successful runs where the old one passes %s.",
			words.Counted(r.Parts["test"].Tasks, "test task"),
			valueOf(r.New.FPR), valueOf(r.Old.FPR), valueOf(r.New.TPR), valueOf(r.Old.TPR))
	}
	if *r.Outcome == measure.CannotTell && r.Test.FPR != nil && r.Test.FPR.High >= 0 {
		b.Sayf("%s", detectableSentence(r.Detectable))
	}
	b.Sayf("%s", earlierUsesSentence(r.EarlierTestUses))
}

func addImproveNext(b *document.Blocks, r *workspace.Improved) {
	if r.Calls == 0 {
		b.Sayf("This command made no call.")
	} else {
		b.Sayf("This command made %s, and the cost is %s.",
			words.Counted(r.Calls, "call"), words.Cost(r.CostUSD))
	}
	switch {
	case r.Outcome == nil:
		b.Sayf("Next, the same command goes on from here.")
	case r.Applied:
		b.Sayf(`%s now has the prompt %s, and its figures leave out the calibration tasks. `+
			`Next, "overrule score" shows them, and "overrule probe %[1]s" tries to fool it.`,
			r.Judge, *r.Prompt)
		b.Sayf("Commit the .tuned.json file beside it too, so that a clone leaves out those tasks. " +
			"Running improve again now starts a new search, which is paid for.")
	case r.ApplyFailed:
		b.Sayf("The prompt is in %s, and could not be applied.", *r.Prompt)
	case *r.Outcome == measure.Better:
		b.Sayf("The prompt is in %s. Read it; the same command with --apply then declares it, "+
			"and makes no call.", *r.Prompt)
	case r.Prompt != nil:
		b.Sayf(`The prompt is in %s, and is not applied. Next, label more tasks with `+
			`"overrule label": trying further prompts on the same ones proves less each time.`, *r.Prompt)
	case r.Ended == "":
		b.Sayf("Next, try more --rounds, or a stronger model as --writer.")
	}
}

func addRounds(b *document.Blocks, r *workspace.Improved) {
	if r.Dev == nil {
		return
	}
	b.Headingf("On the dev tasks")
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
		return "No use of the test tasks came before this one."
	}
	return fmt.Sprintf("%s of the test tasks came before this one, and each makes a lucky result "+
		"more likely.", words.Counted(uses, "use"))
}

func detectableSentence(d measure.Detectable) string {
	from := percent(d.From)
	if d.Assumed {
		from = "an assumed " + from
	}
	tasks := words.Counted(d.FailedTasks, "failed test task")
	if d.To == nil {
		return fmt.Sprintf("With %s, no gain is likely to be shown: even a fall in FPR from %s to 0%% "+
			"would be shown only %s of the time.", tasks, from, percent(d.ChanceAtZero))
	}
	return fmt.Sprintf("With %s, the smallest change that would be shown %s of the time is a fall "+
		"in FPR from %s to %s.", tasks, percent(d.Chance), from, percent(*d.To))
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
		d.Sayf("Nothing was sent. Next, %s.", f.Detectable.Remedy)
	case len(f.Steps) == 0:
		d.Sayf("Nothing is due: the same command without --dry-run shows the result at no cost.")
	default:
		d.Sayf("Improving %s takes at most %s; the likely cost of those is %s. Nothing was sent.",
			f.Judge, words.Counted(f.Calls, "call"), words.Cost(f.LikelyCostUSD))
		d.Sayf("%s", detectableSentence(f.Detectable))
		if f.EarlierTestUses > 0 {
			d.Sayf("%s", earlierUsesSentence(f.EarlierTestUses))
		}
		if f.Detectable.To == nil {
			d.Sayf(`Next, label more tasks with "overrule label", before you spend on this.`)
		} else {
			d.Sayf("Next, run it without --dry-run, with a --budget.")
		}
		steps := document.NewTable(1, "calls for", "at most", "likely cost")
		for _, s := range f.Steps {
			steps.AddRow(s.Step, words.Number(s.Calls), words.Cost(s.LikelyCostUSD))
			d.Sheet.AddRow(s.Step, s.Calls, s.LikelyCostUSD)
		}
		d.Add(steps)
	}
	parts := document.NewTable(1, "part", "tasks", "failed runs", "successful runs")
	for _, name := range []string{"train", "dev", "test"} {
		p := f.Parts[name]
		parts.AddRow(append([]string{name}, numbers(p.Tasks, p.Failed, p.Successful)...)...)
	}
	d.Add(parts)
	d.Notef("The writer reads train runs, candidates are chosen on dev, and the choice is tried on test.")
	return d
}
