package run

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fxamacker/cbor/v2"
)

// Content is stored as CBOR in the deterministic encoding of RFC 8949, under
// its JSON keys. The standard fixes every byte, so equal runs keep equal
// hashes, and long texts load without being unescaped.
var (
	// Both fail only on invalid options.
	encoder, _ = cbor.CoreDetEncOptions().EncMode()
	decoder, _ = cbor.DecOptions{MaxArrayElements: math.MaxInt32}.DecMode()
)

// Encode gives the same bytes for the same content. Bytes that are not UTF-8 become U+FFFD.
func Encode(c *Content) ([]byte, error) {
	valid := *c
	valid.Steps = slices.Clone(c.Steps)
	valid.Files = slices.Clone(c.Files)
	valid.Broken = slices.Clone(c.Broken)
	replaceInvalidUTF8(&valid.Instruction, &valid.FinalMessage)
	for i := range valid.Steps {
		s := &valid.Steps[i]
		replaceInvalidUTF8((*string)(&s.Role), &s.Thought, &s.Message)
		replaceInvalidUTF8(&s.Tool, &s.Action, &s.Observation)
	}
	for i := range valid.Files {
		replaceInvalidUTF8(&valid.Files[i].Path)
	}
	for i := range valid.Broken {
		replaceInvalidUTF8(&valid.Broken[i])
	}
	return encoder.Marshal(&valid)
}

// Decode reads what Encode wrote.
func Decode(data []byte, c *Content) error { return decoder.Unmarshal(data, c) }

func replaceInvalidUTF8(texts ...*string) {
	for _, text := range texts {
		if !utf8.ValidString(*text) { // many times faster than ToValidUTF8
			*text = strings.ToValidUTF8(*text, "\uFFFD")
		}
	}
}
