package report

import (
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/show/document"
)

// A result may be read without its warnings, which go to standard error. So what would
// make a figure mislead is also said in the result itself.

// caveatPhrases can follow a judge's name.
var caveatPhrases = map[finding.Code]string{
	finding.JudgeOutdated:      "has not been measured as it is declared now",
	finding.PassesNoSuccess:    "passes no successful run",
	finding.NoBetterThanChance: "is no better than chance on these runs",
	finding.ReversedScores:     "is worse than chance: its scores look reversed",
	finding.EqualsLabel:        "equals the label on every run, and may be a copy of it",
}

// caveatSentences has a sentence about name for each code, each after a space.
func caveatSentences(name string, codes []finding.Code) (text string) {
	for _, code := range codes {
		if phrase := caveatPhrases[code]; phrase != "" {
			text += " " + name + " " + phrase + "."
		}
	}
	return text
}

// sharedCaveatPhrases are caveatPhrases for several judges.
var sharedCaveatPhrases = map[finding.Code]string{
	finding.JudgeOutdated:      "have not been measured as they are declared now",
	finding.PassesNoSuccess:    "pass no successful run",
	finding.NoBetterThanChance: "are no better than chance on these runs",
	finding.ReversedScores:     "are worse than chance: their scores look reversed",
	finding.EqualsLabel:        "equal the label on every run, and may be copies of it",
}

// addCaveats is caveatSentences as a paragraph, if there are any.
func addCaveats(b *document.Blocks, name string, codes []finding.Code) {
	if text := caveatSentences(name, codes); text != "" {
		b.Add(document.Paragraph(strings.TrimSpace(text)))
	}
}

// addCautions states the doubts about the input.
func addCautions(b *document.Blocks, warnings finding.List) {
	for _, code := range warnings.Cautions() {
		b.Add(document.Caution{Code: code})
	}
}

// addCautionsAndAdvice also says how to get labels, if there are none.
func addCautionsAndAdvice(b *document.Blocks, warnings finding.List) {
	addCautions(b, warnings)
	addSentences(b, howToGetLabels(warnings))
}

// withWarningColumn ends each row of a document's sheet with the codes of the warnings that
// bear on it. One about a judge bears on that judge's rows, or on all if it has none.
func withWarningColumn(d *document.Document) *document.Document {
	names := func(row []any, judge string) bool {
		return slices.Contains(row[:min(len(row), 2)], any(judge))
	}
	hasRows := map[string]bool{}
	for _, w := range d.Warnings {
		hasRows[w.Judge] = w.Judge != "" && slices.ContainsFunc(d.Sheet.Rows, func(row []any) bool {
			return names(row, w.Judge)
		})
	}
	d.Sheet.Header = append(d.Sheet.Header, "warnings")
	for i, row := range d.Sheet.Rows {
		var codes []string
		for _, w := range d.Warnings {
			bears := !hasRows[w.Judge] || names(row, w.Judge)
			if bears && !slices.Contains(codes, w.Code.String()) {
				codes = append(codes, w.Code.String())
			}
		}
		d.Sheet.Rows[i] = append(row, strings.Join(codes, " "))
	}
	return d
}
