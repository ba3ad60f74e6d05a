package config

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// SetPrompt gives a judge in the file in dir another prompt. Unlike [Declare], it changes one value
// and leaves every other byte of the entry.
func SetPrompt(dir, name, path string) error {
	before, err := Load(dir)
	if err != nil {
		return err
	}
	want := before.Judges[name]
	want.Prompt = path
	edited := before.withPrompt(name, strconv.Quote(path))
	after, err := parse(dir, edited)
	if err != nil || !sameBut(name, before, after) || !reflect.DeepEqual(after.Judges[name], want) {
		return before.Errorf([]string{"judges", name}, "the prompt of %s cannot be changed here "+
			`without changing more, as with a YAML anchor or in UTF-16: write "prompt: %s" yourself, `+
			`and run "overrule judge %[1]s"`, name, path)
	}
	return after.save()
}

// withPrompt is the file's text with the value in place, or nil if it is not clear where that is.
func (c *Config) withPrompt(name, value string) []byte {
	_, section := member(c.top(), "judges")
	key, entry := member(section, name)
	lines := slices.Collect(strings.Lines(string(c.text)))
	if entry == nil || len(entry.Content) == 0 {
		return nil
	}
	replace := func(at *yaml.Node, old, text string) []byte {
		if at.Line > len(lines) {
			return nil
		}
		line := []rune(lines[at.Line-1])
		column := at.Column - 1
		if at.Line == 1 && line[0] == '\ufeff' {
			column++ // the parser does not count a byte order mark
		}
		column = min(column, len(line))
		rest, found := strings.CutPrefix(string(line[column:]), old)
		if !found {
			return nil
		}
		lines[at.Line-1] = string(line[:column]) + text + rest
		return []byte(strings.Join(lines, ""))
	}
	first := entry.Content[0]
	if _, old := member(entry, "prompt"); old != nil {
		if asWritten(old) == "" {
			value = " " + value // an empty value stands right at the colon
		}
		return replace(old, asWritten(old), value)
	}
	if entry.Style&yaml.FlowStyle != 0 {
		return replace(first, "", "prompt: "+value+", ")
	}
	if key.Line > len(lines) {
		return nil
	}
	newline := "\n"
	if strings.HasSuffix(lines[key.Line-1], "\r\n") {
		newline = "\r\n"
	}
	lines[key.Line-1] += strings.Repeat(" ", first.Column-1) + "prompt: " + value + newline
	return []byte(strings.Join(lines, ""))
}

// asWritten is how a value of one line most likely stands in the file.
func asWritten(value *yaml.Node) string {
	switch {
	case value.Kind == yaml.AliasNode:
		return "*" + value.Value
	case value.Style&yaml.DoubleQuotedStyle != 0:
		return strconv.Quote(value.Value)
	case value.Style&yaml.SingleQuotedStyle != 0:
		return "'" + strings.ReplaceAll(value.Value, "'", "''") + "'"
	}
	return value.Value
}
