package run

import (
	"encoding/hex"
	"reflect"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/google/go-cmp/cmp"
)

// A study compares runs by the hash of these bytes, so they may never change. They are worked out from RFC 8949.
func TestEncodingIsFixed(t *testing.T) {
	content := Content{
		Instruction: "Go", Steps: []Step{{Action: "a\n", Ending: true, Screenshots: []Image{}}}, Files: []File{},
		Claim: ClaimSuccess, Usage: Usage{CostUSD: new(0.0)},
	}
	want := "\xa4" + "\x65claim\x02" + "\x65steps\x81\xa2" + "\x66action\x62a\n" + "\x66ending\xf5" +
		"\x65usage\xa1\x68cost_usd\xf9\x00\x00" + "\x6binstruction\x62Go"
	if got, err := Encode(&content); err != nil || string(got) != want {
		t.Errorf("got %x, %v; want %s", got, err, hex.EncodeToString([]byte(want)))
	}
}

// Decoding ignores a key that it does not know, so a renamed one would be lost from stored runs with no error.
func TestEveryStoredKeyIsFixed(t *testing.T) {
	const want = `{"claim": 3, "files": [{"hash": "f", "path": "x", "size": 1}], "steps": [{"role": "x", "tool": "x", "action": "x", ` +
		`"ending": true, "message": "x", "thought": "x", "observation": "x", "screenshots": [{"hash": "i", "media_type": "image/png"}]}], ` +
		`"usage": {"cost_usd": 0.1, "input_tokens": 3, "cached_tokens": 0, "output_tokens": 1}, "broken": ["x"], "instruction": "x", "final_message": "x"}`
	data, err := Encode(new(contentOf("x")))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := cbor.Diagnose(data); err != nil || got != want {
		t.Errorf("%s, %v", got, err)
	}
}

func contentOf(text string) Content {
	return Content{
		Instruction: text, FinalMessage: text, Broken: []string{text}, Files: []File{{Path: text, Hash: "f", Size: 1}},
		Steps: []Step{{
			Role: Role(text), Thought: text, Message: text, Tool: text, Action: text, Observation: text,
			Screenshots: []Image{{Hash: "i", MediaType: "image/png"}}, Ending: true,
		}},
		Claim: ClaimFailure, Usage: Usage{InputTokens: new(int64(3)), CachedTokens: new(int64(0)), OutputTokens: new(int64(1)), CostUSD: new(0.1)},
	}
}

func reloaded(t *testing.T, content *Content) (back Content) {
	t.Helper()
	data, err := Encode(content)
	if err == nil {
		err = Decode(data, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return back
}

func TestAnyBytesAreStoredAsText(t *testing.T) {
	content := contentOf("caf\xe9\x00")
	if diff := cmp.Diff(contentOf("caf\uFFFD\x00"), reloaded(t, &content)); diff != "" {
		t.Error(diff)
	}
	if !reflect.DeepEqual(content, contentOf("caf\xe9\x00")) {
		t.Errorf("encoding changed the run: %+v", content)
	}
}

func TestLongRunLoadsWhole(t *testing.T) {
	content := Content{Instruction: strings.Repeat("x", 15<<20), Steps: make([]Step, 200_000)}
	if back := reloaded(t, &content); back.Instruction != content.Instruction || len(back.Steps) != 200_000 {
		t.Errorf("%d bytes and %d steps came back", len(back.Instruction), len(back.Steps))
	}
}
