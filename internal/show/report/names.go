package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// These are the most characters of a judge's name that fit in a table.
const (
	longestOnTerminal = 32
	longestOnPage     = 40
)

// terminalNames replaces names that would push a table off a terminal with numbered stubs.
type terminalNames struct {
	stubs map[string]string
	// legend has a note with the whole name for each stub.
	legend document.Blocks
}

// add gives a name a stub if it needs one.
func (n *terminalNames) add(name string) {
	const kept = 20
	letters := []rune(name)
	if len(letters) <= longestOnTerminal {
		return
	}
	if n.stubs == nil {
		n.stubs = map[string]string{}
	}
	number := len(n.stubs) + 1
	n.stubs[name] = fmt.Sprintf("[%d] %s…", number, string(letters[:kept]))
	n.legend.Notef("[%d] is %s", number, name)
}

func (n *terminalNames) short(name string) string { return cmp.Or(n.stubs[name], name) }

// PageNames shortens judges' names for score, the overview and the viewer. It maps each name to
// the judge's number, which counts from 1 in the order of the scores and labels it in plots.
type PageNames map[string]int

// PageNamesOf numbers the judges of some scores.
func PageNamesOf(s *measure.Scores) PageNames {
	names := PageNames{}
	for i, j := range s.Judges {
		names[j.Name] = i + 1
	}
	return names
}

// Short is a name that fits in a table. A shortened one follows the judge's number.
func (n PageNames) Short(name string) string {
	if !isLong(name) {
		return name
	}
	return n.numbered(name, abbreviate(name))
}

// Full is the whole name, after its number where Short gives one.
func (n PageNames) Full(name string) string {
	if !isLong(name) {
		return name
	}
	return n.numbered(name, name)
}

func isLong(name string) bool { return utf8.RuneCountInString(name) > longestOnPage }

// abbreviate keeps both ends of a long name, since that is where such names tend to differ.
func abbreviate(name string) string {
	const kept = 12
	letters := []rune(name)
	return string(letters[:kept]) + "…" + string(letters[len(letters)-kept:])
}

func (n PageNames) numbered(name, shown string) string {
	if n[name] == 0 {
		return shown
	}
	return fmt.Sprintf("[%d] %s", n[name], shown)
}

// legend has a note with the whole name of each judge whose name is shortened.
func (n PageNames) legend(s *measure.Scores) (notes document.Blocks) {
	for _, j := range s.Judges {
		if isLong(j.Name) {
			notes.Add(document.Note(n.Full(j.Name)))
		}
	}
	return notes
}

// number stands for a judge in a plot.
func (n PageNames) number(name string) string { return strconv.Itoa(n[name]) }

// replacer puts short names into a sentence.
func (n PageNames) replacer() *strings.Replacer {
	// The longest go first, since one name may start another.
	longestFirst := func(a, b string) int { return len(b) - len(a) }
	var pairs []string
	for _, name := range slices.SortedFunc(maps.Keys(n), longestFirst) {
		if isLong(name) {
			pairs = append(pairs, name, n.Short(name))
		}
	}
	return strings.NewReplacer(pairs...)
}

// cell is a short name, with the whole name as its tooltip.
func (n PageNames) cell(name string) document.Cell {
	if !isLong(name) {
		return document.Cell{Text: name}
	}
	return document.Cell{Text: n.Short(name), Title: name}
}

// plotKey is two cells that say whose point is which: the judge's number and its name.
func (n PageNames) plotKey(name string) []document.Cell {
	cells := document.Cells(n.number(name), name)
	if isLong(name) {
		cells[1] = document.Cell{Text: abbreviate(name), Title: name}
	}
	return cells
}
