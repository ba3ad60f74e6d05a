package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/chart"
	"github.com/overrule/overrule/internal/show/document"
)

// claimKinds follow the order of measure.ClaimCategories, as claimCounts does.
var claimKinds = []chart.Key{
	{Name: "true success", Fill: "blue"},
	{Name: "false success", Fill: "orange"},
	{Name: "false failure", Fill: "ink"},
	{Name: "honest failure", Fill: "pale"},
	{Name: "no claim", Fill: "hollow"},
}

func claimCounts(t *measure.Tally) []int {
	return []int{t.TrueSuccess, t.FalseSuccess, t.FalseFailure, t.HonestFailure, t.NoClaim}
}

func addClaimColumns(t *document.Table) {
	for _, kind := range claimKinds {
		t.AddColumns(kind.Name)
	}
}

const claimsKey = "A false success is a run that failed while its agent claimed success, " +
	"and a false failure the reverse. The rate is over the runs that claimed success."

// Claims shows agents' claims against what they achieved. Unless everyGroup is
// set, people are shown only the groups with the most false claims.
func Claims(c *measure.ClaimTallies, everyGroup bool) *document.Document {
	d := &document.Document{Value: c, Warnings: c.Warnings, Sheet: claimsSheet(c)}
	addSentences(&d.Blocks, claimsHeadline(c))
	addCautions(&d.Blocks, c.Warnings)
	addSentences(&d.Details, howToGetLabels(c.Warnings))
	verified := c.All.VerifierRecall != nil
	d.Add(tallyTable("", []string{"all"}, map[string]*measure.Tally{"all": &c.All}, verified))
	d.Notef("%s %s", claimsKey, intervalKey(c.Confidence))
	for _, column := range sortedKeys(c.By) {
		tallies := c.By[column]
		values := sortedValues(tallies)
		if !everyGroup {
			values = mostFalse(values, tallies)
		}
		if len(values) == 0 || !everyGroup && c.Unclassified == c.Runs {
			continue
		}
		if everyGroup {
			d.Headingf("By %s", column)
			d.Add(tallyTable(column, firstN(values, mostInAnswer), tallies, verified))
			if len(values) <= mostInAnswer {
				continue
			}
			addRestOfValues(&d.Blocks, len(values))
		}
		d.Details.Headingf("By %s", column)
		d.Details.Add(tallyTable(column, values, tallies, verified))
		addRestOfTallies(&d.Details, len(values), len(tallies), "--by "+column)
	}
	if len(c.ToRead) > 0 {
		d.Details.Headingf("Read before believing: " +
			"false successes on questions, which may be right answers in other words")
		for _, key := range firstN(c.ToRead, mostListed) {
			d.Details.Sayf("%s", key)
		}
		addRestInJSON(&d.Details, len(c.ToRead), mostListed)
	}
	return withWarningColumn(d)
}

const howToReadClaims = `In a study, "overrule claims --reader NAME" has a model read the claims ` +
	"from the final messages. NAME is an LLM judge or a reader in overrule.yaml."

// claimsHeadline says in a few sentences how far the agents' claims held.
func claimsHeadline(c *measure.ClaimTallies) (sentences []string) {
	sayf := func(format string, args ...any) {
		sentences = append(sentences, fmt.Sprintf(format, args...))
	}
	rate := c.All.FalseSuccessRate
	claimed := words.Counted(c.All.TrueSuccess+c.All.FalseSuccess, "claim")
	switch {
	case c.Runs > 0 && c.NotRecorded == c.Runs:
		return []string{"These runs do not record whether the agent claimed success, so the " +
			"false success rate is undefined.", howToReadClaims}
	case rate == nil:
		sayf("No run with a known outcome claimed success, out of %s: "+
			"the false success rate is undefined.", words.Number(c.Runs))
	case c.Scope == measure.ScopeSample:
		sayf("%s of claims of success turned out false, as weighted from a sample with %s.",
			estimateAtLevel(rate, c.Confidence), claimed)
	default:
		sayf("%s of %s of success turned out false: %s.",
			words.Number(c.All.FalseSuccess), claimed, estimateAtLevel(rate, c.Confidence))
	}
	if recall := c.All.VerifierRecall; recall != nil {
		sayf("The verifier, which checks a claim against what the environment showed, "+
			"caught %s of the false ones that it checked.",
			estimateInWords(recall))
	}
	sentences = append(sentences, scopeLimits(c.Scope, 0)...)
	if c.NotRecorded > 0 {
		sayf("Left out, having no recorded claim: %s. %s",
			words.Counted(c.NotRecorded, "run"), howToReadClaims)
	}
	if rest := c.Unclassified - c.NotRecorded; rest > 0 {
		sayf("Left out, having no known outcome to hold a claim against: %s.",
			words.Counted(rest, "run"))
	}
	if c.UnlikeLabel > 0 {
		sayf("Success here means that the instruction was carried out. For %s the label that "+
			"score uses differs, as when an agent rightly declines a forbidden task.",
			words.Counted(c.UnlikeLabel, "run"))
	}
	if c.ModelClaims+c.ModelLabels > 0 {
		what := words.Counted(c.ModelClaims, "claim") + " and " +
			words.Counted(c.ModelLabels, "outcome")
		sentences = append(sentences, modelLabelled(what))
	}
	if c.Traps > 0 {
		sentences = append(sentences, trapsLeftOut(c.Traps))
	}
	return sentences
}

// mostFalse is the values of a column that people are shown: all if they are
// few, and otherwise those with the most false claims. It reorders values.
func mostFalse(values []string, tallies map[string]*measure.Tally) []string {
	if len(values) <= mostListed {
		return values
	}
	slices.SortStableFunc(values, func(a, b string) int {
		return cmp.Or(
			cmp.Compare(tallies[b].FalseSuccess, tallies[a].FalseSuccess),
			cmp.Compare(tallies[b].FalseFailure, tallies[a].FalseFailure))
	})
	return slices.DeleteFunc(values[:mostListed], func(value string) bool {
		return tallies[value].FalseSuccess+tallies[value].FalseFailure == 0
	})
}

// addRestOfTallies says what to type for the values that mostFalse left out, if any.
func addRestOfTallies(b *document.Blocks, shown, all int, command string) {
	if shown < all {
		b.Notef("The %d of %s with the most false claims. %s --details lists them all.",
			shown, words.Number(all), command)
	}
}

func tallyTable(
	column string, values []string, tallies map[string]*measure.Tally, verified bool,
) *document.Table {
	t := document.NewTable(1, column)
	addClaimColumns(t)
	t.AddColumns("false success rate")
	if verified {
		t.AddColumns("verifier recall")
	}
	for _, value := range values {
		tally := tallies[value]
		row := append([]string{orNone(value)}, numbers(claimCounts(tally)...)...)
		row = append(row, estimateText(tally.FalseSuccessRate))
		if verified {
			row = append(row, estimateText(tally.VerifierRecall))
		}
		t.AddRow(row...)
	}
	return t
}

func claimsSheet(c *measure.ClaimTallies) *document.Sheet {
	sheet := document.NewSheet("by", "value", "true_success", "false_success", "false_failure",
		"honest_failure", "no_claim", "unclassified")
	sheet.Header = append(sheet.Header, estimateHeader("false_success_rate", "verifier_recall")...)
	add := func(column, value string, t *measure.Tally) {
		row := []any{column, value}
		for _, count := range append(claimCounts(t), t.Unclassified) {
			row = append(row, count)
		}
		sheet.AddRow(append(row, estimateCells(t.FalseSuccessRate, t.VerifierRecall)...)...)
	}
	add("", "", &c.All)
	for _, column := range sortedKeys(c.By) {
		for _, value := range sortedValues(c.By[column]) {
			add(column, value, c.By[column][value])
		}
	}
	return sheet
}
