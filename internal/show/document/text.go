package document

import (
	"io"
	"os"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"golang.org/x/term"

	"github.com/overrule/overrule/internal/base/escape"
)

var (
	strong = lipgloss.NewStyle().Bold(true)
	faint  = lipgloss.NewStyle().Faint(true)
)

// writeText leaves out the warnings and the next steps, which a command prints after it.
func writeText(w io.Writer, d *Document) error {
	var out strings.Builder
	answer, wrap := d.Blocks, func(text string) string { return text }
	// Off a terminal a sentence stays on one line, for grep.
	if width := terminalWidth(w); width > 0 {
		wrap = func(text string) string { return lipgloss.Wrap(text, min(width, widestProse), "") }
		// The warnings follow on the same screen, and say more.
		answer = slices.DeleteFunc(slices.Clone(answer), isCaution)
	}
	answer = answer.basic()
	blocks := slices.Concat(answer, d.Details.basic())
	for i, block := range blocks {
		if i > 0 && (i == len(answer) || !adjoin(blocks[i-1], block)) {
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
		case Diff:
			out.WriteString(escape.Lines(string(block)))
		case *Table:
			writeTextTable(&out, block)
		}
	}
	// Fprint drops the styles when w is not a terminal.
	_, err := lipgloss.Fprint(w, out.String())
	return err
}

// widestProse is the longest line of prose on a terminal, in columns.
const widestProse = 110

// terminalWidth is 0 if w is not a terminal.
func terminalWidth(w io.Writer) int {
	if file, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			return width
		}
	}
	return 0
}

// adjoin reports whether two blocks go without a blank line between them.
func adjoin(above, below Block) bool {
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

func writeTextTable(out *strings.Builder, t *Table) {
	rows := append([][]Cell{t.Header}, t.Rows...)
	widths := make([]int, len(t.Header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], lipgloss.Width(Plain(cell.Text)))
		}
	}
	for n, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			text := Plain(cell.Text)
			padding := strings.Repeat(" ", widths[i]-lipgloss.Width(text))
			if i < t.Labels {
				cells[i] = text + padding
			} else {
				cells[i] = padding + text
			}
		}
		line := strings.TrimRight(strings.Join(cells, "  "), " ")
		if n == 0 {
			line = faint.Render(line)
		}
		out.WriteString(line + "\n")
	}
}
