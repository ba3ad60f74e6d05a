package report

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"
	"golang.org/x/term"
)

var (
	strong = lipgloss.NewStyle().Bold(true)
	faint  = lipgloss.NewStyle().Faint(true)
)

// Plain makes text safe for one line of a terminal: line breaks become spaces,
// and characters that could steer the terminal are spelled out.
func Plain(text string) string {
	var plain strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t':
			plain.WriteByte(' ')
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			plain.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			plain.WriteRune(r)
		}
	}
	return plain.String()
}

func (d *Document) writeText(w io.Writer) error {
	var out strings.Builder
	wrap := wrapperFor(w)
	for i, block := range d.Blocks {
		if i > 0 && !setClose(d.Blocks[i-1], block) {
			out.WriteByte('\n')
		}
		switch block := block.(type) {
		case Heading:
			out.WriteString(strong.Render(Plain(string(block))) + "\n")
		case Paragraph:
			out.WriteString(wrap(Plain(string(block))) + "\n")
		case Note:
			for line := range strings.SplitSeq(wrap(Plain(string(block))), "\n") {
				out.WriteString(faint.Render(line) + "\n")
			}
		case *Table:
			block.writeText(&out)
		}
	}
	// Fprint drops the styles when w is not a terminal.
	_, err := lipgloss.Fprint(w, out.String())
	return err
}

// widestProse is the longest line of prose on a terminal, in columns.
const widestProse = 110

// wrapperFor breaks prose between words on a terminal. Elsewhere a sentence stays on one line, for grep.
func wrapperFor(w io.Writer) func(string) string {
	if file, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return func(text string) string { return lipgloss.Wrap(text, min(width, widestProse), "") }
		}
	}
	return func(text string) string { return text }
}

// setClose reports whether two blocks go without a blank line between them.
func setClose(above, below Block) bool {
	switch above.(type) {
	case Heading:
		return true
	case Paragraph:
		_, same := below.(Paragraph)
		return same
	default:
		_, note := below.(Note)
		return note
	}
}

func (t *Table) writeText(out *strings.Builder) {
	rows := append([][]string{t.Header}, t.Rows...)
	widths := make([]int, len(t.Header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], lipgloss.Width(Plain(cell)))
		}
	}
	for n, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cell = Plain(cell)
			padding := strings.Repeat(" ", widths[i]-lipgloss.Width(cell))
			if i < t.Labels {
				cells[i] = cell + padding
			} else {
				cells[i] = padding + cell
			}
		}
		line := strings.TrimRight(strings.Join(cells, "  "), " ")
		if n == 0 {
			line = faint.Render(line)
		}
		out.WriteString(line + "\n")
	}
}
