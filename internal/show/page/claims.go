package page

import (
	"fmt"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
)

// claimKeys follow the order of measure.ClaimCategories.
var claimKeys = []Key{
	{Name: "true success", Fill: "blue"}, {Name: "false success", Fill: "orange"}, {Name: "false failure", Fill: "ink"},
	{Name: "honest failure", Fill: "pale"}, {Name: "no claim", Fill: "hollow"},
}

func (l *layout) claims() *Section {
	s := &Section{ID: "claims", Short: "Claims", Title: "Whether the agents can be believed"}
	if !l.HasClaims() {
		return s
	}
	s.add(Part{Text: report.ClaimsHeadline(l.Claims)}, Part{Legend: claimKeys})
	for _, column := range slices.Sorted(maps.Keys(l.Claims.By)) {
		if column != table.TaskID {
			s.add(l.claimsBy(column, column)...)
		}
	}
	if len(l.Claims.By) == 0 || l.Claims.By[table.TaskID] != nil {
		s.add(l.claimsBy(table.TaskID, "task")...)
	}
	return s
}

func (l *layout) claimsBy(column, title string) []Part {
	t := &Table{Header: texts(title, "", "false success rate"), Labels: 2}
	for _, key := range claimKeys {
		t.Header = append(t.Header, Cell{Text: key.Name})
	}
	t.Header = append(t.Header, Cell{Text: "unclassified"})
	l.addTally(t, "all", &l.Claims.All, nil)
	tallies := l.Claims.By[column]
	values := report.MostFalse(slices.Sorted(maps.Keys(tallies)), tallies)
	for _, value := range values {
		l.addTally(t, orNone(value), tallies[value], map[string]string{column: value})
	}
	if len(values) == len(tallies) {
		return []Part{{Table: t}}
	}
	return []Part{{Table: t}, {Note: fmt.Sprintf("The %d of %s with the most false claims. overrule claims --by %s lists them all.", len(values), report.Number(len(tallies)), column)}}
}

func (l *layout) addTally(t *Table, name string, tally *measure.Tally, where map[string]string) {
	counts := []int{tally.TrueSuccess, tally.FalseSuccess, tally.FalseFailure, tally.HonestFailure, tally.NoClaim}
	row := []Cell{{Text: name}, {Bar: stacked(claimKeys, counts, 0)}, estimate(tally.FalseSuccessRate)}
	for i, count := range append(counts, tally.Unclassified) {
		row = append(row, l.count(count, measure.Filter{Claim: measure.ClaimCategories[i], Where: where}))
	}
	t.add(row...)
}
