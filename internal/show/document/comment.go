package document

import (
	"strings"

	"github.com/overrule/overrule/internal/base/lazy"
)

// A code host looks for mentions, addresses and issues' numbers in a comment after it has read the
// Markdown, so a backslash does not stop it. It does not look in code.

var (
	// codeWord holds nothing that could end a code span or a table's cell.
	codeWord = lazy.Regexp(`[\w@#:/.+%=?-]+`)
	// reference spares a name such as strict@previous, which is neither a mention nor an address.
	reference = lazy.Regexp(`(?i)(^|[^[:alnum:]])@|@[\w-]*\.[\w-]|(#|gh-)\d|://|www\.`)
)

// escapeForComment sets as code each word that would notify someone or become a link. An id that
// is copied from the comment is then still the id.
func escapeForComment(text string) string {
	text = Plain(text)
	var escaped strings.Builder
	done := 0
	for _, at := range codeWord().FindAllStringIndex(text, -1) {
		if word := text[at[0]:at[1]]; reference().MatchString(word) {
			escaped.WriteString(escapeMarkup(text[done:at[0]]) + "`" + word + "`")
			done = at[1]
		}
	}
	return escaped.String() + escapeMarkup(text[done:])
}

// longestComment leaves room for a few lines more in the 65,536 characters that GitHub accepts.
const longestComment = 60_000

// fitComment leaves out the parts from the first that does not fit.
func fitComment(parts []string) []string {
	const cutShort = "The rest is too long for a comment. The JSON output has it all."
	size := len(cutShort)
	for i, part := range parts {
		if size += len(part) + len("\n\n"); size >= longestComment {
			return append(parts[:i], cutShort)
		}
	}
	return parts
}
