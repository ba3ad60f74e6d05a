package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
)

// Table is a report.Table whose cells may be links or small charts.
type Table struct {
	Header []Cell
	Rows   [][]Cell
	// Labels is how many leading columns are words. The others are figures.
	Labels int
}

// Cell is a text, with what a page adds to it.
type Cell struct {
	Text string
	// Title is the whole of a text that was shortened.
	Title string
	Link  string
	// Heat shades the cell, from 0 to 1.
	Heat *float64
	// Bar takes the place of the text. A column of bars is left out where there are no charts.
	Bar []Segment
}

func texts(values ...string) []Cell {
	cells := make([]Cell, len(values))
	for i, value := range values {
		cells[i].Text = value
	}
	return cells
}

func tableOf(plain *report.Table) *Table {
	t := &Table{Header: texts(plain.Header...), Labels: plain.Labels}
	for _, row := range plain.Rows {
		t.Rows = append(t.Rows, texts(row...))
	}
	return t
}

func (t *Table) add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// link is the address of some runs in the viewer, and empty in a report.
func (l *layout) link(runs Runs) string {
	if !l.linked {
		return ""
	}
	runs.Set = cmp.Or(runs.Set, l.Score.Set)
	return runs.URL()
}

// count is a number that leads to the runs behind it, if there are any.
func (l *layout) count(n int, filter measure.Filter) Cell {
	return l.countOf(n, Runs{Filter: filter})
}

func (l *layout) countOf(n int, runs Runs) Cell {
	if n == 0 {
		return Cell{Text: "0"}
	}
	return Cell{Text: report.Number(n), Link: l.link(runs)}
}

func estimate(e *measure.Estimate) Cell { return Cell{Text: report.Estimate(e)} }

// orNone shows a column's value, which may be empty.
func orNone(value string) string { return cmp.Or(value, "(none)") }

// Names numbers the judges in the order of their scores.
type Names map[string]int

// NamesOf numbers the judges of some scores.
func NamesOf(s *measure.Scores) Names {
	names := Names{}
	for i, j := range s.Judges {
		names[j.Name] = i + 1
	}
	return names
}

// longestName is how many characters of a name fit in a table.
const longestName = 40

// Short is a name that fits in a table. Long names tend to differ at their
// ends, so it keeps both, after the judge's number.
func (n Names) Short(name string) string {
	letters := []rune(name)
	if len(letters) <= longestName {
		return name
	}
	return n.numbered(name, string(letters[:12])+"…"+string(letters[len(letters)-12:]))
}

// Full is the whole name, after its number where Short gives one.
func (n Names) Full(name string) string {
	if n.Short(name) == name {
		return name
	}
	return n.numbered(name, name)
}

func (n Names) numbered(name, shown string) string {
	if n[name] == 0 {
		return shown
	}
	return fmt.Sprintf("[%d] %s", n[name], shown)
}

// shortener puts short names into a sentence. The longest go first, since one name may start another.
func (n Names) shortener() *strings.Replacer {
	var pairs []string
	for _, name := range slices.SortedFunc(maps.Keys(n), func(a, b string) int { return len(b) - len(a) }) {
		if short := n.Short(name); short != name {
			pairs = append(pairs, name, short)
		}
	}
	return strings.NewReplacer(pairs...)
}

// keyed is the key to a judge's point in a plot: its number, and its name without it.
func (n Names) keyed(name string) []Cell {
	cell := n.Cell(name)
	if cell.Title != "" {
		_, cell.Text, _ = strings.Cut(cell.Text, " ")
	}
	return []Cell{{Text: fmt.Sprint(n[name])}, cell}
}

// Cell is a short name, with the whole of it at hand.
func (n Names) Cell(name string) Cell {
	if short := n.Short(name); short != name {
		return Cell{Text: short, Title: name}
	}
	return Cell{Text: name}
}
