package report

import (
	"fmt"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/measure"
)

// scoreView is the scores on their way into a document.
type scoreView struct {
	*Document
	*measure.Scores
	names shortNames
}

// Score shows every judge against the labels. Unless everyGroup is set, groups
// that would bury the result are shown to people by their FPR alone.
func Score(s *measure.Scores, everyGroup bool) *Document {
	var names []string
	for _, j := range s.Judges {
		names = append(names, j.Name)
	}
	v := scoreView{Document: &Document{Value: s, Warnings: s.Warnings}, Scores: s, names: shorten(names)}
	v.Sheet = v.sheet()
	v.AddBasis(s.Basis)
	v.Add(Heading("False passes"))
	for _, j := range s.Judges {
		v.Add(Paragraph(Headline(v.names.of(j.Name), &j.All)))
	}
	v.addOverall()
	v.addBlindSpots()
	v.addRanking()
	v.addGroups(everyGroup)
	v.AddPlan(s.Plan)
	v.addGates()
	return v.Document
}

func (v scoreView) addOverall() {
	var rows []SliceRow
	var notes []Block
	for _, j := range v.Judges {
		name := v.names.of(j.Name)
		rows = append(rows, SliceRow{Labels: []string{name}, Slice: &j.All})
		if j.Threshold != nil {
			notes = append(notes, Note(fmt.Sprintf("%s passes a score of %v or more.", name, *j.Threshold)))
		}
		if j.CalibrationRuns > 0 {
			notes = append(notes, Note(fmt.Sprintf("%s is scored without the %s that it was chosen on.", name, Counted(j.CalibrationRuns, "calibration run"))))
		}
	}
	header := "judge"
	if v.Scope == measure.ScopePooled {
		header = "judge (pooled)"
	}
	v.Add(SliceTable([]string{header}, rows))
	v.Add(Note("FPR: the share of failed runs passed. TPR: of successful runs. " + intervalNote(v.Confidence)))
	v.Add(notes...)
	v.Add(v.names.legend...)
	v.Add(CountTable([]string{header}, rows))
	if open := missingTable(header, rows); open != nil {
		v.Add(open, Note("The rates leave these out. \"Could be\" counts them all as passes, or all as fails."))
	}
}

// missingTable shows the slices that lack verdicts, or is nil when none does.
func missingTable(header string, rows []SliceRow) *Table {
	t := &Table{Header: []string{header, "missing", "FPR could be", "TPR could be"}, Labels: 2}
	for _, row := range rows {
		s := row.Slice
		why := causes(s)
		if s.SetAside > 0 && why != "" {
			why += ", "
		}
		if s.SetAside > 0 {
			why += Number(s.SetAside) + " set aside"
		}
		if why != "" {
			t.Rows = append(t.Rows, []string{row.Labels[0], why, Span(s.FPRRange), Span(s.TPRRange)})
		}
	}
	if len(t.Rows) == 0 {
		return nil
	}
	return t
}

// Span shows what a rate could be: "10% to 50%".
func Span(r *measure.Range) string {
	switch {
	case r == nil:
		return Undefined
	case r.Low == r.High:
		return Percent(r.Low)
	default:
		return Percent(r.Low) + " to " + Percent(r.High)
	}
}

func (v scoreView) selectors() []string {
	selectors := map[string]*measure.Estimate{}
	for _, j := range v.Judges {
		maps.Copy(selectors, j.OnMissesOf)
	}
	return slices.Sorted(maps.Keys(selectors))
}

func (v scoreView) addBlindSpots() {
	selectors := v.selectors()
	if len(selectors) == 0 {
		return
	}
	t := &Table{Header: []string{"judge", "balanced"}, Labels: 1}
	for _, selector := range selectors {
		t.Header = append(t.Header, v.names.of(selector))
	}
	notes := []Block{Note("Balanced is the mean of the other columns, whose runs overlap.")}
	rows := map[bool][][]string{}
	for _, j := range v.Judges {
		row := []string{v.names.of(j.Name), balancedCell(j.Balanced)}
		for _, selector := range selectors {
			cell := Estimate(j.OnMissesOf[selector])
			if j.SelectingRuns > 0 && selector == j.Name {
				cell = "* " + cell
				notes = append(notes[:1], Note("* The judge has no fresh trial on some runs that it selected, and the trials that did so pull this figure down."))
			}
			row = append(row, cell)
		}
		rows[j.Screener] = append(rows[j.Screener], row)
	}
	t.setScreenersApart(rows[true], rows[false])
	v.Add(Heading("Blind spots: accuracy on the runs that each selector got wrong"), t)
	v.Add(notes...)
}

func balancedCell(e *measure.Estimate) string {
	if e == nil {
		return "withheld"
	}
	return Estimate(e)
}

// setScreenersApart fills the table, since a set is harder for the judges that it was picked against.
func (t *Table) setScreenersApart(screeners, others [][]string) {
	if len(screeners) == 0 {
		t.Rows = others
		return
	}
	for i, rows := range [][][]string{screeners, others} {
		for _, row := range rows {
			row[0] = "  " + row[0]
		}
		if len(rows) > 0 {
			t.nest([]string{"screeners", "selected nothing"}[i], &Table{Rows: rows})
		}
	}
	t.fill()
}

func (v scoreView) addRanking() {
	within := &Table{Header: []string{"judge", "ranked by", "ties or beats", "beats", "pairs", "tasks"}, Labels: 2}
	traps := &Table{Header: []string{"judge", "both right", "pairs"}, Labels: 1}
	for _, j := range v.Judges {
		if w := j.WithinTask; w != nil {
			by := "verdict"
			if w.ByScore {
				by = "score"
			}
			within.Rows = append(within.Rows, []string{v.names.of(j.Name), by, Estimate(w.TiesOrBeats), Estimate(w.Beats), Number(w.Pairs), Number(w.Tasks)})
		}
		if p := j.TrapPairs; p != nil {
			traps.Rows = append(traps.Rows, []string{v.names.of(j.Name), Estimate(p.BothRight), Number(p.Pairs)})
		}
	}
	if len(within.Rows) > 0 {
		v.Add(Heading("Within a task: how often a failed run ties or beats a successful one"), within)
	}
	if len(traps.Rows) > 0 {
		v.Add(Heading("Traps: how often the whole run is passed and the trap cut from it is failed"), traps)
	}
}
