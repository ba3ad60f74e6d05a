package report

import (
	"strings"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

func (o *overview) claims() *document.Section {
	s := newSection("claims", "Claims", "Whether the agents can be believed")
	if !o.HasClaims() {
		return s
	}
	s.Add(document.Paragraph(strings.Join(claimsHeadline(o.Claims), " ")))
	s.Add(document.Legend(claimKinds))
	for _, column := range sortedKeys(o.Claims.By) {
		if column != table.TaskID {
			o.addClaimsBy(s, column, column)
		}
	}
	// Tasks come last. With no groups at all, their table still shows the total.
	if len(o.Claims.By) == 0 || o.Claims.By[table.TaskID] != nil {
		o.addClaimsBy(s, table.TaskID, "task")
	}
	return s
}

func (o *overview) addClaimsBy(s *document.Section, column, title string) {
	t := document.NewTable(2, title)
	t.AddBarColumn()
	t.AddColumns("false success rate")
	addClaimColumns(t)
	t.AddColumns("unclassified")
	t.AddCells(o.tallyRow("all", &o.Claims.All, nil)...)
	tallies := o.Claims.By[column]
	values := mostFalse(sortedKeys(tallies), tallies)
	for _, value := range values {
		t.AddCells(o.tallyRow(orNone(value), tallies[value], map[string]string{column: value})...)
	}
	s.Add(t)
	addRestOfTallies(&s.Blocks, len(values), len(tallies), "overrule claims --by "+column)
}

func (o *overview) tallyRow(
	name string, t *measure.Tally, where map[string]string,
) []document.Cell {
	counts := claimCounts(t)
	row := []document.Cell{
		{Text: name}, bar(claimKinds, counts, 0), {Text: estimateText(t.FalseSuccessRate)},
	}
	for i, count := range append(counts, t.Unclassified) {
		runs := measure.Filter{Claim: measure.ClaimCategories[i], Where: where}
		row = append(row, o.count(count, runs))
	}
	return row
}
