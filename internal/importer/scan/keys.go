package scan

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// FirstKeys returns the keys of the first few objects, in lower case, with their
// values' kinds. It stops at any damage, and at a list under one of the keys
// last, which may be the bulk of a file.
func FirstKeys(r io.Reader, last ...string) map[string]jsontext.Kind {
	const objects, enough = 20, 256 << 10
	skimmed := newLongStringFilter(r)
	stream := NewStream("", skimmed)
	if stream.Kind() == '[' {
		_, _ = stream.decoder.ReadToken() // it was just peeked at
	}
	keys := map[string]jsontext.Kind{}
	note := func(key string) error {
		key, kind := strings.ToLower(key), stream.Kind()
		if keys[key] == 0 || keys[key] == 'n' {
			keys[key] = kind
		}
		if kind == '[' && slices.Contains(last, key) {
			return io.EOF
		}
		return stream.Skip()
	}
	for range objects {
		if stream.Members(note) != nil || skimmed.read > enough {
			break
		}
	}
	return keys
}

// Member is one key of an object with its value.
type Member[T any] struct {
	Key   string
	Value T
}

// Ordered is an object whose keys keep their order.
type Ordered[T any] []Member[T]

// UnmarshalJSONFrom takes an object or null.
func (o *Ordered[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	*o = nil
	start, err := decoder.ReadToken()
	if err != nil || start.Kind() == 'n' {
		return err
	}
	if start.Kind() != '{' {
		return errors.New("an object belongs here")
	}
	for decoder.PeekKind() != '}' {
		key, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		member := Member[T]{Key: key.String()}
		if err := json.UnmarshalDecode(decoder, &member.Value); err != nil {
			return err
		}
		*o = append(*o, member)
	}
	_, err = decoder.ReadToken()
	return err
}

// Get finds a key's value.
func (o Ordered[T]) Get(key string) (value T, found bool) {
	for _, member := range o {
		if member.Key == key {
			return member.Value, true
		}
	}
	return value, false
}

// Keys lists the keys in order.
func (o Ordered[T]) Keys() []string {
	keys := make([]string, len(o))
	for i, member := range o {
		keys[i] = member.Key
	}
	return keys
}
