package report

import (
	"io"
	"regexp"
	"strings"
)

// markup is what Markdown, or a code host on top of it, would act on.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|~#&!$@]|^[-+=]")

func escapeMarkdown(text string) string { return markup.ReplaceAllString(Plain(text), `\$0`) }

func (d *Document) writeMarkdown(w io.Writer) error {
	var parts []string
	for _, block := range d.Blocks {
		switch block := block.(type) {
		case Heading:
			parts = append(parts, "### "+escapeMarkdown(string(block)))
		case Paragraph:
			parts = append(parts, escapeMarkdown(string(block)))
		case Note:
			parts = append(parts, "<sub>"+escapeMarkdown(string(block))+"</sub>")
		case *Table:
			parts = append(parts, block.markdown())
		}
	}
	for _, warning := range d.Warnings {
		parts = append(parts, "> **Warning:** "+escapeMarkdown(warning.Message))
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n\n")+"\n")
	return err
}

func (t *Table) markdown() string {
	line := func(cells []string) string {
		escaped := make([]string, len(cells))
		for i, cell := range cells {
			escaped[i] = escapeMarkdown(cell)
		}
		return "| " + strings.Join(escaped, " | ") + " |"
	}
	labels := min(t.Labels, len(t.Header))
	lines := []string{line(t.Header), "|" + strings.Repeat(" --- |", labels) + strings.Repeat(" ---: |", len(t.Header)-labels)}
	for _, row := range t.Rows {
		lines = append(lines, line(row))
	}
	return strings.Join(lines, "\n")
}
