package scan

import (
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// FirstKeys returns the keys of the first few objects, in lower case, with the kinds of
// their values. It stops at a syntax error, and at a list under any of the keys stopAt.
func FirstKeys(r io.Reader, stopAt ...string) map[string]jsontext.Kind {
	const objects, enough = 20, 256 << 10
	filtered := newLongStringFilter(r)
	stream := NewStream("", filtered)
	if stream.Kind() == '[' {
		_, _ = stream.decoder.ReadToken() // it was just peeked at
	}
	keys := map[string]jsontext.Kind{}
	note := func(key string) error {
		key, kind := strings.ToLower(key), stream.Kind()
		if keys[key] == 0 || keys[key] == 'n' {
			keys[key] = kind
		}
		if kind == '[' && slices.Contains(stopAt, key) {
			return io.EOF
		}
		return stream.Skip()
	}
	for range objects {
		if stream.Members(note) != nil || filtered.read > enough {
			break
		}
	}
	return keys
}
