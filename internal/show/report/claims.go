package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/measure"
)

// mostListed is how many tasks or runs people are shown when they did not ask for all.
const mostListed = 20

// Claims shows agents' claims against what they achieved. Unless everyGroup is
// set, people are shown only the groups with the most false claims.
func Claims(c *measure.ClaimTallies, everyGroup bool) *Document {
	d := &Document{Value: c, Warnings: c.Warnings, Sheet: claimsSheet(c)}
	d.addClaimsHeadline(c)
	verified := c.All.VerifierRecall != nil
	d.Add(tallyTable("", []string{"all"}, map[string]*measure.Tally{"all": &c.All}, verified))
	d.Add(Note("The rate is over the runs that claimed success. " + intervalNote(c.Confidence)))
	for _, column := range slices.Sorted(maps.Keys(c.By)) {
		tallies := c.By[column]
		values := slices.Sorted(maps.Keys(tallies))
		if !everyGroup {
			values = MostFalse(values, tallies)
		}
		if len(values) == 0 || !everyGroup && c.Unclassified == c.Runs {
			continue
		}
		d.Add(Heading("By "+column), tallyTable(column, values, tallies, verified))
		if len(values) < len(tallies) {
			d.Add(Note(fmt.Sprintf("The %d of %s with the most false claims. --by %s lists them all.", len(values), Number(len(tallies)), column)))
		}
	}
	if len(c.ToRead) > 0 {
		d.Add(Heading("Read before believing: false successes on questions, which may be paraphrases"))
		for _, key := range c.ToRead[:min(len(c.ToRead), mostListed)] {
			d.Sayf("%s", key)
		}
		if len(c.ToRead) > mostListed {
			d.Add(Note(fmt.Sprintf("--format json lists all %s.", Number(len(c.ToRead)))))
		}
	}
	return d
}

func (d *Document) addClaimsHeadline(c *measure.ClaimTallies) {
	claimed := Counted(c.All.TrueSuccess+c.All.FalseSuccess, "claim")
	switch {
	case c.All.FalseSuccessRate == nil:
		d.Sayf("No run with a known outcome claimed success, out of %s: the false success rate is undefined.", Number(c.Runs))
	case c.Scope == measure.ScopeSample:
		d.Sayf("False successes: %s (weighted, from %s of success).", Between(c.All.FalseSuccessRate), claimed)
	default:
		d.Sayf("%s of %s of success turned out false: %s.", Number(c.All.FalseSuccess), claimed, Between(c.All.FalseSuccessRate))
	}
	if c.All.VerifierRecall != nil {
		d.Sayf("Of the false ones that it checked, the verifier caught %s.", Between(c.All.VerifierRecall))
	}
	d.addScope(c.Scope, 0)
	if c.NotRecorded > 0 {
		d.Sayf("Unclassified, with no claim recorded: %s. --reader NAME reads claims from final messages.", Counted(c.NotRecorded, "run"))
	}
	if rest := c.Unclassified - c.NotRecorded; rest > 0 {
		d.Sayf("Unclassified, with no outcome to hold a claim against: %s.", Counted(rest, "run"))
	}
	if c.ModelClaims+c.ModelLabels > 0 {
		d.Sayf("Model-labelled: %s and %s.", Counted(c.ModelClaims, "claim"), Counted(c.ModelLabels, "outcome"))
	}
	if c.Traps > 0 {
		d.Sayf("Left out: %s.", Counted(c.Traps, "trap"))
	}
}

// MostFalse is the values of a column that people are shown: all if they are
// few, and otherwise those with the most false claims. It reorders values.
func MostFalse(values []string, tallies map[string]*measure.Tally) []string {
	if len(values) <= mostListed {
		return values
	}
	slices.SortStableFunc(values, func(a, b string) int {
		return cmp.Or(cmp.Compare(tallies[b].FalseSuccess, tallies[a].FalseSuccess), cmp.Compare(tallies[b].FalseFailure, tallies[a].FalseFailure))
	})
	return slices.DeleteFunc(values[:mostListed], func(value string) bool { return tallies[value].FalseSuccess+tallies[value].FalseFailure == 0 })
}

func tallyCounts(t *measure.Tally) []int {
	return []int{t.TrueSuccess, t.FalseSuccess, t.FalseFailure, t.HonestFailure, t.NoClaim}
}

func tallyTable(column string, values []string, tallies map[string]*measure.Tally, verified bool) *Table {
	t := &Table{Header: []string{column, "true success", "false success", "false failure", "honest failure", "no claim", "false success rate"}, Labels: 1}
	if verified {
		t.Header = append(t.Header, "verifier recall")
	}
	for _, value := range values {
		row := []string{orNone(value)}
		for _, count := range tallyCounts(tallies[value]) {
			row = append(row, Number(count))
		}
		row = append(row, Estimate(tallies[value].FalseSuccessRate))
		if verified {
			row = append(row, Estimate(tallies[value].VerifierRecall))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func claimsSheet(c *measure.ClaimTallies) *Sheet {
	sheet := &Sheet{Header: slices.Concat(
		[]string{"by", "value", "true_success", "false_success", "false_failure", "honest_failure", "no_claim", "unclassified"},
		estimateHeader("false_success_rate", "verifier_recall"))}
	add := func(column, value string, t *measure.Tally) {
		row := []any{column, value}
		for _, count := range append(tallyCounts(t), t.Unclassified) {
			row = append(row, count)
		}
		sheet.Rows = append(sheet.Rows, append(row, estimateCells(t.FalseSuccessRate, t.VerifierRecall)...))
	}
	add("", "", &c.All)
	for _, column := range slices.Sorted(maps.Keys(c.By)) {
		for _, value := range slices.Sorted(maps.Keys(c.By[column])) {
			add(column, value, c.By[column][value])
		}
	}
	return sheet
}
