package tabular

import (
	"slices"
	"strconv"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
)

// quote shows a user's text in a one-line message.
func quote(text string) string {
	const shown = 60
	if len(text) > shown {
		text = strings.ToValidUTF8(text[:shown], "") + "…"
	}
	return strconv.Quote(text)
}

func joinAtMost(names []string, shown int) string {
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}

func joinRoles(roles []Role) string {
	names := make([]string, len(roles))
	for i, role := range roles {
		names[i] = string(role)
	}
	return strings.Join(names, ", ")
}

func fileNames(files []*file) string {
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.name
	}
	return joinAtMost(names, 3)
}

func columnList(files ...*file) string {
	var names []string
	for _, f := range files {
		for _, name := range f.columns {
			if len(name) > 60 || strings.ContainsAny(name, ",\r\n") {
				name = quote(name)
			}
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return joinAtMost(names, 40)
}

func noColumn(files []*file, column, purpose string) error {
	return bad.At(fileNames(files), 0, "there is no column %s%s; the columns are: %s",
		quote(strings.TrimSpace(column)), purpose, columnList(files...))
}
