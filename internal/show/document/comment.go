package document

import (
	"strings"

	"github.com/overrule/overrule/internal/base/lazy"
)

// Markdown often ends as a comment on a pull request. A code host looks for mentions, addresses
// and issues' numbers after it has read the Markdown, so a backslash does not stop it.

// zeroWidthSpace breaks such a reference, and cannot be seen.
const zeroWidthSpace = "&#8203;"

var (
	// atSign is escaped. It takes in the letter before it and the start of a domain after it.
	atSign = lazy.Regexp(`[[:alnum:]]?\\@(?:[\w\\-]*\.[\w\\-])?`)
	// linkStart has the place to break it between its two groups.
	linkStart = lazy.Regexp(`(?i)(\\#|gh-)(\d)|(:)(//)|(www)(\.)`)
)

// breakReferences keeps escaped text from notifying anyone or becoming a link.
func breakReferences(escaped string) string {
	escaped = atSign().ReplaceAllStringFunc(escaped, func(found string) string {
		before, after, _ := strings.Cut(found, `\@`)
		if before != "" && after == "" {
			// A name such as strict@previous is neither a mention nor an address.
			return found
		}
		return before + `\@` + zeroWidthSpace + after
	})
	return linkStart().ReplaceAllString(escaped, "${1}${3}${5}"+zeroWidthSpace+"${2}${4}${6}")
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
