package scan

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/input"
)

var errTooLarge = fmt.Errorf("one run's JSON is larger than the limit of %d MiB", MaxRunBytes>>20)

// countingReader counts lines, and stops a value that outgrows MaxRun.
type countingReader struct {
	source      io.Reader
	lines, used int
}

func (m *countingReader) Read(p []byte) (int, error) {
	if m.used > MaxRunBytes {
		return 0, errTooLarge
	}
	n, err := m.source.Read(p)
	m.used += n
	m.lines += bytes.Count(p[:n], []byte{'\n'})
	return n, err
}

// Stream reads a JSON file piece by piece. Its own errors are bad input with a file and a line.
type Stream struct {
	name    string
	counter *countingReader
	decoder *jsontext.Decoder
}

// NewStream reads r. Name is for messages.
func NewStream(name string, r io.Reader) *Stream {
	m := &countingReader{source: newNaNFilter(r)}
	return &Stream{name: name, counter: m, decoder: jsontext.NewDecoder(m, tolerant)}
}

// Kind is the kind of the next value, or 0 at the end or at an error.
func (s *Stream) Kind() jsontext.Kind { return s.decoder.PeekKind() }

// Decode reads the next value. Keys that into lacks are passed over without being held in memory.
func (s *Stream) Decode(into any) error { return s.locate(json.UnmarshalDecode(s.decoder, into)) }

// Skip passes over the next value.
func (s *Stream) Skip() error { return s.locate(s.decoder.SkipValue()) }

// Members reads an object. Visit must read or skip the value of each key.
func (s *Stream) Members(visit func(key string) error) error {
	return s.readContainer('{', '}', func() error {
		key, err := s.decoder.ReadToken()
		if err != nil {
			return s.locate(err)
		}
		return visit(key.String())
	})
}

// Elements reads a list, which may be of any length. The bytes are valid only during the call.
func (s *Stream) Elements(visit func(line int, value []byte) error) error {
	return s.readContainer('[', ']', func() error { return s.visitNext(visit) })
}

func (s *Stream) visitNext(visit func(line int, value []byte) error) error {
	s.counter.used = 0
	value, err := s.decoder.ReadValue()
	if err != nil {
		return s.locate(err)
	}
	return visit(s.lineAt(0)-bytes.Count(value, []byte{'\n'}), value)
}

// readContainer takes null for an empty object or list.
func (s *Stream) readContainer(open, closing jsontext.Kind, each func() error) error {
	token, err := s.decoder.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return s.locate(err)
	}
	if token.Kind() != open {
		return s.locate(fmt.Errorf("%s stands where %s belongs", kindName(token.Kind()), kindName(open)))
	}
	for s.Kind() != closing {
		if err := each(); err != nil {
			return err
		}
	}
	_, err = s.decoder.ReadToken()
	return s.locate(err)
}

// End checks that nothing follows, since a second document would be lost unseen.
func (s *Stream) End() error {
	if _, err := s.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return s.locate(errors.New("more text follows the end of the JSON"))
	}
	return nil
}

// lineAt is the line that lies so many bytes past what has been decoded.
func (s *Stream) lineAt(ahead int64) int {
	unread := s.decoder.UnreadBuffer()
	return 1 + s.counter.lines - bytes.Count(unread[min(max(ahead, 0), int64(len(unread))):], []byte{'\n'})
}

func (s *Stream) locate(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, io.EOF) {
		return bad.At(s.name, 0, "the file is empty")
	}
	var ahead int64
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		ahead = syntax.ByteOffset - s.decoder.InputOffset()
	}
	return bad.At(s.name, s.lineAt(ahead), "%w", explain(err))
}

// smallFiles has buffers that hold most documents whole.
var smallFiles = sync.Pool{New: func() any { return new([1 << 20]byte) }}

// DecodeFile decodes a file that is one JSON value.
func DecodeFile(name string, r io.Reader, into any) error {
	buffer := smallFiles.Get().(*[1 << 20]byte)
	defer smallFiles.Put(buffer)
	head := bytes.NewBuffer(buffer[:0])
	_, err := io.CopyN(head, r, int64(len(buffer)-bytes.MinRead))
	if err != nil && !errors.Is(err, io.EOF) {
		return bad.At(name, 0, "%w", err)
	}
	// Decoding at once is faster. The stream is for a large file, for NaN, and to find the line of a fault.
	if err != nil && json.Unmarshal(head.Bytes(), into, tolerant) == nil {
		return nil
	}
	stream := NewStream(name, io.MultiReader(head, r))
	if err := stream.Decode(into); err != nil {
		return err
	}
	return stream.End()
}

// EachValue visits the values of JSONL, of a JSON list, or of indented objects one
// after another. In JSONL a value is a line and may be invalid, so that a
// reader can name it and go on. The bytes are valid only during the call.
func EachValue(name string, r io.Reader, visit func(line int, value []byte) error) error {
	buffered := bufio.NewReaderSize(r, chunkBytes)
	head, err := buffered.Peek(chunkBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return bad.At(name, 0, "%w", err)
	}
	if isJSONL(head) {
		return input.Lines(name, buffered, visit)
	}
	stream := NewStream(name, buffered)
	for stream.Kind() == '[' || stream.Kind() == '{' {
		if stream.Kind() == '[' {
			err = stream.Elements(visit)
		} else {
			err = stream.visitNext(visit)
		}
		if err != nil {
			return err
		}
	}
	return stream.End()
}

// isJSONL tells JSONL by its start: an object that the next line does not continue.
func isJSONL(head []byte) bool {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(head), []byte{'\n'})
	first, rest = bytes.TrimSpace(first), bytes.TrimSpace(rest)
	return !bytes.HasPrefix(first, []byte("[")) && !bytes.HasSuffix(first, []byte("[")) && !bytes.HasPrefix(rest, []byte(`"`))
}
