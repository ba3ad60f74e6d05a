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
	page, selector := subject.Values.fill(c.Page, escapeURL), subject.Values.fill(c.DOM, escapeCSS)
	texts, err := subject.Page.Read(ctx, page, selector)
	found := make([]any, len(texts))
	for i, text := range texts {
		found[i] = text
	}
	return found, err
}

// escapeCSS escapes a value for use in a CSS identifier or a quoted string.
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
