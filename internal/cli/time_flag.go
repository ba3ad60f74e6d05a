package cli

import (
	"strings"
	"time"

	"github.com/overrule/overrule/internal/base/bad"
)

var momentLayouts = []string{
	time.RFC3339, "2006-01-02T15:04Z07:00",
	"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly,
}

// parseMoment reads a span before now, or a time, which is local unless it names a zone.
// The empty text is the zero time.
func parseMoment(flag, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if ago, err := time.ParseDuration(text); err == nil && ago > 0 {
		return time.Now().Add(-ago), nil
	}
	for _, layout := range momentLayouts {
		moment, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), time.Local)
		if err == nil {
			return moment, nil
		}
	}
	return time.Time{}, bad.Errorf("%s is %q: write it as 2026-03-01, 2026-03-01T14:30, "+
		"2026-03-01T14:30:00Z or 2h", flag, text)
}
