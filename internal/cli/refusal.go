package cli

import (
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/show/document"
)

// refusal is the error for exit 3 after a result that says why. It is brief where that result
// has just been printed in words, and whole where the result went to a file or to a program.
func (a *app) refusal(brief, whole string) error {
	format := a.chosenFormat()
	if !a.events && a.writesToStdout() && (format == document.Text || format == document.Markdown) {
		return bad.Unsoundf("%s", brief)
	}
	return bad.Unsoundf("%s", whole)
}
