package tabular

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/bad"
)

// The rows of a table are scanned here, and not by a JSON decoder, because
// they nearly always repeat their keys byte for byte, which is several times
// quicker to confirm than to parse, and because Python writes NaN, which a
// decoder refuses. Values that are lists or objects are kept as their text.

// keyLayout is a key as the previous row wrote it. Its prefix is all that came between the
// value before and this key's value, such as `, "task_id": `.
type keyLayout struct {
	prefix string
	field  *field
}

// syntaxError is at an offset in the text that was scanned.
type syntaxError struct {
	at      int
	message string
}

func (e *syntaxError) Error() string { return e.message }

// locate turns the error into bad input with a line and a column. The line starts at
// offset.
func (e *syntaxError) locate(file string, number int, line []byte, offset int) error {
	column := utf8.RuneCount(line[:e.at-offset]) + 1
	return &bad.Input{File: file, Line: number, Column: strconv.Itoa(column), Err: e}
}

func expected(text []byte, at int, what string) *syntaxError {
	if at >= len(text) {
		return &syntaxError{len(text), "the JSON object has no end: the file may be cut short"}
	}
	found, _ := utf8.DecodeRune(text[at:])
	return &syntaxError{
		at, fmt.Sprintf("this is not valid JSON: expected %s, found %q", what, found),
	}
}

// addObject makes a row of the object at that offset, and returns its end. The
// text is the start of the batch's data.
func (b *batch) addObject(text []byte, at, line int) (end int, err *syntaxError) {
	row, escapes := b.rows(), bytes.IndexByte(text[at:], '\\') >= 0
	for i := 0; ; i++ {
		if i < len(b.layout) && hasPrefix(text[at:], b.layout[i].prefix) {
			at += len(b.layout[i].prefix)
		} else if end, closed := objectEndsAt(text, at, i); closed {
			if i > 0 {
				b.lines = append(b.lines, int32(line))
			}
			return end, nil
		} else {
			at, err = b.parseKey(text, at, i)
			if err != nil {
				return 0, err
			}
		}
		f := b.layout[i].field
		if len(f.cells) > row {
			return 0, &syntaxError{
				at, fmt.Sprintf("the key %s is in the object twice", quote(f.name)),
			}
		}
		var cell span
		cell, at, err = b.parseValue(text, skipSpace(text, at), escapes)
		if err != nil {
			return 0, err
		}
		f.set(row, cell)
	}
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// objectEndsAt reports whether the object ends here, after that many members.
func objectEndsAt(text []byte, at, members int) (end int, closed bool) {
	if members == 0 {
		if text[at] != '{' {
			return 0, false
		}
		at++
	}
	at = skipSpace(text, at)
	return at + 1, at < len(text) && text[at] == '}'
}

// parseKey parses up to the value of the object's key number i, and keeps its layout for
// the next row.
func (b *batch) parseKey(text []byte, from, i int) (int, *syntaxError) {
	at := skipSpace(text, from)
	if i == 0 && text[at] != '{' {
		return 0, expected(text, at, "an object on each line")
	} else if i > 0 && (at == len(text) || text[at] != ',') {
		return 0, expected(text, at, "a comma or }")
	}
	at = skipSpace(text, at+1)
	if at == len(text) || text[at] != '"' {
		return 0, expected(text, at, "a key in double quotes")
	}
	cell, at, err := b.parseString(text, at, true)
	if err != nil {
		return 0, err
	}
	name := b.data[cell.from:cell.to]
	at = skipSpace(text, at)
	if at == len(text) || text[at] != ':' {
		return 0, expected(text, at, "a colon")
	}
	known := slices.IndexFunc(b.fields, func(f *field) bool { return f.name == string(name) })
	if known < 0 {
		if _, err := b.addField(string(name)); err != nil {
			return 0, &syntaxError{at, err.Error()}
		}
		known = len(b.fields) - 1
	}
	if i == len(b.layout) {
		b.layout = append(b.layout, keyLayout{})
	}
	at = skipSpace(text, at+1)
	b.layout[i] = keyLayout{string(text[from:at]), b.fields[known]}
	return at, nil
}

func (b *batch) parseValue(
	text []byte, at int, escapes bool,
) (cell span, end int, err *syntaxError) {
	if at == len(text) {
		return cell, 0, expected(text, at, "a value")
	}
	switch text[at] {
	case '"':
		return b.parseString(text, at, escapes)
	case '{', '[':
		end, err = skipNested(text, at)
		return span{uint32(at), uint32(end)}, end, err
	}
	end = at
	for end < len(text) && inNumber[text[end]] {
		end++
	}
	if end > at && isDigit(text[end-1]) {
		return span{uint32(at), uint32(end)}, end, nil
	}
	for end < len(text) && 'a' <= text[end]|0x20 && text[end]|0x20 <= 'z' {
		end++
	}
	switch string(text[at:end]) {
	case "true", "false", "True", "False", "Infinity", "-Infinity":
		return span{uint32(at), uint32(end)}, end, nil
	case "null", "None", "NaN":
		return emptyCell, end, nil
	}
	if end == len(text) {
		at = end
	}
	return cell, 0, expected(text, at, "a value")
}

// parseString reads the string at that offset. Escapes says whether it may have any.
func (b *batch) parseString(text []byte, at int, escapes bool) (span, int, *syntaxError) {
	length := bytes.IndexByte(text[at+1:], '"')
	end := at + 1 + length
	if length >= 0 && (!escapes || bytes.IndexByte(text[at:end], '\\') < 0) {
		return trimmed(text, at+1, end), end + 1, nil
	}
	end = stringEnd(text, at)
	if end < 0 {
		return span{}, 0, expected(text, len(text), "")
	}
	from := len(b.data)
	var err error
	// Half a surrogate pair, which a cut message often ends in, is replaced and let through.
	b.data, err = jsontext.AppendUnquote(b.data, text[at:end])
	if err != nil && (errors.Is(err, io.ErrUnexpectedEOF) ||
		!bytes.ContainsRune(b.data[from:], utf8.RuneError)) {
		return span{}, 0, &syntaxError{
			at, "this is not valid JSON: " + strings.TrimPrefix(err.Error(), "jsontext: "),
		}
	}
	return trimmed(b.data, from, len(b.data)), end, nil
}

// stringEnd is the offset after the string that starts at that offset, or -1.
func stringEnd(text []byte, at int) int {
	for at++; at < len(text); at++ {
		switch text[at] {
		case '"':
			return at + 1
		case '\\':
			at++
		}
	}
	return -1
}

// skipNested finds the end of a list or an object by its brackets.
func skipNested(text []byte, at int) (int, *syntaxError) {
	closers := make([]byte, 0, 16)
	for ; at < len(text); at++ {
		switch c := text[at]; c {
		case '"':
			at = stringEnd(text, at) - 1
			if at < 0 {
				return 0, expected(text, len(text), "")
			}
		case '{', '[':
			closers = append(closers, c+('}'-'{'))
			if len(closers) > maxNesting {
				return 0, &syntaxError{
					at, fmt.Sprintf("the JSON is nested deeper than the limit of %d", maxNesting),
				}
			}
		case '}', ']':
			last := len(closers) - 1
			if c != closers[last] {
				return 0, expected(text, at, string(closers[last:]))
			}
			closers = closers[:last]
			if last == 0 {
				return at + 1, nil
			}
		}
	}
	return 0, expected(text, len(text), "")
}

func skipSpace(text []byte, at int) int {
	for at < len(text) && isSpace(text[at]) {
		at++
	}
	return at
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n') }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

var inNumber = func() (in [256]bool) {
	for _, c := range "0123456789+-.eE" {
		in[c] = true
	}
	return in
}()
