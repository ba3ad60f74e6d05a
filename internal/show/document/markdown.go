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

func escapeMarkup(plain string) string { return markup.ReplaceAllString(plain, `\$0`) }

func escapeMarkdown(text string) string { return escapeMarkup(Plain(text)) }

func writeMarkdown(w io.Writer, d *Document) error {
	escapeText := escapeMarkdown
	if d.IsComment {
		escapeText = escapeForComment
	}
	var parts []string
	for _, block := range d.basic() {
		switch block := block.(type) {
		case Heading:
			parts = append(parts, "### "+escapeText(string(block)))
		case Paragraph:
			parts = append(parts, escapeText(string(block)))
		case Note:
			parts = append(parts, "<sub>"+escapeText(string(block))+"</sub>")
		case Diff:
			parts = append(parts, markdownDiff(escape.Lines(string(block))))
		case *Table:
			parts = append(parts, markdownTable(block, escapeText))
		}
	}
	if !slices.ContainsFunc(d.Blocks, isAnswer) {
		for _, warning := range d.Warnings {
			parts = append(parts, "> **Warning:** "+escapeText(warning.Message))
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

func markdownTable(t *Table, escapeText func(string) string) string {
	line := func(cells []Cell) string {
		escaped := make([]string, len(cells))
		for i, cell := range cells {
			escaped[i] = escapeText(cell.Text)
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
