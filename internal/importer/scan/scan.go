// Package scan reads JSON as other programs write it: with Python's bare NaN,
// with fields whose type drifts between versions, and in files of any size.
package scan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The limits on JSON. A line of JSONL has input.MaxLine as well.
const (
	MaxRunBytes = 256 << 20 // bytes of JSON for one run
	maxDepth    = 10000     // the JSON library's own
)

// tolerant suits files that programs wrote: their tool output holds any bytes.
var tolerant = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Unmarshal decodes one value. Its error says in plain words what is wrong, but not in which file.
func Unmarshal(data []byte, into any, options ...json.Options) error {
	all := json.JoinOptions(append([]json.Options{tolerant}, options...)...)
	err := json.Unmarshal(data, into, all)
	if _, isSyntax := errors.AsType[*jsontext.SyntacticError](err); isSyntax && mayHoldNaN(data) {
		err = json.UnmarshalRead(newNaNFilter(bytes.NewReader(data)), into, all)
	}
	return explain(err)
}

// explain rewords the JSON library's errors, which speak of Go types.
func explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the JSON is cut short")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		switch {
		case errors.Is(err, jsontext.ErrDuplicateName):
			return fmt.Errorf("the key %q is given twice", syntax.JSONPointer.LastToken())
		case strings.Contains(syntax.Err.Error(), "depth"):
			return fmt.Errorf("the JSON is nested deeper than the limit of %d", maxDepth)
		}
		return fmt.Errorf("this is not valid JSON: %w", syntax.Err)
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		if errors.Is(err, errTooLarge) {
			return errTooLarge
		}
		return err
	}
	place := strings.ReplaceAll(strings.TrimPrefix(string(semantic.JSONPointer), "/"), "/", ".")
	if place == "" {
		place = "the value"
	}
	if semantic.Err != nil {
		return fmt.Errorf("%s: %w", place, explain(semantic.Err))
	}
	return fmt.Errorf("%s cannot be %s", place, kindName(semantic.JSONKind))
}

func kindName(kind jsontext.Kind) string {
	switch kind {
	case '{':
		return "an object"
	case '[':
		return "a list"
	case '"':
		return "text"
	case '0':
		return "a number"
	default:
		return kind.String()
	}
}
