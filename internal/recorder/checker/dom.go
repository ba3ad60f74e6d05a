package checker

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

func (c *Checker) readPage(ctx context.Context, subject Subject) ([]any, error) {
	if subject.Page == nil {
		return nil, errors.New("a dom checker needs a browser")
	}
	texts, err := subject.Page.Read(ctx, subject.Values.fill(c.Page, escapeURL), subject.Values.fill(c.DOM, escapeCSS))
	found := make([]any, len(texts))
	for i, text := range texts {
		found[i] = text
	}
	return found, err
}

// escapeCSS is right in both a name and a quoted string.
func escapeCSS(value string) string {
	var escaped strings.Builder
	for _, r := range value {
		if unicode.IsLetter(r) {
			escaped.WriteRune(r)
		} else {
			fmt.Fprintf(&escaped, `\%x `, r)
		}
	}
	return escaped.String()
}
