package report

import (
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// These are how many groups, and pairs of them, the answer has. Its details have the others.
const (
	mostGroupRates = 10
	mostGroupPairs = 3
)

// addGroupPassRates shows one judge's estimates by each column, and their differences.
func addGroupPassRates(answer, details *document.Blocks, j measure.PassRate) {
	for _, column := range sortedKeys(j.By) {
		groups := j.By[column]
		title := fmt.Sprintf("By %s, judged by %s", column, j.Name)
		differences := slices.DeleteFunc(slices.Clone(j.Differences),
			func(d measure.GroupDifference) bool { return d.Column != column || d.Difference == nil })
		values, rankings := sortedValues(groups), rankingSentences(j.Name, differences)
		shown, told := firstN(values, mostGroupRates), firstN(rankings, mostGroupPairs)

		answer.Add(document.Heading(title))
		addSentences(answer, told)
		addGroupRates(answer, column, shown, groups)
		if len(shown) < len(values) {
			answer.Notef("These are the first %d of %s.", len(shown), words.Counted(len(values), "group"))
		}
		var rest document.Blocks
		addSentences(&rest, rankings[len(told):])
		addGroupRates(&rest, column, values[len(shown):], groups)
		if len(differences) <= mostGroupPairs {
			addGroupDifferences(answer, differences)
		} else {
			addGroupDifferences(&rest, differences)
		}
		if len(groups) > measure.MostCompared {
			rest.Notef("Differences are given for up to %d groups: choose some with --where.",
				measure.MostCompared)
		}
		if len(rest) > 0 {
			details.Headingf("%s: the rest", title)
			details.Add(rest...)
		}
	}
}

func addGroupRates(
	b *document.Blocks, column string, values []string, groups map[string]*measure.PassRate,
) {
	t := document.NewTable(1, slices.Concat([]string{column}, passRateHeader, []string{"labelled"})...)
	for _, value := range values {
		g := groups[value]
		t.AddRow(slices.Concat([]string{orNone(value)}, passRateCells(*g), numbers(g.Labelled.Runs))...)
	}
	addIfRows(b, t, document.Note("Each group is corrected with its own labels alone."))
	addGroupDoubts(b, values, groups)
}

// rankingSentences speak of a lone pair, and else of those that the judge alone would reverse.
func rankingSentences(judge string, differences []measure.GroupDifference) (sentences []string) {
	for _, d := range differences {
		if len(sentences) < mostListed && (d.Reversed || len(differences) == 1) {
			sentences = append(sentences, rankingSentence(judge, d))
		}
	}
	return sentences
}

func rankingSentence(judge string, d measure.GroupDifference) string {
	ahead, behind := d.Order()
	lead, judged := d.Difference, d.Judged
	if ahead != d.A {
		lead, judged = negated(lead), negated(judged)
	}
	size, low, high := percents(lead)
	text := fmt.Sprintf("The true pass rate of %s is %s above that of %s (confidence interval %s to %s)",
		orNone(ahead), inPoints(size), orNone(behind), low, high)
	if d.Clear() {
		text += fmt.Sprintf(", so %s is ahead.", orNone(ahead))
	} else {
		text += ", which does not show that either is ahead."
	}
	if d.Reversed {
		size, _, _ := percents(negated(judged))
		text += fmt.Sprintf(" %s alone would rank them the other way, with %s ahead by %s.",
			judge, orNone(behind), inPoints(size))
	}
	return text
}

func negated(e *measure.Estimate) *measure.Estimate {
	if e == nil {
		return nil
	}
	return &measure.Estimate{Value: -e.Value, Low: -e.High, High: -e.Low}
}

func pointsText(e *measure.Estimate) string {
	if e == nil {
		return undefined
	}
	return difference(&measure.Diff{Estimate: *e})
}

// addGroupDoubts says why groups have no estimate, and what the others' estimates rest on.
func addGroupDoubts(b *document.Blocks, values []string, groups map[string]*measure.PassRate) {
	var sentences []string
	for _, value := range values {
		name := orNone(value)
		switch g := groups[value]; {
		case g.PassRate == nil:
			sentences = append(sentences,
				fmt.Sprintf("%s gives no estimate for %s: %s.", g.Name, name, g.Refusal))
		case g.Unlabelled == 0:
			sentences = append(sentences,
				name+" has no unlabelled run, so its figures are those of its labelled runs.")
		case g.Asked < g.Unlabelled:
			sentences = append(sentences, fmt.Sprintf(
				"The estimate for %s is for the %s that %s judged%s.", name,
				words.Counted(g.Asked, "unlabelled run"), g.Name, assuming(g.Assumptions)))
		case len(g.Assumptions) > 0:
			sentences = append(sentences, fmt.Sprintf("The estimate by %s for %s holds%s.",
				g.Name, name, assuming(g.Assumptions)))
		}
	}
	for _, sentence := range firstN(sentences, mostListed) {
		b.Add(document.Paragraph(sentence))
	}
	addRestInJSON(b, len(sentences), mostListed)
}

func addGroupDifferences(b *document.Blocks, differences []measure.GroupDifference) {
	if len(differences) < 2 {
		return
	}
	t := document.NewTable(2, "a", "b", "true a minus b", "uncorrected")
	for _, d := range firstN(differences, mostListed) {
		t.AddRow(orNone(d.A), orNone(d.B), pointsText(d.Difference), pointsText(d.Judged))
	}
	b.Add(t, document.Note("Differences are in percentage points. "+
		"Among many pairs, some will look different by chance alone."))
	addRestInJSON(b, len(differences), mostListed)
}

// addGroupRows gives a sheet of judges a row for each group and for each difference. In the row
// of a difference, the pass rates are those of "value" minus those of "minus".
func addGroupRows(sheet *document.Sheet, p *measure.PassRates) {
	if p.Judges[0].By == nil {
		return
	}
	sheet.Header = append(sheet.Header, "by", "value", "minus", "reversed")
	overall := sheet.Rows
	sheet.Rows = nil
	for i, j := range p.Judges {
		sheet.AddRow(append(overall[i], nil, nil, nil, nil)...)
		for _, column := range sortedKeys(j.By) {
			for _, value := range sortedValues(j.By[column]) {
				row := passRateRow(p.Method, *j.By[column][value])
				sheet.AddRow(append(row, column, value, nil, nil)...)
			}
		}
		for _, d := range j.Differences {
			var reversed any
			if d.Difference != nil && d.Judged != nil {
				reversed = d.Reversed
			}
			sheet.AddRow(slices.Concat(
				[]any{j.Name, string(p.Method)},
				estimateCells(d.Difference, d.Judged, nil, nil),
				[]any{nil, nil, d.Column, d.A, d.B, reversed},
			)...)
		}
	}
}
