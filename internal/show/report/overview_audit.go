package report

import (
	"strings"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/chart"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/runlist"
)

// funnelStages are the rows of a funnel's chart.
var funnelStages = []struct {
	runlist.Stage
	meaning, fill string
}{
	{runlist.Candidates, "a screening judge disagreed with the label", "ink"},
	{runlist.Kept, "the label stands, so the judge was wrong", "blue"},
	{runlist.Given, "imported, with no audit on record", "pale"},
	{runlist.Defects, "the label was wrong, or the run was removed", "orange"},
	{runlist.Disputed, "it could not be decided", "pale"},
	{runlist.Waiting, "for reviews or a ruling", "hollow"},
}

func (o *overview) funnels() *document.Section {
	s := newSection("audit", "Audit", "How many apparent errors survived the audit")
	for _, h := range o.Audit.HardSets {
		// A set that was imported with only its survivors would look as if all had survived.
		if h.Screened == 0 && h.Funnel.Given+h.Funnel.Kept == h.Funnel.Candidates {
			continue
		}
		s.Headingf("The hard set %s", h.Set)
		s.Add(o.stageTable(h))
		addIfRows(&s.Blocks, o.deciderTable(h))
		addWarnings(s, h.Warnings)
	}
	return s
}

func addWarnings(s *document.Section, warnings finding.List) {
	for _, w := range warnings {
		s.Sayf("Warning: %s", w.Message)
	}
}

// stageTable has a bar for all candidates, and under it the bars of their outcomes, end to end.
func (o *overview) stageTable(h *result.HardSet) *document.Table {
	t := document.NewTable(3, "stage")
	t.AddBarColumn()
	t.AddColumns("meaning", "runs")
	var from chart.Place
	for _, stage := range funnelStages {
		name, count := string(stage.Stage), stage.Count(h.Funnel)
		if count == 0 && stage.Stage == runlist.Given {
			continue
		}
		cell := bar([]chart.Key{{Name: name, Fill: stage.fill}}, []int{count}, h.Funnel.Candidates)
		if count > 0 && stage.Stage != runlist.Candidates {
			cell.Bar[0].From = from
			from += cell.Bar[0].Width
		}
		t.AddCells(document.Cell{Text: name}, cell, document.Cell{Text: stage.meaning},
			o.linkedCount(count, runlist.Filter{Funnel: h.Set, Stage: name}))
	}
	return t
}

func (o *overview) deciderTable(h *result.HardSet) *document.Table {
	t := document.NewTable(2, "decided by", "outcome", "runs")
	for _, origin := range sortedKeys(h.Funnel.ByOrigin) {
		counts := h.Funnel.ByOrigin[origin]
		for _, status := range sortedKeys(counts) {
			runs := runlist.Filter{
				Funnel: h.Set, DecidedBy: string(origin), Outcome: string(status),
			}
			row := document.Cells(Decider(origin), string(status))
			t.AddCells(append(row, o.linkedCount(counts[status], runs))...)
		}
	}
	return t
}

func (o *overview) mechanisms() *document.Section {
	s := newSection("mechanisms", "Mechanisms", "Why the judges missed")
	mix := o.Audit.Mechanisms
	if mix == nil || len(mix.Misses) == 0 {
		return s
	}
	s.Sayf("Model-labelled: %s read each judge's own reasoning on the misses that the audit "+
		"confirmed.", mix.Reader)
	if mix.DifferentReasons != nil {
		s.Sayf("%s, they did so for different reasons on %s.",
			ofSharedMisses(mix), estimateInWords(mix.DifferentReasons))
	}
	keys := mechanismKeys(mix.Mechanisms)
	s.Add(document.Legend(keys), o.missTable(mix, keys))
	addWarnings(s, mix.Warnings)
	return s
}

// missTable has a row for each judge and a column for each mechanism.
func (o *overview) missTable(mix *result.Mix, keys []chart.Key) *document.Table {
	t := document.NewTable(2, "judge")
	t.AddBarColumn()
	for _, mechanism := range mix.Mechanisms {
		t.AddColumns(spaced(mechanism))
	}
	t.AddColumns("not classified", "misses")
	for _, j := range mix.Judges {
		judge := measure.Filter{Judge: j.Name}
		var counts []document.Cell
		byKey, unclassified := make([]int, len(keys)), j.Misses
		for i, mechanism := range mix.Mechanisms {
			count := j.Counts[mechanism]
			runs := runlist.Filter{Filter: judge, Mechanism: mechanism}
			counts = append(counts, o.linkedCount(count, runs))
			byKey[min(i, len(keys)-1)] += count
			unclassified -= count
		}
		misses := func(count int, which string) document.Cell {
			return o.linkedCount(count, runlist.Filter{Filter: judge, Miss: which})
		}
		row := append([]document.Cell{o.names.cell(j.Name), bar(keys, byKey, j.Misses)}, counts...)
		row = append(row, misses(unclassified, runlist.UnclassifiedMiss))
		t.AddCells(append(row, misses(j.Misses, runlist.ConfirmedMiss))...)
	}
	return t
}

// mechanismKeys gives the commonest mechanisms a fill each, and the others one together.
func mechanismKeys(mechanisms []string) (keys []chart.Key) {
	fills := []string{"orange", "blue", "ink", "pale", "hollow"}
	for i, mechanism := range firstN(mechanisms, len(fills)) {
		keys = append(keys, chart.Key{Name: spaced(mechanism), Fill: fills[i]})
	}
	if len(mechanisms) > len(keys) {
		keys[len(keys)-1].Name = "others"
	}
	return keys
}

func spaced(code string) string { return strings.ReplaceAll(code, "_", " ") }
