package decoded

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/overrule/overrule/internal/base/lazy"
)

// specialToken is those of the usual chat templates.
const specialToken = `<[|｜][\w▁]{1,40}[|｜]>|<(?:bos|eos|start_of_turn|end_of_turn)>`

var (
	anyToken  = lazy.Regexp(specialToken)
	lastToken = lazy.Regexp(`(?:(?:` + specialToken + `|</s>)\s*)+$`)
)

// CompletionWithoutEnd takes off the tokens that end a completion. Others stay, so that a model
// cannot hide text from the judge by writing it like one.
func CompletionWithoutEnd(completion string) string {
	const longestEnd = 64
	tail := max(0, len(completion)-longestEnd)
	return completion[:tail] + lastToken().ReplaceAllString(completion[tail:], "")
}

// CutPrompt returns what follows the prompt in a text that was tokenised and decoded again.
// That may change its spaces and compose its accents, and a long prompt may lose its start.
func CutPrompt(text, prompt string) (completion string, found bool) {
	if completion, found = strings.CutPrefix(text, prompt); found {
		return completion, true
	}
	prompt = norm.NFC.String(prompt)
	if completion, found = cutLoosely(text, prompt); found {
		return completion, true
	}
	// A cut within a character leaves U+FFFD.
	text = strings.TrimLeft(text, "\ufffd")
	const leastOverlap, mostTries = 16, 100
	if len(text) < leastOverlap {
		return "", false
	}
	for range mostTries {
		at := strings.Index(prompt, text[:leastOverlap])
		if at < 0 {
			break
		}
		if completion, found = strings.CutPrefix(text, prompt[at:]); found {
			return completion, true
		}
		prompt = prompt[at+1:]
	}
	return "", false
}

// cutLoosely is strings.CutPrefix that passes over spaces.
func cutLoosely(text, prefix string) (after string, found bool) {
	for _, want := range prefix {
		if unicode.IsSpace(want) {
			continue
		}
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		got, size := utf8.DecodeRuneInString(text)
		if size == 0 || got != want {
			return "", false
		}
		text = text[size:]
	}
	return strings.TrimLeftFunc(text, unicode.IsSpace), true
}
