package gateway

import (
	"bytes"
	"regexp"
	"time"
)

// dateStatement matches from the words that announce the date up to its year.
var dateStatement = regexp.MustCompile(`(?i)(today(('|\\u0027|’|\\u2019)s date| is|:)` +
	`|current[ _]?(date|time)|\bdate( is|:))([^"\\]|\\u003e){0,40}$`)

var restOfDate = regexp.MustCompile(`^\d{4}(-\d\d-\d\d)?`)

// findDateStatement finds a statement of the present date, however the day is spelled.
func findDateStatement(body []byte, now time.Time) string {
	// A sandbox keeps UTC, and a trial may span midnight.
	for _, day := range []time.Time{now, now.Add(-24 * time.Hour)} {
		year := []byte(day.UTC().Format("2006"))
		for at := 0; ; at += len(year) {
			next := bytes.Index(body[at:], year)
			if next < 0 {
				break
			}
			at += next
			if words := dateStatement.Find(body[max(0, at-80):at]); words != nil {
				return string(words) + string(restOfDate.Find(body[at:]))
			}
		}
	}
	return ""
}
