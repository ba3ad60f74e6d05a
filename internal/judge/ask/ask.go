package ask

import (
	"context"
	"encoding/base64"
	"strings"

	"github.com/overrule/overrule/internal/data/verdict"
)

// Asker is a configured model or agent. It is safe for concurrent use.
type Asker interface {
	// Ask retries what can be retried. A call that still has no answer is a
	// Reply with a Cause. An error means that no later call will do better, as
	// with a refused key, or that ctx ended; the Reply then still holds the usage.
	Ask(ctx context.Context, packet Packet) (Reply, error)
}

// Packet is all that the model or agent is given.
type Packet struct {
	System string
	Parts  []Part
	// Files are laid out read-only for an agent, and unused by a model.
	Files []File
	// TopLogprobs asks a model for that many of the likeliest tokens at each
	// place in its answer, at most 20.
	TopLogprobs int
	// Schema, if set, is a JSON schema that the API is to hold the answer to.
	Schema map[string]any
	// Repeats means that the same packet is sent several times within minutes.
	Repeats bool
	// Cache is for a provider to read. The asker sets it from Repeats.
	Cache Cache
}

// Images counts the packet's images.
func (p Packet) Images() int {
	count := 0
	for _, part := range p.Parts {
		if part.Image != nil {
			count++
		}
	}
	return count
}

// Part is a text or an image.
type Part struct {
	Text  string
	Image *Image
}

// Image is an encoded picture.
type Image struct {
	MediaType string
	Data      []byte
}

// DataURL is the image as OpenAI's APIs take it.
func (i *Image) DataURL() string {
	return "data:" + i.MediaType + ";base64," + base64.StdEncoding.EncodeToString(i.Data)
}

// File is a file for an agent to inspect.
type File struct {
	Path string // relative, with forward slashes
	Data []byte
}

// Reply is what came back.
type Reply struct {
	// Text is the answer alone, without the model's reasoning. From an agent it
	// is the content of the file that it was told to write.
	Text string
	// Unredacted is what a program printed, if secrets were taken out of Text. It is only for
	// reading the verdict, and is never kept.
	Unredacted string
	// Tokens are those of the answer, if TopLogprobs asked for them and the
	// server gave them. Unlike Text, they are kept when Cause is OutputCap.
	Tokens []Token
	// Cause is set when there is no answer to read, and Detail then says more.
	Cause  verdict.Cause
	Detail string
	// Retry means that no answer came from the model, so asking again may help.
	Retry bool
	Usage verdict.Usage
	Flags verdict.Flags
	// Logs are records to keep by name, such as the raw response or a transcript.
	Logs map[string][]byte
}

// Token is a token with the natural logarithm of its probability.
type Token struct {
	Text    string
	Logprob float64
	// Top are the likeliest tokens at this place.
	Top []Token
}

// Spell is the text that the tokens make.
func Spell(tokens []Token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(token.Text)
	}
	return text.String()
}

// TokensFrom drops the tokens that end before a byte of their text.
func TokensFrom(tokens []Token, at int) []Token {
	for len(tokens) > 0 && len(tokens[0].Text) <= at {
		tokens, at = tokens[1:], at-len(tokens[0].Text)
	}
	return tokens
}
