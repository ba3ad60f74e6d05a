package tabular

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"

	"github.com/overrule/overrule/internal/base/input"
)

// recordReader is a csv.Reader with a limit on a record's size, which also takes a
// quote in the middle of an unquoted cell. LazyQuotes alone would do that, but
// would let an unclosed quote swallow the rows below.
type recordReader struct {
	*csv.Reader
	source io.Reader
	// unparsed has been read from the source, and is not yet part of a record.
	unparsed bytes.Buffer
	line     int
}

func newRecordReader(source io.Reader, separator rune) *recordReader {
	r := &recordReader{source: source}
	r.Reader = newCSVReader(readerFunc(r.readSource), separator)
	return r
}

func newCSVReader(source io.Reader, separator rune) *csv.Reader {
	r := csv.NewReader(source)
	r.Comma = separator
	r.FieldsPerRecord = -1
	r.ReuseRecord = true
	r.TrimLeadingSpace = separator != '\t'
	return r
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (r *recordReader) readSource(p []byte) (int, error) {
	if r.unparsed.Len() > input.MaxLine {
		return 0, input.ErrLongLine
	}
	n, err := r.source.Read(p)
	r.unparsed.Write(p[:n])
	return n, err
}

// next returns a record, valid until the next call, and the line that it starts on.
func (r *recordReader) next() (record []string, line int, err error) {
	start := r.InputOffset()
	record, err = r.Read()
	raw := r.unparsed.Next(int(r.InputOffset() - start))
	if syntax, is := errors.AsType[*csv.ParseError](err); is {
		r.line = syntax.StartLine
	} else if err != nil {
		return nil, r.line + 1, err
	} else {
		r.line, _ = r.FieldPos(0)
	}
	if errors.Is(err, csv.ErrBareQuote) {
		lazy := newCSVReader(bytes.NewReader(raw), r.Comma)
		lazy.LazyQuotes = true
		record, err = lazy.Read()
	}
	if r.line > maxLines {
		return nil, 0, errTooManyLines
	}
	return record, r.line, err
}
