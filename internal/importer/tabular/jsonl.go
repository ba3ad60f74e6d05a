package tabular

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/input"
)

// jsonLines reads one object a line. Its fill only cuts at the end of a line, and leaves
// nearly all the work to parse, which runs concurrently.
type jsonLines struct {
	name string
	text io.Reader
	line int
	// rest is the start of a line that the last batch did not reach the end of.
	rest []byte
}

func (j *jsonLines) fill(b *batch) error {
	b.data, b.firstLine = append(b.data, j.rest...), j.line
	for {
		from := len(b.data)
		if from > input.MaxLine {
			return bad.At(j.name, j.line, "%w", input.ErrLongLine)
		}
		b.data = slices.Grow(b.data, batchBytes)
		n, err := readFull(j.text, b.data[from:from+batchBytes])
		b.data = b.data[:from+n]
		if errors.Is(err, io.EOF) {
			return err
		} else if err != nil {
			return bad.At(j.name, j.line+bytes.Count(b.data, newline), "%w", err)
		}
		if end := bytes.LastIndexByte(b.data[from:], '\n'); end >= 0 {
			j.rest = append(j.rest[:0], b.data[from+end+1:]...)
			b.data = b.data[:from+end+1]
			j.line += bytes.Count(b.data, newline)
			if j.line > maxLines {
				return bad.At(j.name, 0, "%w", errTooManyLines)
			}
			return nil
		}
	}
}

var (
	newline       = []byte("\n")
	byteOrderMark = []byte("\uFEFF")
)

// readFull differs from io.ReadFull in that a short file ends with io.EOF, so
// that it is not mistaken for a gzip file that was cut short.
func readFull(r io.Reader, p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = r.Read(p[n:])
		n += more
	}
	return n, err
}

func (j *jsonLines) parse(b *batch) error {
	text := b.data
	for from, line := 0, b.firstLine; from < len(text); line++ {
		to := len(text)
		if length := bytes.IndexByte(text[from:], '\n'); length >= 0 {
			to = from + length
		}
		if text[from] != '{' && bytes.HasPrefix(text[from:], byteOrderMark) {
			from += len(byteOrderMark) // files that were put together with cat
		}
		// A carriage return alone also ends a line, so there may be several objects.
		for at := skipSpace(text[:to], from); at < to; at = skipSpace(text[:to], at) {
			var err *syntaxError
			at, err = b.addObject(text[:to], at, line)
			if err != nil {
				return err.locate(j.name, line, text[from:to], from)
			}
		}
		from = to + 1
	}
	return nil
}
