package generated

import (
	"regexp"
	"strings"
	"unicode"
)

// Table writes a Markdown table, whose first row is its header.
func Table(rows ...[]string) string {
	var table strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			table.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		table.WriteString("|\n")
		if i == 0 {
			table.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return table.String()
}

const (
	flagWithValue = `--[a-z][a-z-]*( \w+=[\w+]+| [A-Z][A-Z@=+_]+\b| [NR]\b)?`
	subcommand    = `(audit (run|queue|rule|import|mechanisms)|export (runs|verdicts)|history add)\b`
)

// codeLike matches what is code already, a command, a flag, or a name with an underscore.
var codeLike = regexp.MustCompile(strings.Join([]string{
	"`[^`]*`",
	`"overrule [^"]*"`,
	`\boverrule (` + subcommand + `|[a-z]+)( ` + flagWithValue + `)*`,
	`\B` + flagWithValue,
	`\b[A-Za-z0-9]+(_[A-Za-z0-9]+)+\b`,
}, "|"))

var markup = strings.NewReplacer("<", `\<`, "*", `\*`)

// Prose turns text for a terminal into Markdown, with commands, flags and keys as code.
func Prose(text string) string {
	var prose strings.Builder
	done := 0
	for _, span := range codeLike.FindAllStringIndex(text, -1) {
		prose.WriteString(markup.Replace(text[done:span[0]]))
		code := text[span[0]:span[1]]
		if code[0] != '`' {
			code = Code(strings.Trim(code, `"`))
		}
		prose.WriteString(code)
		done = span[1]
	}
	return prose.String() + markup.Replace(text[done:])
}

// Code sets text as code.
func Code(text string) string { return "`" + text + "`" }

// Anchor is the fragment by which GitHub links to a heading.
func Anchor(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// Link links text to a heading of the same page.
func Link(text, heading string) string { return "[" + text + "](#" + Anchor(heading) + ")" }
