package report

import (
	"strings"

	"github.com/overrule/overrule/internal/show/document"
)

func nonEmpty(sentences ...string) []string {
	return filter(sentences, func(sentence string) bool { return sentence != "" })
}

// joinSentences leaves out those that are empty.
func joinSentences(sentences ...string) string {
	return strings.Join(nonEmpty(sentences...), " ")
}

func addSentences(b *document.Blocks, sentences []string) {
	for _, sentence := range sentences {
		b.Add(document.Paragraph(sentence))
	}
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func lowerFirst(text string) string { return strings.ToLower(text[:1]) + text[1:] }

// clipped is the start of a text, on one line.
func clipped(text string, most int) string {
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) <= most {
		return string(letters)
	}
	return strings.TrimSpace(string(letters[:most-1])) + "…"
}

// joinWithAnd gives "a, b and c". There must be at least one name.
func joinWithAnd(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
