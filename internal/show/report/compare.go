package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// These are how many judges and differences the answer has. Its details have the others.
const (
	mostCompared    = 8
	mostDifferences = 3
)

// compareBuilder writes a comparison into a document.
type compareBuilder struct {
	*measure.Comparison
	doc             *document.Document
	answer, details *document.Blocks
	names           terminalNames
}

// Compare shows judges paired on the same runs.
func Compare(c *measure.Comparison) *document.Document {
	d := &document.Document{
		Value: c, Warnings: c.Warnings, Sheet: pairSheet(c.Pairs), IsComment: c.Baseline != nil,
	}
	b := &compareBuilder{Comparison: c, doc: d, answer: &d.Blocks, details: &d.Details}
	switch {
	case c.Baseline != nil:
		b.addBaseline()
	case c.Warnings.Has(finding.NoLabels):
		addNeedOfLabels(d, "Judges cannot be compared")
		addBasis(b.details, c.Basis)
	default:
		b.addAnswer()
		b.addDetails()
		b.suggestNext()
	}
	return withWarningColumn(d)
}

func (b *compareBuilder) addAnswer() {
	shown := firstN(b.Judges, mostCompared)
	for _, j := range shown {
		b.names.add(j.Name)
	}
	legend := b.names.legend
	for _, j := range b.Judges[len(shown):] {
		b.names.add(j.Name)
	}
	b.answer.Sayf("%s", b.mostAccurate())
	b.doc.Stated = b.Warnings.Only(finding.OneJudge)
	b.addDifferences()
	b.addCaveatsOf(b.answer, shown)
	for _, j := range shown {
		markStated(b.doc, j.Name, j.Caveats)
	}
	addCautionsAndAdvice(b.answer, b.Warnings)
	b.answer.Add(b.ratesTable(shown), document.Note(ratesKey(b.Confidence)))
	if b.lacksVerdicts() {
		b.answer.Notef("The rates leave out the runs that a judge did not answer, and may be biased " +
			"by that. The order counts those runs as errors.")
		b.doc.Stated.Add(b.Warnings.Only(finding.MissingVerdicts)...)
	}
	if len(shown) < len(b.Judges) {
		b.answer.Notef("These are the first %d of %d judges.", len(shown), len(b.Judges))
	}
	b.answer.Add(legend...)
	b.names.legend = b.names.legend[len(legend):]
	addBasisWithTraps(b.answer, b.Basis)
}

func (b *compareBuilder) addDetails() {
	if len(b.Judges) > mostCompared {
		b.details.Headingf("The other judges")
		b.details.Add(b.ratesTable(b.Judges[mostCompared:]))
		b.details.Add(b.names.legend...)
		b.addCaveatsOf(b.details, b.Judges[mostCompared:])
	}
	b.addRanks()
	b.addUsage()
	for _, pair := range b.Pairs {
		if pair.Relation != "" || len(b.Pairs) == 1 {
			b.addPair(pair)
		}
	}
	if len(b.Pairs) > 1 {
		b.addAllPairs()
	}
	b.addFamilies()
	addAdherence(b.details, b.Plan)
}

// suggestNext names the most accurate judge that is neither an earlier one nor the agent itself.
func (b *compareBuilder) suggestNext() {
	for _, j := range b.Judges {
		name := verdict.ParseReference(j.Name)
		if j.Answered > 0 && !name.IsSelfReport() && !name.HasVersion() {
			b.doc.SuggestOnSameRuns("read the runs that "+b.names.short(j.Name)+" gets wrong",
				"errors", j.Name)
			return
		}
	}
}

func (b *compareBuilder) mostAccurate() string {
	const mostNamed = 3
	var first []string
	for i, j := range b.Judges {
		if b.Ranks[i].Best == 1 && j.Answered > 0 {
			first = append(first, b.names.short(j.Name))
		}
	}
	const tie = "No judge is clearly the most accurate: these runs cannot separate "
	var rule string
	if b.lacksVerdicts() {
		rule = ", if a missing verdict counts as an error"
	}
	switch {
	case len(b.Judges) < 2:
		return "There is nothing to compare, since there is only one judge."
	case len(first) == 0:
		return "There is nothing to compare: no judge has a verdict on a labelled run."
	case len(first) == 1:
		return first[0] + " is the most accurate" + rule + "."
	case len(first) <= mostNamed:
		return tie + joinWithAnd(first) + "."
	case len(first) == len(b.Judges):
		return fmt.Sprintf("%sthe %d judges.", tie, len(first))
	}
	return fmt.Sprintf("%sthe best %d of the %d.", tie, len(first), len(b.Judges))
}

func (b *compareBuilder) addCaveatsOf(blocks *document.Blocks, judges []*measure.ComparedJudge) {
	var text string
	for _, j := range judges {
		text += caveatSentences(b.names.short(j.Name), j.Caveats)
	}
	if text != "" {
		blocks.Sayf("%s", strings.TrimSpace(text))
	}
}

func (b *compareBuilder) lacksVerdicts() bool {
	return slices.ContainsFunc(b.Judges, func(j *measure.ComparedJudge) bool {
		return j.Answered < j.Runs
	})
}

func (b *compareBuilder) ratesTable(judges []*measure.ComparedJudge) *document.Table {
	t := document.NewTable(1, "judge", "accuracy", "FPR", "TPR")
	partial := b.lacksVerdicts()
	if partial {
		t.AddColumns("runs answered")
	}
	var rows judgeRows
	for _, j := range judges {
		row := []string{
			b.names.short(j.Name), estimateText(j.Accuracy), estimateText(j.FPR), estimateText(j.TPR),
		}
		if partial {
			row = append(row, words.Number(j.Answered)+" of "+words.Number(j.Runs))
		}
		rows.add(j.Screener, row)
	}
	rows.fill(t)
	return t
}

func (b *compareBuilder) addRanks() {
	t := document.NewTable(1, "judge", "rank by accuracy", "rank by FPR")
	if b.BalancedRanks != nil {
		t.AddColumns("balanced accuracy", "rank by that")
	}
	for i, j := range b.Judges {
		row := []string{b.names.short(j.Name), rankText(b.Ranks[i]), rankText(b.FPRRanks[i])}
		if b.BalancedRanks != nil {
			row = append(row, balancedText(j.Balanced), rankText(b.BalancedRanks[i]))
		}
		t.AddRow(row...)
	}
	b.details.Headingf("Ranks")
	b.details.Add(t)
	b.details.Notef(`1 is the best. A rank of "1 to 3" means that the judge could be first, second ` +
		"or third: these runs cannot tell which.")
	b.details.Notef("Ranks count a missing verdict as an error. Rates leave it out.")
}

func rankText(r measure.Rank) string {
	if r.Best == r.Worst {
		return strconv.Itoa(r.Best)
	}
	return fmt.Sprintf("%d to %d", r.Best, r.Worst)
}

// addUsage shows the columns of usage that are known for some judge.
func (b *compareBuilder) addUsage() {
	const firstUsageColumn = 2
	orUnknown := func(value *float64, format string, unit float64) string {
		if value == nil {
			return unknown
		}
		return english.Sprintf(format, *value/unit)
	}
	t := document.NewTable(1, "judge", "accuracy",
		"agrees with itself", "cost per verdict", "tokens read", "latency")
	for _, j := range b.Judges {
		t.AddRow(b.names.short(j.Name), estimateText(j.Accuracy),
			estimateText(j.SelfAgreement), words.Cost(j.MeanCostUSD),
			orUnknown(j.MeanInputTokens, "%.0f", 1), orUnknown(j.MedianLatencyMS, "%.2f s", 1000))
	}
	for column := len(t.Header) - 1; column >= firstUsageColumn; column-- {
		known := func(row []document.Cell) bool {
			return row[column].Text != unknown && row[column].Text != undefined
		}
		if !slices.ContainsFunc(t.Rows, known) {
			t.DeleteColumn(column)
		}
	}
	if len(t.Header) > firstUsageColumn {
		b.details.Add(t)
	}
}

func (b *compareBuilder) addFamilies() {
	if b.WithinFamily == nil && b.AcrossFamilies == nil {
		return
	}
	b.details.Headingf("When one of two judges is wrong, how often both are")
	b.details.Sayf("Within a model family: %s.", estimateInWords(b.WithinFamily))
	b.details.Sayf("Across families: %s.", estimateInWords(b.AcrossFamilies))
}
