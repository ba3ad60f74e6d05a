package report

import (
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"

	"github.com/overrule/overrule/internal/audit/labelling"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace"
)

// Labelling shows how far a sample has come, and for a finished one the judges' figures and
// the runs that they got wrong. Linked is for the viewer, where each run has a page.
func Labelling(l *workspace.Labelling, linked bool) *document.Document {
	d := &document.Document{Value: l, Warnings: l.Warnings, Sheet: labellingSheet(l.Progress)}
	d.Sayf("%s", LabelProgress(l.Progress))
	if l.Sheet != nil {
		d.Sayf("%s", sheetStored(l.Sheet))
	}
	switch {
	case !l.Finished:
		d.Sayf("The judges' figures are shown when the sample is finished, " +
			"so that they cannot sway when you stop.")
		d.Details.Notef("To go on: %s", LabelCommand(l.Set))
		d.Suggest("go on labelling", labelArgs(l.Set)...)
	case l.Score == nil:
		d.Sayf("No judge has a verdict on these runs yet.")
		d.Details.Notef(`Run "overrule judge --set %[1]s", and then "overrule score --set %[1]s".`, l.Set)
		d.Suggest("get their verdicts", "judge", "--set", l.Set)
	default:
		addLabelledAnswer(&d.Blocks, l.Score)
		addLabelledFigures(&d.Details, l.Score)
		addDisagreements(&d.Details, l, linked)
		d.Details.Notef("More figures: overrule score --set %s", l.Set)
		d.Suggest("see the judges' full figures", "score", "--set", l.Set)
	}
	sizing := &d.Blocks
	if needed := l.FailedTasks.Needed; needed != nil && l.FailedTasks.Effective >= float64(*needed) {
		sizing = &d.Details // there are enough, so it asks nothing of the reader
	}
	sizing.Sayf("%s", FailedTasksSentence(l.FailedTasks))
	addLabellers(d, l.Progress)
	if l.Finished && l.Runs < l.Population {
		size := min(2*l.Runs, l.Population)
		d.Details.Notef("To label more: %s --size %d", LabelCommand(l.Set), size)
		d.Suggest("label more (fix the final size now, not by how the figures turn out)",
			append(labelArgs(l.Set), "--size", strconv.Itoa(size))...)
	}
	if linked {
		d.Blocks, d.Details = d.All(), nil
	}
	return d
}

func sheetStored(s *labelling.Stored) string {
	sentence := fmt.Sprintf("Stored %s from the sheet", words.Counted(s.Added+s.Changed, "answer"))
	if s.Changed > 0 {
		sentence += fmt.Sprintf(": %d new, %d changed", s.Added, s.Changed)
	}
	sentence += "."
	if s.Repeated > 0 {
		sentence += fmt.Sprintf(" On record already: %d.", s.Repeated)
	}
	if s.Blank > 0 {
		sentence += fmt.Sprintf(" Left blank: %d.", s.Blank)
	}
	return sentence
}

// LabelCommand is the command that goes on with a sample.
func LabelCommand(set string) string { return "overrule " + strings.Join(labelArgs(set), " ") }

func labelArgs(set string) []string {
	if set == labelling.DefaultName {
		return []string{"label"}
	}
	return []string{"label", "--name", set}
}

// LabelProgress counts a sample's labels in one sentence.
func LabelProgress(p *labelling.Progress) string {
	sentence := fmt.Sprintf("In the sample %q, %s of %s are labelled",
		p.Set, words.Number(p.Labelled), words.Counted(p.Runs, "run"))
	if p.Labelled == 0 {
		return sentence + "."
	}
	parts := []string{
		words.Number(p.Failed) + " failed", words.Number(p.Successful) + " successful",
	}
	for _, part := range []struct {
		count int
		text  string
	}{
		{p.CannotTell, `"cannot tell"`}, {p.Differ, "on which the labellers differ"},
		{p.SetAside, "set aside by an audit"},
	} {
		if part.count > 0 {
			parts = append(parts, words.Number(part.count)+" "+part.text)
		}
	}
	return sentence + ": " + strings.Join(parts, ", ") + "."
}

// FailedTasksSentence sets the failed tasks found so far against those that the question needs.
func FailedTasksSentence(f measure.FailedTasks) string {
	found := "Tasks with a failed run: " + words.Number(f.Found)
	if independent := int(math.Round(f.Effective)); independent < f.Found {
		found += fmt.Sprintf(". Some count more than others, so they tell about as much as %s would",
			words.Counted(independent, "independent run"))
	}
	if f.Needed == nil {
		return found + "."
	}
	return fmt.Sprintf("%s. Even with no false pass, showing a rate under %s takes %s of them.",
		found, percentApart(f.MaxFPR, -1), words.Number(*f.Needed))
}

// addLabellers puts the agreement of the first pair in the answer, and the rest in the details.
func addLabellers(d *document.Document, p *labelling.Progress) {
	b, credit := &d.Details, &d.Blocks
	if d.Warnings.Has(finding.ModelLabels) {
		credit = b
	}
	for _, l := range p.Labellers {
		if l.Model {
			credit.Sayf("%s", modelLabelled(words.Counted(l.Answers, "answer")+", by "+l.Name))
		}
	}
	if len(p.Labellers) < 2 {
		return
	}
	b.Headingf("Labellers")
	t := document.NewTable(1, "labeller", "answers", "waiting")
	for _, l := range p.Labellers {
		t.AddRow(l.Name, words.Number(l.Answers), words.Number(l.Due))
	}
	b.Add(t)
	for i, a := range p.Agreement {
		if a.Runs == 0 {
			b.Sayf("%s and %s have not both labelled any run.", a.A, a.B)
			continue
		}
		if i == 0 {
			d.Sayf("The labellers %s and %s agree on %s of the %s that both labelled.",
				a.A, a.B, words.Number(a.Agreed), words.Counted(a.Runs, "run"))
		}
		kappa := "is undefined, since all of those labels are the same"
		if a.Kappa != nil {
			kappa = fmt.Sprintf("is %.2f, where 0 is chance and 1 full agreement", *a.Kappa)
		}
		b.Sayf("%s and %s agree on %s of %s: %s. Cohen's kappa %s.", a.A, a.B,
			words.Number(a.Agreed), words.Counted(a.Runs, "run"), estimateInWords(a.Agreement), kappa)
	}
}

// addLabelledAnswer says how the first few judges did. An agent's own word is the last of them.
func addLabelledAnswer(b *document.Blocks, s *measure.Scores) {
	const mostJudges = 3
	var judges, baselines []*measure.JudgeScore
	for _, j := range s.Judges {
		if verdict.NameOf(j.Name).IsSelfReport() {
			baselines = append(baselines, j)
		} else {
			judges = append(judges, j)
		}
	}
	for _, j := range firstN(append(judges, baselines...), mostJudges) {
		b.Sayf("%s", fprSentences(j.Name, &j.All)[0])
	}
	if more := len(s.Judges) - mostJudges; more > 0 {
		b.Sayf("The details have %s.", words.Counted(more, "more judge"))
	}
	addCautionsAndAdvice(b, s.Warnings)
}

func addLabelledFigures(b *document.Blocks, s *measure.Scores) {
	b.Headingf("The judges against these labels")
	var rows []sliceRow
	for _, j := range s.Judges {
		addSentences(b, fprSentences(j.Name, &j.All))
		rows = append(rows, labelled(&j.All, j.Name))
	}
	b.Add(rateTable("judge", rows), document.Note(ratesKey(s.Confidence)))
	addThresholdNotes(b, s, func(name string) string { return name })
	addIfRows(b, missingTable("judge", rows), missingKey(" as passes, or all as fails."))
}

func addDisagreements(b *document.Blocks, l *workspace.Labelling, linked bool) {
	const mostInText = 20
	if len(l.Disagreements) == 0 {
		b.Sayf("No verdict disagrees with a label.")
		return
	}
	b.Headingf("Where judges and labels disagree")
	shown := l.Disagreements
	if !linked {
		shown = firstN(shown, mostInText)
	}
	t := document.NewTable(3, "run", "labelled", "judges")
	for _, d := range shown {
		cells := document.Cells(d.String(), "failed", "passed by "+strings.Join(d.Judges, ", "))
		if d.Result == measure.FalseFail {
			cells[1].Text, cells[2].Text = "successful", "failed by "+strings.Join(d.Judges, ", ")
		}
		if linked {
			cells[0].Link = fmt.Sprintf("/runs/%d?%s", d.Run, url.Values{"set": {l.Set}}.Encode())
		}
		t.Rows = append(t.Rows, cells)
	}
	b.Add(t)
	if len(shown) < len(l.Disagreements) {
		b.Notef(`These are the first %d of %d. "overrule view --set %s" has them all.`,
			len(shown), len(l.Disagreements), l.Set)
	}
}

func labellingSheet(p *labelling.Progress) *document.Sheet {
	sheet := document.NewSheet("set", "runs", "labelled", "failed", "successful",
		"cannot_tell", "labellers_differ", "set_aside", "finished")
	sheet.AddRow(p.Set, p.Runs, p.Labelled, p.Failed, p.Successful,
		p.CannotTell, p.Differ, p.SetAside, p.Finished)
	return sheet
}
