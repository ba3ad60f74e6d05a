package improve

import (
	"bytes"
	"strings"
	"unicode"
)

// Texts are compared by their letters and digits alone, so that no change of case, punctuation or
// line breaks hides a copy. Lengths are in bytes of those, which suits scripts with no spaces too.
const (
	// passageBytes is about eleven English words.
	passageBytes = 50
	// phraseBytes is about four.
	phraseBytes = 20
)

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// windows is every stretch of one length in some text.
type windows map[string]bool

func windowsOf(text string, length int) windows {
	all := windows{}
	for i := 0; i+length <= len(text); i++ {
		all[text[i:i+length]] = true
	}
	return all
}

func (w windows) anyIn(text string, length int) bool {
	for i := 0; i+length <= len(text); i++ {
		if w[text[i:i+length]] {
			return true
		}
	}
	return false
}

// Borrows reports whether a prompt holds a passage that tuning added to another.
func Borrows(prompt, tuned, original string) bool {
	prompt, tuned = letters(prompt), letters(tuned)
	kept, added := windowsOf(letters(original), phraseBytes), []byte(tuned)
	for i := 0; i+phraseBytes <= len(tuned); i++ {
		if kept[tuned[i:i+phraseBytes]] {
			clear(added[i : i+phraseBytes])
		}
	}
	for passage := range bytes.FieldsFuncSeq(added, func(r rune) bool { return r == 0 }) {
		length := min(len(passage), passageBytes)
		if length >= phraseBytes && windowsOf(string(passage), length).anyIn(prompt, length) {
			return true
		}
	}
	return false
}
