package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// Until there are labels, score and the overview both show what the judges said, with the
// tables and sentences of this file. None of it may read as an accuracy.

const (
	notAnAccuracy = "These figures are what the judges said, and not how often they were right: " +
		"a judge that passes every run gets 100% here."
	knownWithoutLabels = `Until then, "overrule score" shows how often each judge passes a run, ` +
		"and where they disagree."
	passesTitle       = "How often each judge says that a run passed"
	disagreementTitle = "Where the judges disagree"
)

// howToGetLabels is what to do if no run has a label, and otherwise nothing.
func howToGetLabels(warnings finding.List) (sentences []string) {
	for _, f := range warnings.Only(finding.NoLabels) {
		sentences = append(sentences, strings.ToUpper(f.Message[:1])+f.Message[1:]+".", f.Advice)
	}
	return sentences
}

// passTables lays out what the judges said.
type passTables struct {
	*measure.WithoutLabels
	// name is how a judge is shown, and count a number of runs or verdicts.
	name  func(judge string) document.Cell
	count func(n int, runs measure.Filter) document.Cell
	brief bool
}

func (p passTables) newTable(labels ...string) *document.Table {
	t := document.NewTable(len(labels), labels...)
	t.AddColumns("says pass", "if fails", "if passes", "passes", "fails", "missing", "runs")
	return t
}

// addRow adds a judge's verdicts on the runs of a filter.
func (p passTables) addRow(
	t *document.Table, s *measure.Passes, runs measure.Filter, labels ...document.Cell,
) {
	verdicts := func(n int, said measure.Said) document.Cell {
		which := runs
		which.Verdict = said
		return p.count(n, which)
	}
	var ifFails, ifPasses string
	if s.Missing > 0 {
		ifFails, ifPasses = percent(s.Range.Low), percent(s.Range.High)
	}
	t.AddCells(slices.Concat(labels, document.Cells(estimateText(s.Passed), ifFails, ifPasses),
		[]document.Cell{
			verdicts(s.Passes, measure.SaidPass), verdicts(s.Fails, measure.SaidFail),
			verdicts(s.Missing, measure.SaidNothing),
			p.count(s.Runs, measure.Filter{Where: runs.Where}),
		})...)
}

// finish drops the two columns on missing verdicts if the table is brief, or there are none.
func (p passTables) finish(t *document.Table) *document.Table {
	if p.brief || !p.anyMissing() {
		t.DeleteColumn(t.Labels + 1)
		t.DeleteColumn(t.Labels + 1)
	}
	return t
}

func (p passTables) anyMissing() bool {
	return slices.ContainsFunc(p.Judges, func(j *measure.JudgePasses) bool {
		return j.All.Missing > 0
	})
}

func (p passTables) overall() *document.Table {
	t := p.newTable("judge")
	judges := p.Judges
	if p.brief {
		judges = firstAndLast(judges)
	}
	for _, j := range judges {
		p.addRow(t, &j.All, measure.Filter{Judge: j.Name}, p.name(j.Name))
	}
	return p.finish(t)
}

func (p passTables) key(confidence float64) document.Note {
	key := "Says pass: the share of runs that it passed, rightly or not. " + intervalKey(confidence)
	if p.anyMissing() && !p.brief {
		key += " " + string(missingKey(" as fails, or all as passes."))
	}
	return document.Note(key)
}

// missing has no rows if no verdict is missing.
func (p passTables) missing() *document.Table {
	t := document.NewTable(2, "judge", "missing because", "verdicts")
	for _, j := range p.Judges {
		for _, cause := range sortedKeys(j.All.Causes) {
			runs := measure.Filter{Judge: j.Name, Verdict: measure.SaidNothing, Cause: cause}
			t.AddCells(p.name(j.Name), document.Cell{Text: string(cause)},
				p.count(j.All.Causes[cause], runs))
		}
	}
	return t
}

func (p passTables) columns() []string { return sortedKeys(p.Judges[0].By) }

func (p passTables) values(column string) []string { return sortedValues(p.Judges[0].By[column]) }

func (p passTables) grouped(column string, values []string) *document.Table {
	t := p.newTable(column, "judge")
	for _, value := range values {
		// Only a value's first row has its title.
		title := document.Cell{Text: GroupName(column, value)}
		for _, j := range p.Judges {
			runs := measure.Filter{Judge: j.Name, Where: map[string]string{column: value}}
			p.addRow(t, j.By[column][value], runs, title, p.name(j.Name))
			title = document.Cell{}
		}
	}
	return p.finish(t)
}

// disagreementSentence is empty unless two judges voted on some run.
func (p passTables) disagreementSentence() string {
	d := p.AnyTwo
	if d.Runs == 0 {
		return ""
	}
	return fmt.Sprintf("The judges disagree on %s of the %s that two or more voted on: %s.",
		words.Number(d.Disagreed), words.Counted(d.Runs, "run"), estimateInWords(d.Share))
}

// addDisagreements shows the pairs that disagree most often.
func (p passTables) addDisagreements(b *document.Blocks) {
	t := document.NewTable(2,
		"judge a", "judge b", "disagree", "only a passed", "only b passed", "both voted")
	voted := slices.DeleteFunc(slices.Clone(p.Pairs), func(d *measure.VotePair) bool {
		return d.Runs == 0
	})
	for _, d := range firstN(voted, mostPairs) {
		t.AddCells(p.name(d.A), p.name(d.B), document.Cell{Text: estimateText(d.Share)},
			p.count(d.OnlyA, measure.Filter{PassedBy: d.A, FailedBy: d.B}),
			p.count(d.OnlyB, measure.Filter{PassedBy: d.B, FailedBy: d.A}),
			document.Cell{Text: words.Number(d.Runs)})
	}
	addIfRows(b, t, document.Note("A judge's vote is the majority of its trials. Where two "+
		"disagree, one is wrong. Where they agree, both may be."))
	addRestInJSON(b, len(voted), mostPairs)
	if len(p.Judges) > measure.MostPaired {
		b.Notef("Pairs are shown for up to %d judges: choose some with --judges.",
			measure.MostPaired)
	}
}

func (b *scoreBuilder) passTables() passTables {
	return passTables{
		WithoutLabels: b.scores.WithoutLabels,
		name:          func(j string) document.Cell { return document.Cell{Text: b.names.Short(j)} },
		count: func(n int, _ measure.Filter) document.Cell {
			return document.Cell{Text: words.Number(n)}
		},
	}
}

func (b *scoreBuilder) addAnswerWithoutLabels(everyGroup bool) {
	s, p := b.scores, b.passTables()
	p.brief = true
	b.Add(document.Paragraph(Headline(s)))
	b.sayIfAny(gateOutcome(s.Gates))
	b.sayIfAny(p.disagreementSentence())
	b.Add(p.overall())
	b.addRestOfJudges()
	b.Add(p.key(s.Confidence))
	b.Add(document.Note(
		joinSentences(unlabelledCounts(s.Basis), answerScope(s), b.answerThresholds())))
	if !everyGroup {
		return
	}
	for _, column := range p.columns() {
		values := p.values(column)
		b.Headingf("By %s", column)
		b.Add(p.grouped(column, firstN(values, mostInAnswer)))
		addRestOfValues(b.Blocks, len(values))
	}
}

func (b *scoreBuilder) addWithoutLabels(everyGroup bool) {
	s, p := b.scores, b.passTables()
	b.Add(document.Heading(passesTitle), document.Paragraph(notAnAccuracy))
	addSentences(b.Blocks, basisLimits(s.Basis))
	b.Add(p.overall(), p.key(s.Confidence))
	addThresholdNotes(b.Blocks, s, b.names.Short)
	addIfRows(b.Blocks, p.missing())
	if sentence := p.disagreementSentence(); sentence != "" {
		b.Add(document.Heading(disagreementTitle), document.Paragraph(sentence))
		p.addDisagreements(b.Blocks)
		b.Notef(`In a study, "overrule view" links each of these counts to its runs.`)
	}
	for _, column := range p.columns() {
		switch values := p.values(column); {
		case len(values) == 1:
			b.Notef("Every run has the %s %s.", column, orNone(values[0]))
		case !everyGroup && len(values)*len(p.Judges) > mostGroupRows:
			b.Notef("--by %s gives these figures for each of its %s.",
				column, words.Counted(len(values), "value"))
		default:
			b.Headingf("By %s", column)
			b.Add(p.grouped(column, values))
		}
	}
	b.Headingf("To find out whether they are right")
	addSentences(b.Blocks, howToGetLabels(s.Warnings))
}

// unlabelledCounts stands in for countsSentence, which says that such runs are left out.
func unlabelledCounts(b measure.Basis) string {
	runs := runsCounted(b)
	if b.SetAside > 0 {
		return fmt.Sprintf("%s: %s with no label, %s %s.",
			runs, words.Number(b.Unlabelled), words.Number(b.SetAside), setAsideWords)
	}
	return runs + ", none with a label."
}

// addPassColumns adds what the judges said to the sheet of scores, whose rows start with a
// judge, a column and its value. The columns before these count labelled runs alone.
func addPassColumns(sheet *document.Sheet, w *measure.WithoutLabels) {
	judges := map[string]*measure.JudgePasses{}
	for _, j := range w.Judges {
		judges[j.Name] = j
	}
	disagree := map[[2]string]*measure.Estimate{}
	for _, d := range w.Pairs {
		disagree[[2]string{d.A, d.B}], disagree[[2]string{d.B, d.A}] = d.Share, d.Share
	}
	var others []string
	if len(w.Pairs) > 0 {
		others = slices.Sorted(maps.Keys(judges))
	}
	sheet.Header = slices.Concat(sheet.Header, estimateHeader("says_pass"), []string{
		"says_pass_range_low", "says_pass_range_high", "unlabelled_passes", "unlabelled_fails",
		"unlabelled_missing", "unlabelled_causes", "unlabelled_runs",
	})
	for _, other := range others {
		sheet.Header = append(sheet.Header, estimateHeader("disagrees_with_"+other)...)
	}
	for i, row := range sheet.Rows {
		name, column, value := fmt.Sprint(row[0]), fmt.Sprint(row[1]), fmt.Sprint(row[2])
		s := &judges[name].All
		if column != "" {
			s = judges[name].By[column][value]
		}
		row = append(row, estimateCells(s.Passed)...)
		row = append(row, s.Range.Low, s.Range.High,
			s.Passes, s.Fails, s.Missing, countsByName(s.Causes), s.Runs)
		for _, other := range others {
			share := disagree[[2]string{name, other}]
			if column != "" {
				share = nil
			}
			row = append(row, estimateCells(share)...)
		}
		sheet.Rows[i] = row
	}
}
