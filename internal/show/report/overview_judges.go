package report

import (
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/chart"
	"github.com/overrule/overrule/internal/show/document"
)

const (
	// mostSources is how many sources the first chart tells apart.
	mostSources = 3
	// mostGroups is how many values of a column are listed.
	mostGroups = 50
)

// chartedSources is the sources that the first chart sets side by side, natural runs first.
// It is nil if there is only one, or there are too many.
func (o *overview) chartedSources() []string {
	sources := groupValues(o.Score, table.Source)
	if len(sources) < 2 || len(sources) > mostSources {
		return nil
	}
	if i := slices.Index(sources, run.SourceNatural); i > 0 {
		sources[0], sources[i] = sources[i], sources[0]
	}
	return sources
}

// GroupName is what people are shown for the runs that have a value in a column.
func GroupName(column, value string) string {
	if column == table.Source && value == run.SourceTruncated {
		return "traps"
	}
	return orNone(value)
}

func (o *overview) falsePasses() *document.Section {
	s := newSection("false-passes", "False passes", "How often each judge passes a failed run")
	if len(o.Score.Judges) == 0 {
		return s
	}
	sources := o.chartedSources()
	s.Add(o.fprChart(sources), o.fprTable(sources))
	addThresholdNotes(&s.Blocks, o.Score, o.names.Short)
	return s
}

// judgesAsInHeadline orders the judges by their FPR on the runs that the headline is about.
func (o *overview) judgesAsInHeadline() (judges []*measure.JudgeScore) {
	for _, j := range headlineOf(o.Score).judges {
		judges = append(judges, j.score)
	}
	return judges
}

func (o *overview) fprChart(sources []string) document.Intervals {
	c := &chart.Intervals{Title: fprMeaning}
	for series, source := range sources {
		c.Legend = append(c.Legend, chart.Key{Name: GroupName(table.Source, source), Series: series})
	}
	for _, j := range o.judgesAsInHeadline() {
		row := chart.IntervalRow{Label: o.names.Full(j.Name)}
		for series, source := range sources {
			if s := j.By[table.Source][source]; s != nil {
				row.Add(s.FPR, estimateText(s.FPR), series)
			}
		}
		if sources == nil {
			row.Add(j.All.FPR, estimateText(j.All.FPR), 0)
		}
		c.Rows = append(c.Rows, row)
	}
	c.Scale(chart.ShareAxis(0, c.Extent()))
	return document.Intervals{Intervals: c}
}

func (o *overview) fprTable(sources []string) *document.Table {
	if sources == nil {
		t := newSliceTable(errorColumns, "judge")
		for _, j := range o.judgesAsInHeadline() {
			o.addErrors(t, &j.All, measure.Filter{Judge: j.Name}, o.names.cell(j.Name))
		}
		return t
	}
	t := newSliceTable(errorColumns, "judge", "runs from")
	for _, j := range o.judgesAsInHeadline() {
		name := o.names.cell(j.Name)
		for _, source := range sources {
			if s := j.By[table.Source][source]; s != nil {
				from := document.Cell{Text: GroupName(table.Source, source)}
				o.addErrors(t, s, groupFilter(j, table.Source, source), name, from)
			}
		}
		o.addErrors(t, &j.All, measure.Filter{Judge: j.Name}, name, document.Cell{Text: "all runs"})
	}
	return t
}

func groupFilter(j *measure.JudgeScore, column, value string) measure.Filter {
	return measure.Filter{Judge: j.Name, Where: map[string]string{column: value}}
}

// addErrors adds a row of errorColumns. Its counts link to those of runs that they count.
func (o *overview) addErrors(
	t *document.Table, s *measure.Slice, runs measure.Filter, labels ...document.Cell,
) {
	row := labels
	for _, c := range errorColumns {
		if c.result == "" {
			row = append(row, document.Cell{Text: c.text(s)})
		} else {
			runs.Result = c.result
			row = append(row, o.count(c.count(s), runs))
		}
	}
	t.AddCells(row...)
}

func (o *overview) missingVerdicts() *document.Section {
	s := newSection("missing", "Missing verdicts", "What the missing verdicts could hide")
	t := newSliceTable(rangeColumns, "judge", "cause", "verdicts")
	// The count of verdicts is a figure.
	t.Labels = 2
	for _, j := range o.Score.Judges {
		// Only a judge's first row has its name and its ranges.
		name, ranges := o.names.cell(j.Name), sliceCells(rangeColumns, &j.All)
		add := func(cause string, count document.Cell) {
			t.AddCells(append([]document.Cell{name, {Text: cause}, count}, ranges...)...)
			name = document.Cell{}
			clear(ranges)
		}
		for _, cause := range sortedKeys(j.All.Causes) {
			runs := measure.Filter{Judge: j.Name, Result: measure.NoVerdict, Cause: cause}
			add(string(cause), o.count(j.All.Causes[cause], runs))
		}
		if j.All.SetAside > 0 && len(j.All.Causes) == 0 {
			add("none, but runs are set aside", document.Cell{})
		}
	}
	addIfRows(&s.Blocks, t,
		missingKey(", and any runs that an audit set aside, as passes or as fails."))
	return s
}

func (o *overview) ranking() *document.Section {
	s := newSection("ranking", "Ranking", "What training would learn from it")
	addRanking(&s.Blocks, o.Score, o.names.Short)
	return s
}

// groups shows the columns that no chart does.
func (o *overview) groups() *document.Section {
	s := newSection("groups", "Groups", "Where the errors fall")
	for _, column := range groupColumns(o.Score) {
		values := groupValues(o.Score, column)
		charted := column == table.Source && o.chartedSources() != nil || o.isBinned(column)
		if len(values) < 2 || charted {
			continue
		}
		s.Headingf("By %s", column)
		s.Add(o.groupTable(column, firstN(values, mostGroups)))
		addRestOfGroups(&s.Blocks, column, len(values))
	}
	return s
}

func addRestOfGroups(b *document.Blocks, column string, values int) {
	if values > mostGroups {
		b.Notef("The first %d of %s. overrule score --by %s --details lists them all.",
			mostGroups, words.Counted(values, "value"), column)
	}
}

func (o *overview) groupTable(column string, values []string) *document.Table {
	t := newSliceTable(errorColumns, column, "judge")
	for _, value := range values {
		// Only a value's first row has its title.
		title := document.Cell{Text: GroupName(column, value)}
		for _, j := range o.Score.Judges {
			if s := j.By[column][value]; s != nil {
				o.addErrors(t, s, groupFilter(j, column, value), title, o.names.cell(j.Name))
				title = document.Cell{}
			}
		}
	}
	return t
}
