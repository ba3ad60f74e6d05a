package steps

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/base/lazy"
)

// styleCodes colour a terminal's text, clear its line or switch its modes. Other control
// characters stay, for the page to spell out.
var styleCodes = lazy.Regexp(`\x1b\[(?:[0-9;]*[mK]|\?[0-9]+[hl])`)

// Clean takes a terminal's colours out of a text, and the blank lines from around it.
func Clean(text string) string {
	if strings.Contains(text, "\x1b[") {
		text = styleCodes().ReplaceAllString(text, "")
	}
	// A progress bar redraws its line after a bare carriage return.
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	return strings.TrimRight(strings.TrimLeft(text, "\n"), " \t\n")
}

// UnwrapOutput takes a command's exit code, and the tags around its output, off what
// mini-swe-agent and its like record. It also finds the exit code in a JSON result.
func UnwrapOutput(text string) (output, exitCode string) {
	if object, ok := ParseObject(text); ok {
		for _, name := range []string{"returncode", "exit_code", "exitCode", "metadata.exit_code"} {
			if code := object.Get(name); code.Type == gjson.Number {
				return text, code.Raw
			}
		}
	}
	found := returnCode().FindStringSubmatch(text[:min(len(text), 40)])
	if found == nil {
		return text, ""
	}
	output = strings.TrimSpace(text[len(found[0]):])
	if inner, opened := strings.CutPrefix(output, "<output>"); opened {
		if inner, closed := strings.CutSuffix(inner, "</output>"); closed {
			output = inner
		}
	}
	return output, found[1]
}

var returnCode = lazy.Regexp(`^<returncode>(-?\d+)</returncode>`)

// ParseJSON accepts an object or an array, with nothing around it.
func ParseJSON(text string) (gjson.Result, bool) {
	if text == "" || text[0] != '{' && text[0] != '[' {
		return gjson.Result{}, false
	}
	valid := jsontext.Value(text).IsValid(
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return gjson.Parse(text), valid
}

// ParseObject is ParseJSON for an object alone.
func ParseObject(text string) (gjson.Result, bool) {
	value, ok := ParseJSON(text)
	return value, ok && value.IsObject()
}

// FirstString is the first of an object's fields with one of the names that is a string.
func FirstString(object gjson.Result, names []string) (text string, found bool) {
	for key, value := range object.ForEach {
		if value.Type == gjson.String && slices.Contains(names, key.Str) {
			return value.Str, true
		}
	}
	return "", false
}
