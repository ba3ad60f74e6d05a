package scan

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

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
