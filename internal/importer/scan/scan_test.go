package scan

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/bad"
)

func TestNaNBecomesNullOnlyOutsideStrings(t *testing.T) {
	const text, want = `"a\\",NaN,"\"NaN",-Infinity,-1,Infinity]`, `"a\\",null,"\"NaN",null,-1,null]`
	// The padding moves every byte of the text across the edge of a chunk.
	for padding := chunkBytes - len(text) - 12; padding <= chunkBytes; padding++ {
		start := "[" + strings.Repeat(" ", padding)
		got, err := io.ReadAll(newNaNFilter(strings.NewReader(start + text)))
		if err != nil || string(got) != start+want {
			t.Fatalf("after %d spaces: got %s, %v", padding, bytes.TrimLeft(got, "[ "), err)
		}
	}
}

func TestRecordsHaveTheirLinesInEveryLayout(t *testing.T) {
	for text, want := range map[string]string{
		"{\"a\":1}\r\n\r\n{\"a\":2}":                 "1:1 3:2 ",
		"[\n {\n  \"a\": 1\n },\n {\"a\": 2}\n]\n":   "2:1 5:2 ",
		"{\n \"a\": 1\n}\n{\n \"a\": 2\n}":           "1:1 4:2 ",
		"{\"b\": [\n{}\n],\n\"a\": 1}":               "1:1 ",
		"{\"a\":1\n{\"a\":2}":                        "1:the JSON is cut short 2:2 ",
		"[{\"a\":1},\n{\"a\":2},\n{\"a\":oops}]":     "1:1 2:2 f, line 3: this is not valid JSON",
		"[{\"a\":1}]\nand more":                      "1:1 f, line 1: more text follows",
		"[{\"a\":1},\n{\"a\":":                       "1:1 f, line 2: the JSON is cut short",
		"[" + strings.Repeat("[", 2*maxDepth) + "\n": "f, line 1: the JSON is nested deeper than the limit",
	} {
		var got strings.Builder
		err := EachValue("f", strings.NewReader(text), func(line int, value []byte) error {
			var record struct {
				A Text `json:"a"`
			}
			if err := Unmarshal(value, &record); err != nil {
				record.A = Text(err.Error())
			}
			fmt.Fprintf(&got, "%d:%s ", line, record.A)
			return nil
		})
		if err != nil {
			got.WriteString(err.Error())
		}
		if !strings.HasPrefix(got.String(), want) {
			t.Errorf("%.60q: got %q, want %q", text, got.String(), want)
		}
	}
}

func TestAValuePastTheLimitIsRefused(t *testing.T) {
	stream := NewStream("f", strings.NewReader(`["`+strings.Repeat("a", 4*chunkBytes)+`"]`))
	stream.counter.used = MaxRunBytes - chunkBytes
	if err := stream.Decode(new([]string)); !bad.Is(err) || !strings.Contains(err.Error(), "limit of 256 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestKeysAreFoundPastLongStrings(t *testing.T) {
	// The padding moves every byte of the string's end across the edge of what is read at once.
	for padding := 4070; padding < 4100; padding++ {
		text := `{"a":"` + strings.Repeat("x", padding) + `\\\"\u00e9\",\"c\":\\","b\"":[]}`
		if got := FirstKeys(strings.NewReader(text)); !maps.Equal(got, map[string]jsontext.Kind{"a": '"', `b"`: '['}) {
			t.Fatalf("after %d bytes: got %v", padding, got)
		}
		if got, _ := io.ReadAll(newLongStringFilter(strings.NewReader(text))); string(got) != `{"a":"","b\"":[]}` {
			t.Fatalf("after %d bytes: skimmed to %.80s", padding, got)
		}
	}
}

func TestADocumentOfAnySizeIsReadAlike(t *testing.T) {
	for _, padding := range []int{0, 2 << 20} {
		start := `{"a":1,` + strings.Repeat(" ", padding)
		var got Ordered[Number]
		err := DecodeFile("f", strings.NewReader(start+`"b":NaN}`), &got)
		if err != nil || !slices.Equal(got, Ordered[Number]{{"a", Number{1, true}}, {"b", Number{}}}) {
			t.Errorf("with %d spaces: got %v, %v", padding, got, err)
		}
		err = DecodeFile("f", strings.NewReader(start+"\n\"b\":oops}"), &got)
		if !strings.Contains(fmt.Sprint(err), "f, line 2") {
			t.Errorf("with %d spaces: got %v", padding, err)
		}
	}
}

// FuzzFinite holds that valid JSON passes through unchanged, and that any text is read or refused.
func FuzzFinite(f *testing.F) {
	f.Add([]byte(`{"NaN":"\\\"Infinity","a":[-1,NaN]}`))
	f.Add([]byte("[{\"I\":\"N\\\\\"},\n-2]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := io.ReadAll(newNaNFilter(bytes.NewReader(data)))
		if err != nil || jsontext.Value(data).IsValid() && !bytes.Equal(got, data) {
			t.Fatalf("got %q, %v", got, err)
		}
		skimmed, _ := io.ReadAll(newLongStringFilter(bytes.NewReader(data)))
		if jsontext.Value(data).IsValid() && !jsontext.Value(skimmed).IsValid(tolerant) {
			t.Fatalf("skimmed to %q", skimmed)
		}
		if err := EachValue("f", bytes.NewReader(data), func(int, []byte) error { return nil }); err != nil && !bad.Is(err) {
			t.Fatalf("%v is not marked as bad input", err)
		}
	})
}
