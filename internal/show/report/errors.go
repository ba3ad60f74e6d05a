package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// errorWords are how a direction of error is spoken of.
type errorWords struct{ errors, run, did string }

var wordsFor = map[measure.Result]errorWords{
	measure.FalsePass: {"false passes", "failed run", "passed"},
	measure.FalseFail: {"false fails", "successful run", "failed"},
}

// ErrorLinks gives the viewer's addresses of what a page of errors shows.
type ErrorLinks struct {
	Run  func(*measure.WrongRun) string
	List func(measure.ErrorFilter) string
}

// errorsPage lays out a judge's errors.
type errorsPage struct {
	*measure.JudgeErrors
	// links is nil outside the viewer.
	links *ErrorLinks
	// mostRuns are listed in each direction, with at most longestReason characters each.
	mostRuns, longestReason int
}

// Errors shows the runs that a judge gets wrong, and what they share. Its sheet has every error.
func Errors(e *measure.JudgeErrors, inStudy bool) *document.Document {
	p := &errorsPage{JudgeErrors: e, mostRuns: 10, longestReason: 110}
	d := &document.Document{Value: e, Warnings: e.Warnings, Sheet: errorsSheet(e)}
	d.Add(document.Paragraph(p.headline()))
	if e.Warnings.Has(finding.NoLabels) {
		addSentences(&d.Details, howToGetLabels(e.Warnings))
		if inStudy {
			d.Suggest("label a sample", "label")
		}
		return withWarningColumn(d)
	}
	addSentences(&d.Blocks, nonEmpty(p.clearestPattern(), p.tasksRead(), p.whyScoreDiffers()))
	if e.Scope == measure.ScopeHardSet || e.Scope == measure.ScopeTraps {
		addSentences(&d.Blocks, scopeLimits(e.Scope, e.Traps))
	}
	addCautions(&d.Blocks, e.Warnings)
	p.addExamples(&d.Blocks)
	addSentences(&d.Details, nonEmpty(p.rates()))
	addSentences(&d.Details, p.doubts())
	if e.Split == table.Calibration {
		d.Details.Sayf("--split all reads the held-out tasks too.")
	}
	p.addSections(&d.Details)
	if inStudy && len(p.Wrong()) > 0 {
		p.addNextSteps(d)
	} else if len(p.Wrong()) == 0 && e.Split == table.Calibration {
		d.SuggestOnSameRuns("look in the held-out tasks too, which then make a weaker test of a fix",
			"errors", e.Judge, "--split", measure.BothSplits)
	} else if inStudy && p.answered() > 0 {
		d.SuggestOnSameRuns("see its rates, with their confidence intervals",
			"score", "--judges", e.Judge)
	}
	return withWarningColumn(d)
}

// addExamples shows a few false passes, or if there are none a few false fails.
func (p *errorsPage) addExamples(b *document.Blocks) {
	const mostRuns, longestReason = 3, 70
	for _, direction := range measure.Directions {
		if runs := p.In(direction); len(runs) > 0 {
			t := p.runTable(firstN(runs, mostRuns), longestReason)
			t.Header[0].Text = "wrongly " + wordsFor[direction].did
			b.Add(t)
			if len(runs) > mostRuns {
				b.Notef("These are %d of the %s. --format csv lists every error.",
					mostRuns, words.Number(len(runs)))
			}
			return
		}
	}
}

// LinkedErrors is Errors for the viewer: its counts and runs are links, and it has no sheet.
func LinkedErrors(e *measure.JudgeErrors, selection string, links ErrorLinks) *document.Document {
	p := &errorsPage{JudgeErrors: e, links: &links, mostRuns: 50, longestReason: 700}
	answer := &document.Answer{
		Selection: selection, Headline: p.headline(),
		Details: p.details(), Scope: basisLimits(e.Basis),
	}
	for _, w := range e.Warnings {
		answer.Caveats = append(answer.Caveats, document.Caveat{Message: w.Message, Advice: w.Advice})
	}
	for _, direction := range measure.Directions {
		count := p.count(len(e.In(direction)), measure.ErrorFilter{Direction: direction})
		answer.Counts = append(answer.Counts,
			document.Count{Cell: count, Of: wordsFor[direction].errors})
	}
	d := &document.Document{Blocks: document.Blocks{answer}}
	p.addSections(&d.Blocks)
	return d
}

func (p *errorsPage) addSections(b *document.Blocks) {
	if len(p.Patterns) > 0 {
		b.Add(p.patterns())
	}
	for _, direction := range measure.Directions {
		if len(p.In(direction)) > 0 {
			b.Add(p.list(direction))
		}
	}
}

func (p *errorsPage) answered() int { return p.FailedAnswered + p.SuccessfulAnswered }

func (p *errorsPage) headline() string {
	switch {
	case p.Warnings.Has(finding.NoLabels):
		return "No run has a label, so nobody knows which verdicts of " + p.Judge + " are wrong."
	case p.answered() == 0:
		return p.Judge + " has no verdict on a labelled run here, so its errors are unknown."
	}
	failed := words.Counted(p.FailedAnswered, "failed run")
	if p.Scope == measure.ScopePooled {
		failed += fmt.Sprintf(" (%s of %s, and %s of %s)",
			words.Number(len(p.FalsePasses)-p.TrapsPassed),
			words.Counted(p.FailedAnswered-p.TrapsAnswered, "real failure"),
			words.Number(p.TrapsPassed), words.Counted(p.TrapsAnswered, "trap"))
	}
	return fmt.Sprintf("%s wrongly passed %s of %s, and wrongly failed %s of %s.", p.Judge,
		words.Number(len(p.FalsePasses)), failed,
		words.Number(len(p.FalseFails)), words.Counted(p.SuccessfulAnswered, "successful run"))
}

// details are the sentences that bear out the headline.
func (p *errorsPage) details() []string {
	if p.Warnings.Has(finding.NoLabels) {
		return howToGetLabels(p.Warnings)
	}
	return nonEmpty(p.rates(), p.clearestPattern(), p.tasksRead())
}

func (p *errorsPage) rates() string {
	var rates []string
	if p.FalsePassRate != nil {
		rates = append(rates, estimateText(p.FalsePassRate)+" false passes")
	}
	if p.FalseFailRate != nil {
		rates = append(rates, estimateText(p.FalseFailRate)+" false fails")
	}
	var sentences []string
	if len(rates) > 0 {
		sentences = append(sentences, fmt.Sprintf("As rates on these runs, with %s confidence intervals: %s.",
			exactPercent(p.Confidence), strings.Join(rates, " and ")))
	}
	if slices.ContainsFunc(p.Wrong(), func(w *measure.WrongRun) bool { return w.Wrong < w.Trials }) {
		sentences = append(sentences,
			"A run that was judged several times is counted if any verdict is wrong; "+
				"a rate takes its share of wrong verdicts.")
	}
	return strings.Join(sentences, " ")
}

func (p *errorsPage) clearestPattern() string {
	// With fewer errors than this, even a strong pattern is often missed.
	const fewErrors = 30
	none := "No pattern stands out from chance, among tools, columns, length and the like (" +
		words.Number(p.Tried) + " tried)."
	switch {
	case len(p.Patterns) > 0:
		first := p.Patterns[0]
		w := wordsFor[first.Direction]
		return fmt.Sprintf(
			"The clearest pattern: a %s that %s is wrongly %s %s of the time, "+
				"against %s for the others.",
			w.run, clipped(first.Feature, longestFeature), w.did,
			valueOf(first.With), valueOf(first.Without))
	case len(p.Wrong()) == 0:
		return ""
	case p.Tried == 0 && p.Untestable > 0:
		return "No pattern could stand out from chance, since too few tasks were judged wrongly, " +
			"or too few rightly: read the runs."
	case p.Tried == 0:
		return "No pattern could be tried: " +
			"these runs differ in no tool, column or other feature that several tasks share."
	case max(len(p.FalsePasses), len(p.FalseFails)) < fewErrors:
		return none + " There are too few errors to rule one out."
	}
	return none
}

func (p *errorsPage) tasksRead() string {
	runs := runsCounted(p.Basis)
	switch p.Split {
	case table.Test:
		return "This reads the test tasks, which are held out to test a fix on: " + runs + "."
	case measure.BothSplits:
		return "This reads all tasks, even those held out to test a fix on: " + runs + "."
	}
	return "This reads only a part of the tasks, called the calibration tasks (" + runs + "). " +
		"The others are held out, to test a fix on."
}

// whyScoreDiffers keeps a reader of both results from being left with two rates and no reason.
func (p *errorsPage) whyScoreDiffers() string {
	var reasons []string
	switch {
	case p.answered() == 0:
		return ""
	case p.TunedRuns > 0:
		reasons = append(reasons, "leaves out the tasks that "+p.Judge+" was tuned on")
	case p.Split == table.Calibration:
		reasons = append(reasons, "reads the held-out tasks too")
	case p.Split == table.Test && !p.Subject().Fit.Any():
		reasons = append(reasons, "reads the other tasks too")
	}
	if p.Scope == measure.ScopePooled {
		reasons = append(reasons, fmt.Sprintf("leaves out the %s counted here (%s)",
			words.Counted(p.Traps, "trap"), trapMeaning))
	}
	if reasons == nil {
		return ""
	}
	return `The rates of "overrule score" differ, since it ` + strings.Join(reasons, " and ") + "."
}

// doubts are the reasons to read the result with care, the gravest first.
func (p *errorsPage) doubts() []string {
	var doubts document.Blocks
	if p.TestTasks > 0 {
		doubts.Sayf("Test tasks are among these: " +
			"if you change the judge because of them, its figures there will flatter it.")
	}
	if p.TunedRuns > 0 {
		doubts.Sayf("%s was tuned on %s of these runs, so it errs less here than it will elsewhere: "+
			"take its rates from overrule score.", p.Judge, words.Number(p.TunedRuns))
	}
	var codes []finding.Code
	for _, w := range p.Warnings {
		codes = append(codes, w.Code)
	}
	addCaveats(&doubts, p.Judge, codes)
	if p.Unanswered > 0 {
		doubts.Sayf("Not counted as errors: %s with no verdict.",
			words.Counted(p.Unanswered, "labelled run"))
	}
	addSentences(&doubts, basisLimits(p.Basis))
	var sentences []string
	for _, doubt := range doubts {
		sentences = append(sentences, fmt.Sprint(doubt))
	}
	return sentences
}

// count is a number that links to its runs in the viewer, if there are any.
func (p *errorsPage) count(n int, runs measure.ErrorFilter) document.Cell {
	cell := document.Cell{Text: words.Number(n)}
	if p.links != nil && n > 0 {
		cell.Link = p.links.List(runs)
	}
	return cell
}

func (p *errorsPage) list(direction measure.Result) *document.Section {
	w, all := wordsFor[direction], p.In(direction)
	s := newSection(strings.ReplaceAll(w.errors, " ", "-"), capitalised(w.errors),
		fmt.Sprintf("%s: %ss that it %s", capitalised(w.errors), w.run, w.did))
	switch counts, unnamed := mechanismCounts(all); {
	case len(counts) == 0:
	case unnamed == 0:
		s.Sayf("Why, as a model read its reasons: %s.", countsByName(counts))
	default:
		s.Sayf("Why, as a model read its reasons: %s, and %s not yet read.",
			countsByName(counts), words.Number(unnamed))
	}
	shown := firstN(all, p.mostRuns)
	s.Add(p.runTable(shown, p.longestReason))
	switch {
	case len(shown) == len(all):
	case p.links == nil:
		s.Notef("The first %d of %s. --format csv lists all, with their reasons uncut.",
			len(shown), words.Number(len(all)))
	default:
		s.Notef("The first %d of %s. The count at the top of the page leads to all.",
			len(shown), words.Number(len(all)))
	}
	return s
}

func mechanismCounts(all []*measure.WrongRun) (counts map[string]int, unnamed int) {
	counts = map[string]int{}
	for _, w := range all {
		if w.Mechanism == "" {
			unnamed++
		} else {
			counts[w.Mechanism]++
		}
	}
	return counts, unnamed
}

// runTable leaves out each column that has nothing to say of these runs.
func (p *errorsPage) runTable(runs []*measure.WrongRun, longestReason int) *document.Table {
	header := []string{
		"run", "task", "agent", "batch", "wrong in", "score", "kind of error", "its reason",
	}
	t := document.NewTable(len(header), header...)
	for _, w := range runs {
		var trials, score string
		if w.Trials > 1 {
			trials = fmt.Sprintf("%d of %d trials", w.Wrong, w.Trials)
		}
		if w.Score != nil {
			score = fmt.Sprintf("%.4g", *w.Score)
		}
		row := document.Cells(w.RunID, w.TaskID, w.Agent, w.Batch, trials, score, w.Mechanism,
			clipped(w.Reason, longestReason))
		if p.links != nil {
			row[0].Link = p.links.Run(w)
		}
		t.AddCells(row...)
	}
	for column, name := range slices.Backward(header) {
		differs := func(row []document.Cell) bool { return row[column].Text != t.Rows[0][column].Text }
		isKey := name == "agent" || name == "batch"
		if !slices.ContainsFunc(t.Rows, differs) && (isKey || t.Rows[0][column].Text == "") {
			t.DeleteColumn(column)
		}
	}
	return t
}

func (p *errorsPage) addNextSteps(d *document.Document) {
	j := p.Subject()
	if j.Kind == config.KindModel && j.Criteria == nil && p.Judge == j.Name.Declared() {
		d.SuggestOnSameRuns("see what it costs to have a model rewrite the prompt",
			"improve", p.Judge, "--dry-run")
	}
	d.Suggest("read these runs, and check that their labels are right", "view")
	unread := func(w *measure.WrongRun) bool { return w.Reason != "" && w.Mechanism == "" }
	if j.Kind != panel.Kind && !j.Name.IsSelfReport() && slices.ContainsFunc(p.Wrong(), unread) {
		d.Details.Notef("To have a model sort the reasons into kinds: "+
			"overrule audit mechanisms --errors --judges %s", p.Judge)
	}
}

// errorsSheet gives each error the figures of the strongest pattern that it has.
func errorsSheet(e *measure.JudgeErrors) *document.Sheet {
	sheet := document.NewSheet(slices.Concat(
		[]string{
			"judge", "direction", table.RunID, table.TaskID, table.Agent, table.Batch,
			"wrong", "trials", "score", "reason", "mechanism", "patterns",
		},
		estimateHeader("rate_with", "rate_without"), []string{"p_holm"})...)
	for _, direction := range measure.Directions {
		for _, w := range e.In(direction) {
			figures := append(estimateCells(nil, nil), nil)
			if i := slices.IndexFunc(e.Patterns, func(p *measure.Pattern) bool {
				return p.Direction == direction && slices.Contains(w.Patterns, p.Feature)
			}); i >= 0 {
				p := e.Patterns[i]
				figures = append(estimateCells(p.With, p.Without), p.PHolm)
			}
			sheet.AddRow(append([]any{
				e.Judge, direction, w.RunID, w.TaskID, w.Agent, w.Batch, w.Wrong, w.Trials,
				w.Score, w.Reason, w.Mechanism, strings.Join(w.Patterns, "; "),
			}, figures...)...)
		}
	}
	return sheet
}
