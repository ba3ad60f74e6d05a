package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// compareBuilder writes a comparison into a document.
type compareBuilder struct {
	*document.Blocks
	*measure.Comparison
	names terminalNames
}

// Compare shows judges paired on the same runs.
func Compare(c *measure.Comparison) *document.Document {
	d := &document.Document{
		Value: c, Warnings: c.Warnings, Sheet: pairSheet(c.Pairs), IsComment: c.Baseline != nil,
	}
	b := &compareBuilder{Blocks: &d.Blocks, Comparison: c}
	if c.Baseline != nil {
		for _, j := range c.Baseline.Judges {
			b.names.add(j.Name)
		}
		b.addBaseline()
		return withWarningColumn(d)
	}
	for _, j := range c.Judges {
		b.names.add(j.Name)
	}
	addBasis(b.Blocks, c.Basis)
	addCautions(b.Blocks, c.Warnings)
	if c.Warnings.Has(finding.NoLabels) {
		b.Sayf(knownWithoutLabels)
		return withWarningColumn(d)
	}
	b.addMostAccurate()
	for _, j := range c.Judges {
		addCaveats(b.Blocks, b.names.short(j.Name), j.Caveats)
	}
	b.addRanks()
	b.addUsage()
	for _, pair := range c.Pairs {
		if pair.Relation != "" || len(c.Pairs) == 1 {
			b.addPair(pair)
		}
	}
	if len(c.Pairs) > 1 {
		b.addAllPairs()
	}
	b.addFamilies()
	addAdherence(b.Blocks, c.Plan)
	return withWarningColumn(d)
}

func (b *compareBuilder) addMostAccurate() {
	const mostNamed = 3
	var first []string
	for i, j := range b.Judges {
		if b.Ranks[i].Best == 1 && j.Answered > 0 {
			first = append(first, b.names.short(j.Name))
		}
	}
	switch {
	case len(b.Judges) < 2 || len(first) == 0:
	case len(first) == 1:
		b.Sayf("%s is the most accurate.", first[0])
	case len(first) <= mostNamed:
		b.Sayf("Tied for the most accurate: %s.", strings.Join(first, ", "))
	default:
		b.Sayf("%d of the %d judges are tied for the most accurate: "+
			"these runs cannot tell them apart.", len(first), len(b.Judges))
	}
	var partial []string
	for _, j := range b.Judges {
		if j.Answered < j.Runs {
			partial = append(partial, fmt.Sprintf("%s answered %s of %s",
				b.names.short(j.Name), words.Number(j.Answered), words.Counted(j.Runs, "run")))
		}
	}
	if len(partial) > 0 {
		b.Sayf("Ranks count a missing verdict as an error, and rates leave it out: %s.",
			strings.Join(firstN(partial, mostListed), "; "))
	}
}

func (b *compareBuilder) addRanks() {
	t := document.NewTable(1, "judge", "rank", "accuracy", "FPR rank", "FPR", "TPR")
	if b.BalancedRanks != nil {
		t.AddColumns("balanced rank", "balanced")
	}
	var rows judgeRows
	for i, j := range b.Judges {
		row := []string{
			b.names.short(j.Name), rankText(b.Ranks[i]), estimateText(j.Accuracy),
			rankText(b.FPRRanks[i]), estimateText(j.FPR), estimateText(j.TPR),
		}
		if b.BalancedRanks != nil {
			row = append(row, rankText(b.BalancedRanks[i]), balancedText(j.Balanced))
		}
		rows.add(j.Screener, row)
	}
	rows.fill(t)
	b.Add(t)
	b.Notef("A rank spans every place that the significant differences leave open. %s",
		intervalKey(b.Confidence))
	b.Add(b.names.legend...)
}

func rankText(r measure.Rank) string {
	if r.Best == r.Worst {
		return strconv.Itoa(r.Best)
	}
	return fmt.Sprintf("%d-%d", r.Best, r.Worst)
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
		"agrees with itself", "cost a verdict", "tokens read", "latency")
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
		b.Add(t)
	}
}

func (b *compareBuilder) addFamilies() {
	if b.WithinFamily == nil && b.AcrossFamilies == nil {
		return
	}
	b.Headingf("How often two judges both erred, of the runs where either did")
	b.Sayf("Within a model family: %s.", estimateInWords(b.WithinFamily))
	b.Sayf("Across families: %s.", estimateInWords(b.AcrossFamilies))
}
