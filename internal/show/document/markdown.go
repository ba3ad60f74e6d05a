package document

import (
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/escape"
)

// markup is what Markdown, or a code host on top of it, would act on.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|~#&!$@]|^[-+=]")

func escapeMarkdown(text string) string {
	return breakReferences(markup.ReplaceAllString(Plain(text), `\$0`))
}

func writeMarkdown(w io.Writer, d *Document) error {
	var parts []string
	for _, block := range d.basic() {
		switch block := block.(type) {
		case Heading:
			parts = append(parts, "### "+escapeMarkdown(string(block)))
		case Paragraph:
			parts = append(parts, escapeMarkdown(string(block)))
		case Note:
			parts = append(parts, "<sub>"+escapeMarkdown(string(block))+"</sub>")
		case Diff:
			parts = append(parts, markdownDiff(escape.Lines(string(block))))
		case *Table:
			parts = append(parts, markdownTable(block))
		}
	}
	if !slices.ContainsFunc(d.Blocks, isAnswer) {
		for _, warning := range d.Warnings {
			parts = append(parts, "> **Warning:** "+escapeMarkdown(warning.Message))
		}
	}
	if d.IsComment {
		parts = fitComment(parts)
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n\n")+"\n")
	return err
}

// markdownDiff uses a fence that the text cannot close.
func markdownDiff(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "diff\n" + text + fence
}

func isAnswer(block Block) bool {
	_, ok := block.(*Answer)
	return ok
}

func markdownTable(t *Table) string {
	line := func(cells []Cell) string {
		escaped := make([]string, len(cells))
		for i, cell := range cells {
			escaped[i] = escapeMarkdown(cell.Text)
		}
		return "| " + strings.Join(escaped, " | ") + " |"
	}
	labels := min(t.Labels, len(t.Header))
	figures := len(t.Header) - labels
	alignment := strings.Repeat(" --- |", labels) + strings.Repeat(" ---: |", figures)
	lines := []string{line(t.Header), "|" + alignment}
	for _, row := range t.Rows {
		lines = append(lines, line(row))
	}
	return strings.Join(lines, "\n")
}
