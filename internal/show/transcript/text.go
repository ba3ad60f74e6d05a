package transcript

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/steps"
)

// Page lays out the texts of one page, and bounds how much folded text that holds.
type Page struct {
	// room is how many more bytes of folded text fit.
	room int
	// whole is where all of the present text can be read. With none, nothing is left out.
	whole string
}

// NewPage has room for so many bytes of folded text.
func NewPage(room int) *Page { return &Page{room: room} }

// Text is a text in chunks, which together are all of it.
type Text struct {
	Chunks []Chunk
	// Language is a language's name or a file's, for code.
	Language string
	// Prose is set in the page's own type, and not as code.
	Prose bool
	// Failure is the gravest that a line tells of, and Failing the first such line.
	Failure steps.Failure
	Failing string
}

// Chunk is a stretch of a text that is shown or folded as one.
type Chunk struct {
	Spans []Span
	// Folded says how much is folded away, and is empty for a chunk that is shown.
	Folded string
	// Elsewhere is where to read a folded chunk for which the page had no room.
	Elsewhere string
}

// Span is a stretch of a chunk.
type Span struct {
	Text    string
	Failure steps.Failure
	// Style is "bold", "code" or "fenced" for such a stretch of prose.
	Style string
}

// shape says how much of a long text is shown, in rows.
type shape struct {
	head, tail int
	// failing is how many failing lines are shown between the two ends. With 0, none is marked.
	failing int
	prose   bool
}

var (
	outputShape   = shape{head: 5, tail: 7, failing: 5}
	codeShape     = shape{head: 14, tail: 4}
	logShape      = shape{head: 2, tail: 14, failing: 4}
	messageShape  = shape{head: 16, tail: 6, prose: true}
	thoughtShape  = shape{head: 4, tail: 2, prose: true}
	taskShape     = shape{head: 11, tail: 2, prose: true}
	claimShape    = shape{head: 6, tail: 2, prose: true}
	claimAsJSON   = shape{head: 6, tail: 2}
	documentShape = shape{head: 60, tail: 30}
)

const (
	// rowBytes is about what fits across the page. A longer line counts as several rows.
	rowBytes = 160
	// leastFolded keeps a fold from hiding less than it takes to open it.
	leastFolded = 5
)

// row is a line, or a piece of a long one.
type row struct {
	from, to int
	failure  steps.Failure
	shown    bool
	// fenced rows of prose are code.
	fenced bool
}

func (p *Page) text(text string, s shape) *Text {
	t := &Text{Prose: s.prose}
	rows := t.split(text, s.failing > 0)
	s.choose(text, rows)
	if s.prose {
		markFenced(text, rows)
	}
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && rows[n].shown == rows[0].shown {
			n++
		}
		t.Chunks = append(t.Chunks, p.chunk(text, rows[:n], s.prose))
		rows = rows[n:]
	}
	return t
}

// split cuts a text into rows, and notes its failing lines if asked to.
func (t *Text) split(text string, marked bool) []row {
	rows := make([]row, 0, strings.Count(text, "\n")+1)
	at := 0
	for line := range strings.Lines(text) {
		failure := steps.NoFailure
		if marked {
			failure = steps.FailureOfLine(line)
		}
		saysMore := failure == t.Failure && isTracebackStart(t.Failing)
		if failure > t.Failure || saysMore {
			t.Failure, t.Failing = failure, strings.TrimSpace(line)
		}
		for line != "" {
			n := rowLength(line)
			rows = append(rows, row{from: at, to: at + n, failure: failure})
			at, line = at+n, line[n:]
		}
	}
	return rows
}

const tracebackStart = "Traceback (most recent call last)"

// isTracebackStart reports a line that says less than the exception that follows it.
func isTracebackStart(line string) bool { return strings.HasPrefix(line, tracebackStart) }

// rowLength ends a row after a space if it can, and never within a character.
func rowLength(line string) int {
	if len(line) <= rowBytes+1 {
		return len(line)
	}
	if space := strings.LastIndexByte(line[:rowBytes], ' '); space > rowBytes/2 {
		return space + 1
	}
	n := rowBytes
	for n > rowBytes-utf8.UTFMax && !utf8.RuneStart(line[n]) {
		n--
	}
	return n
}

// choose marks the rows that are shown: the two ends, and the gravest failing rows. A failure
// that is repeated word for word is shown once.
func (s shape) choose(text string, rows []row) {
	// A text that is not much longer than its ends is shown whole.
	short := len(rows) <= (s.head+s.tail)*7/4
	for i := range rows {
		rows[i].shown = short || i < s.head || i >= len(rows)-s.tail
	}
	var seen []string
	for _, failure := range []steps.Failure{steps.FailingTest, steps.Error} {
		for i := 0; i < len(rows) && len(seen) < s.failing; i++ {
			if rows[i].shown || rows[i].failure != failure {
				continue
			}
			if line := Start(text[rows[i].from:rows[i].to]); !slices.Contains(seen, line) {
				rows[i].shown, seen = true, append(seen, line)
			}
		}
	}
	gap := 0
	for i := range rows {
		if !rows[i].shown {
			gap++
			continue
		}
		for ; gap > 0 && gap < leastFolded; gap-- {
			rows[i-gap].shown = true
		}
		gap = 0
	}
}

func (p *Page) chunk(text string, rows []row, prose bool) (c Chunk) {
	if !rows[0].shown {
		hidden := text[rows[0].from:rows[len(rows)-1].to]
		c.Folded = amount(hidden, len(rows))
		if len(hidden) > p.room && p.whole != "" {
			c.Elsewhere = p.whole
			return c
		}
		p.room -= len(hidden)
	}
	from := rows[0].from
	for i, r := range rows {
		if i+1 < len(rows) && rows[i+1].failure == r.failure && rows[i+1].fenced == r.fenced {
			continue
		}
		switch stretch := text[from:r.to]; {
		case r.fenced:
			c.Spans = append(c.Spans, Span{Text: stretch, Style: fenced})
		case prose:
			c.Spans = append(c.Spans, emphasised(stretch)...)
		default:
			c.Spans = append(c.Spans, Span{Text: stretch, Failure: r.failure})
		}
		from = r.to
	}
	return c
}

// amount counts a fold's lines, or its characters where the lines are long.
func amount(text string, rows int) string {
	if lines := strings.Count(text, "\n"); 2*lines > rows {
		return words.Counted(lines, "more line")
	}
	return fmt.Sprint(words.Number(utf8.RuneCountInString(text)), " more characters")
}

// Start is a text's first words, on one line.
func Start(text string) string {
	const most = 140
	start := strings.Join(strings.Fields(text[:min(len(text), 4*most)]), " ")
	if len(start) <= most {
		return start
	}
	return strings.ToValidUTF8(start[:most], "") + "…"
}
