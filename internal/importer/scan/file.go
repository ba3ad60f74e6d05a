package scan

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/input"
)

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
	// Decoding at once is faster. The stream is for a large file, for NaN, and
	// to find the line of a fault.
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

// isJSONL reports whether a file starts with an object that the next line does not
// continue.
func isJSONL(head []byte) bool {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(head), []byte{'\n'})
	first, rest = bytes.TrimSpace(first), bytes.TrimSpace(rest)
	return !bytes.HasPrefix(first, []byte("[")) && !bytes.HasSuffix(first, []byte("[")) &&
		!bytes.HasPrefix(rest, []byte(`"`))
}
