package document

import (
	"strconv"
	"strings"
	"unicode"
)

// Plain makes text safe for one line of a terminal: line breaks become spaces,
// and characters that could steer the terminal are spelled out.
func Plain(text string) string {
	var plain strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t':
			plain.WriteByte(' ')
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			plain.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			plain.WriteRune(r)
		}
	}
	return plain.String()
}
