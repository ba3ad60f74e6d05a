package scan

import (
	"bufio"
	"bytes"
	"io"
)

const chunkBytes = 64 << 10

// nanFilter turns the NaN and Infinity that Python writes outside strings into null.
type nanFilter struct {
	source            *bufio.Reader
	ready, buffer     []byte
	inString, escaped bool
}

func newNaNFilter(r io.Reader) *nanFilter {
	return &nanFilter{source: bufio.NewReaderSize(r, chunkBytes)}
}

func (f *nanFilter) Read(p []byte) (int, error) {
	if len(f.ready) == 0 {
		if err := f.fill(); err != nil {
			return 0, err
		}
	}
	n := copy(p, f.ready)
	f.ready = f.ready[n:]
	return n, nil
}

var nonFinite = [][]byte{[]byte("NaN"), []byte("Infinity"), []byte("-Infinity")}

func (f *nanFilter) fill() error {
	data, err := f.source.Peek(chunkBytes)
	if len(data) == 0 {
		return err
	}
	// A word that starts before the end must lie wholly in data.
	end := len(data)
	if err == nil {
		end -= len("-Infinity")
	}
	f.buffer = f.buffer[:0]
	copied, at := 0, 0
	for at < end {
		if f.inString {
			at += f.skipString(data[at:end])
			continue
		}
		switch data[at] {
		case '"':
			f.inString = true
		case 'N', 'I', '-':
			for _, word := range nonFinite {
				if bytes.HasPrefix(data[at:], word) {
					f.buffer = append(append(f.buffer, data[copied:at]...), "null"...)
					copied = at + len(word)
					at = copied - 1
					break
				}
			}
		}
		at++
	}
	f.buffer = append(f.buffer, data[copied:at]...)
	f.ready = f.buffer
	_, err = f.source.Discard(at)
	return err
}

// skipString returns how many bytes of a string to skip: up to and including the next
// quote, or else all of data.
func (f *nanFilter) skipString(data []byte) int {
	if f.escaped {
		f.escaped = false
		return 1
	}
	quote := bytes.IndexByte(data, '"')
	if quote < 0 {
		f.escaped = endsInEscape(data)
		return len(data)
	}
	f.inString = endsInEscape(data[:quote])
	return quote + 1
}

func endsInEscape(data []byte) bool {
	odd := false
	for i := len(data) - 1; i >= 0 && data[i] == '\\'; i-- {
		odd = !odd
	}
	return odd
}

func mayHoldNaN(data []byte) bool {
	return bytes.Contains(data, []byte("NaN")) || bytes.Contains(data, []byte("Infinity"))
}
