package scan

import (
	"bufio"
	"errors"
	"io"
)

// maxStringBytes is well above the length of any key.
const maxStringBytes = 1 << 10

// longStringFilter replaces the long strings of JSON with empty ones, so that reading its
// keys takes little memory.
type longStringFilter struct {
	source        *bufio.Reader
	ready, buffer []byte
	err           error
	// read counts the source's bytes.
	read int
}

func newLongStringFilter(r io.Reader) *longStringFilter {
	return &longStringFilter{source: bufio.NewReader(r)}
}

func (s *longStringFilter) Read(p []byte) (int, error) {
	if len(s.ready) == 0 {
		s.buffer = s.buffer[:0]
		for len(s.buffer) < maxStringBytes && s.err == nil {
			piece, opens := s.toQuote()
			s.buffer = append(s.buffer, piece...)
			if opens {
				s.addString()
			}
		}
		s.ready = s.buffer
	}
	if len(s.ready) == 0 {
		return 0, s.err
	}
	n := copy(p, s.ready)
	s.ready = s.ready[n:]
	return n, nil
}

// toQuote reads up to and including the next quote, or as far as it can at once.
func (s *longStringFilter) toQuote() (piece []byte, found bool) {
	piece, err := s.source.ReadSlice('"')
	s.read += len(piece)
	if !errors.Is(err, bufio.ErrBufferFull) {
		s.err = err
	}
	return piece, err == nil
}

// addString reads the rest of a string that has been opened.
func (s *longStringFilter) addString() {
	start, size, escaped := len(s.buffer), 0, false
	for s.err == nil {
		piece, found := s.toQuote()
		size += len(piece)
		if size <= maxStringBytes {
			s.buffer = append(s.buffer, piece...)
		}
		if found {
			piece = piece[:len(piece)-1]
		}
		if escaped && len(piece) > 0 {
			piece, escaped = piece[1:], false
		}
		escaped = escaped || endsInEscape(piece)
		if found && !escaped {
			break
		}
		escaped = escaped && !found
	}
	if size > maxStringBytes {
		s.buffer = append(s.buffer[:start], '"')
	}
}
