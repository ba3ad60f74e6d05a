package page

import (
	"fmt"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
)

// mostSources is how many sources the first chart tells apart, and mostGroups how many values of a column are listed.
const (
	mostSources = 3
	mostGroups  = 50
)

// values lists the values of a column that the scores are grouped by.
func (l *layout) values(column string) []string {
	values := map[string]*measure.Slice{}
	for _, j := range l.Score.Judges {
		maps.Copy(values, j.By[column])
	}
	return slices.Sorted(maps.Keys(values))
}

// chartedSources is the sources that the first chart sets side by side, natural runs first.
func (l *layout) chartedSources() []string {
	sources := l.values(table.Source)
	if len(sources) < 2 || len(sources) > mostSources {
		return nil
	}
	if i := slices.Index(sources, run.SourceNatural); i > 0 {
		sources[0], sources[i] = sources[i], sources[0]
	}
	return sources
}

func sourceName(source string) string {
	if source == run.SourceTruncated {
		return "traps"
	}
	return orNone(source)
}

func (l *layout) falsePasses() *Section {
	s := &Section{ID: "false-passes", Short: "False passes", Title: "How often each judge passes a failed run"}
	if len(l.Score.Judges) == 0 {
		return s
	}
	sources := l.chartedSources()
	chart, t := &Intervals{Title: "FPR: the share of failed runs passed"}, l.sliceTable("judge")
	if sources != nil {
		t = l.sliceTable("judge", "runs from")
	}
	for _, j := range l.Score.Judges {
		row, name := IntervalRow{Label: l.names.Full(j.Name)}, []Cell{l.names.Cell(j.Name)}
		for i, source := range sources {
			if slice := j.By[table.Source][source]; slice != nil {
				row.Marks = append(row.Marks, intervalOf(slice.FPR, report.Estimate(slice.FPR), i))
				l.addSlice(t, slice, measure.Filter{Judge: j.Name, Where: map[string]string{table.Source: source}}, name[0], Cell{Text: sourceName(source)})
			}
		}
		if sources == nil {
			row.Marks = []Interval{intervalOf(j.All.FPR, report.Estimate(j.All.FPR), 0)}
		} else {
			name = append(name, Cell{Text: "pooled"})
		}
		l.addSlice(t, &j.All, measure.Filter{Judge: j.Name}, name...)
		chart.Rows = append(chart.Rows, row)
	}
	for i, source := range sources {
		chart.Legend = append(chart.Legend, Key{Name: sourceName(source), Series: i})
	}
	s.add(Part{Intervals: chart.scaled(shareAxis(0, chart.highest()))}, Part{Table: t})
	s.add(l.judgeNotes()...)
	return s
}

func (l *layout) judgeNotes() (notes []Part) {
	for _, j := range l.Score.Judges {
		name := l.names.Short(j.Name)
		if j.Threshold != nil {
			notes = append(notes, Part{Note: fmt.Sprintf("%s passes a score of %v or more.", name, *j.Threshold)})
		}
		if j.CalibrationRuns > 0 {
			notes = append(notes, Part{Note: fmt.Sprintf("%s is scored without the %s that it was chosen on.", name, report.Counted(j.CalibrationRuns, "calibration run"))})
		}
	}
	return notes
}

func (l *layout) sliceTable(labels ...string) *Table {
	return &Table{Header: texts(append(labels, "FPR", "TPR", "FP", "TN", "TP", "FN", "missing", "runs")...), Labels: len(labels)}
}

func (l *layout) addSlice(t *Table, s *measure.Slice, of measure.Filter, labels ...Cell) {
	count := func(n int, result measure.Result) Cell {
		of.Result = result
		return l.count(n, of)
	}
	t.add(append(labels, estimate(s.FPR), estimate(s.TPR),
		count(s.FP, measure.FalsePass), count(s.TN, measure.TrueFail), count(s.TP, measure.TruePass), count(s.FN, measure.FalseFail),
		count(s.Missing, measure.NoVerdict), count(s.Runs, measure.Scored))...)
}

func (l *layout) leniency() *Section {
	s := &Section{ID: "leniency", Short: "Lenient or strict", Title: "Who is lenient and who is strict"}
	t := &Table{Header: texts("#", "judge", "TNR", "TPR", "precision", "accuracy"), Labels: 2}
	var points []datum
	lowest := 1.0
	for _, j := range l.Score.Judges {
		if all := j.All; all.TNR != nil && all.TPR != nil {
			points = append(points, datum{x: *all.TNR, y: *all.TPR, label: l.number(j.Name), title: j.Name})
			lowest = min(lowest, all.TNR.Low, all.TPR.Low)
			t.add(append(l.names.keyed(j.Name), estimate(all.TNR), estimate(all.TPR), estimate(all.Precision), estimate(all.Accuracy))...)
		}
	}
	if len(points) == 0 {
		return s
	}
	plot := newPlot("TPR against TNR", "TNR: failed runs failed", shareAxis(lowest, 1), "TPR: successful runs passed", shareAxis(lowest, 1))
	plot.Diagonal, plot.Corners = true, [2]string{"lenient", "strict"}
	plot.addPoints(points...)
	s.add(Part{Text: "A judge above the diagonal errs by passing failed runs, and one below it by failing successful ones. The top right corner is a perfect judge.", Caption: true},
		Part{Plots: []*Plot{plot}}, Part{Table: t})
	s.add(l.pooledNote()...)
	return s
}

func (l *layout) pooledNote() []Part {
	if l.Score.Scope != measure.ScopePooled {
		return nil
	}
	return []Part{{Note: "These figures pool natural runs and traps."}}
}

// number stands for a judge in a plot.
func (l *layout) number(judge string) string { return fmt.Sprint(l.names[judge]) }

func (l *layout) missing() *Section {
	s := &Section{ID: "missing", Short: "Missing verdicts", Title: "What the missing verdicts could hide"}
	t := &Table{Header: texts("judge", "cause", "verdicts", "FPR could be", "TPR could be"), Labels: 2}
	for _, j := range l.Score.Judges {
		name, ranges := l.names.Cell(j.Name), texts(report.Span(j.All.FPRRange), report.Span(j.All.TPRRange))
		add := func(cause string, count Cell) {
			t.add(name, Cell{Text: cause}, count, ranges[0], ranges[1])
			name, ranges = Cell{}, texts("", "")
		}
		for _, cause := range slices.Sorted(maps.Keys(j.All.Causes)) {
			add(string(cause), l.count(j.All.Causes[cause], measure.Filter{Judge: j.Name, Result: measure.NoVerdict, Cause: cause}))
		}
		if j.All.SetAside > 0 && len(j.All.Causes) == 0 {
			add("none, but runs are set aside", Cell{})
		}
	}
	if len(t.Rows) > 0 {
		s.add(Part{Table: t}, Part{Note: `The rates leave these out. "Could be" counts them all, and any runs that an audit set aside, as passes or as fails.`})
	}
	return s
}

func (l *layout) ranking() *Section {
	s := &Section{ID: "ranking", Short: "Ranking", Title: "What training would learn from it"}
	s.addBlocks(report.Ranking(l.Score, l.names.Short))
	return s
}

// groups shows the columns that the first chart does not.
func (l *layout) groups() *Section {
	s := &Section{ID: "groups", Short: "Groups", Title: "Where the errors fall"}
	if len(l.Score.Judges) == 0 {
		return s
	}
	for _, column := range slices.Sorted(maps.Keys(l.Score.Judges[0].By)) {
		values := l.values(column)
		if len(values) < 2 || column == table.Source && l.chartedSources() != nil {
			continue
		}
		t := l.sliceTable(column, "judge")
		for _, value := range values[:min(len(values), mostGroups)] {
			title := orNone(value)
			for _, j := range l.Score.Judges {
				if slice := j.By[column][value]; slice != nil {
					l.addSlice(t, slice, measure.Filter{Judge: j.Name, Where: map[string]string{column: value}}, Cell{Text: title}, l.names.Cell(j.Name))
					title = ""
				}
			}
		}
		s.add(Part{Heading: "By " + column}, Part{Table: t})
		if len(values) > mostGroups {
			s.add(Part{Note: fmt.Sprintf("The first %d of %s. overrule score --by %s lists them all.", mostGroups, report.Counted(len(values), "value"), column)})
		}
	}
	return s
}
