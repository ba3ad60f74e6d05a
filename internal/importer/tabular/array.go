package tabular

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/input"
)

// jsonValues reads the objects of a JSON array, or objects that follow each
// other over any number of lines.
type jsonValues struct {
	name    string
	objects *bufio.Scanner
	line    int
	inArray bool
}

// fullReader fills the whole buffer on each read, so that a scanner does not scan a long
// object again after every short read.
type fullReader struct{ io.Reader }

func (r fullReader) Read(p []byte) (int, error) { return readFull(r.Reader, p) }

func newJSONValues(name string, text io.Reader) *jsonValues {
	j := &jsonValues{name: name, objects: bufio.NewScanner(fullReader{text}), line: 1}
	j.objects.Buffer(make([]byte, batchBytes), input.MaxLine)
	j.objects.Split(j.split)
	return j
}

func (j *jsonValues) split(data []byte, atEOF bool) (advance int, object []byte, err error) {
	for at, c := range data {
		switch {
		case c == '{':
			end, err := skipNested(data, at)
			if err == nil {
				return end, data[at:end], nil
			} else if err.at < len(data) || atEOF {
				return 0, nil, err
			}
			return at, nil, nil
		case c == '\n':
			j.line++
			if j.line > maxLines {
				return 0, nil, errTooManyLines
			}
		case c == '[' && !j.inArray, c == ']' && j.inArray:
			j.inArray = c == '['
		case c != ',' && !isSpace(c):
			return 0, nil, errors.New("each row must be a JSON object")
		}
	}
	return len(data), nil, nil
}

func (j *jsonValues) fill(b *batch) error {
	for !b.full() {
		if !j.objects.Scan() {
			err := j.objects.Err()
			if errors.Is(err, bufio.ErrTooLong) {
				err = input.ErrLongLine
			}
			if err == nil && j.inArray {
				err = errors.New("the array has no end: the file may be cut short")
			}
			if err != nil {
				err = bad.At(j.name, j.line, "%w", err)
			}
			return cmp.Or(err, io.EOF)
		}
		object, from := j.objects.Bytes(), len(b.data)
		b.data = append(b.data, object...)
		if _, err := b.addObject(b.data, from, j.line); err != nil {
			return bad.At(j.name, j.line+bytes.Count(object[:err.at-from], newline), "%w", err)
		}
		j.line += bytes.Count(object, newline)
	}
	return nil
}

func (*jsonValues) parse(*batch) error { return nil }
