package study

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// encode gives the same bytes for the same value.
func encode(value any) ([]byte, error) {
	return json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

// encodeColumn is JSON for a column, where an empty map or list is the empty text.
func encodeColumn(value any) (string, error) {
	data, err := encode(value)
	if text := string(data); text != "{}" && text != "[]" {
		return text, err
	}
	return "", err
}

func decodeColumn(text string, into any) error {
	if text == "" {
		return nil
	}
	return json.Unmarshal([]byte(text), into)
}
