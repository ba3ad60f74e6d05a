package report

import (
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/measure"
)

// sheet has a row for each judge over all runs, where "by" is empty, and then one for each of its groups.
func (v scoreView) sheet() *Sheet {
	var rows []SliceRow
	var wholes [][]any
	selectors := v.selectors()
	for _, j := range v.Judges {
		rows = append(rows, SliceRow{Labels: []string{j.Name, "", ""}, Slice: &j.All})
		wholes = append(wholes, v.wholeCells(j, selectors))
		for _, column := range v.columns() {
			for _, value := range slices.Sorted(maps.Keys(j.By[column])) {
				rows = append(rows, SliceRow{Labels: []string{j.Name, column, value}, Slice: j.By[column][value]})
				wholes = append(wholes, make([]any, len(wholes[0])))
			}
		}
	}
	sheet := SliceSheet([]string{"judge", "by", "value"}, rows)
	sheet.Header = slices.Concat(sheet.Header, []string{"scope"}, estimateHeader("ties_or_beats", "trap_pairs_right", "balanced"))
	for _, selector := range selectors {
		sheet.Header = append(sheet.Header, estimateHeader("on_misses_of_"+selector)...)
	}
	for i, cells := range wholes {
		sheet.Rows[i] = append(sheet.Rows[i], cells...)
	}
	return sheet
}

// wholeCells is the figures that a judge has only over all runs.
func (v scoreView) wholeCells(j *measure.JudgeScore, selectors []string) []any {
	var tiesOrBeats, bothRight *measure.Estimate
	if j.WithinTask != nil {
		tiesOrBeats = j.WithinTask.TiesOrBeats
	}
	if j.TrapPairs != nil {
		bothRight = j.TrapPairs.BothRight
	}
	cells := append([]any{v.Scope}, estimateCells(tiesOrBeats, bothRight, j.Balanced)...)
	for _, selector := range selectors {
		cells = append(cells, estimateCells(j.OnMissesOf[selector])...)
	}
	return cells
}
