package checker

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
)

// The values that have a meaning.
const (
	Expected     = "expected"
	FinalMessage = "final_message"
)

// Values are a task's strings, int64s, float64s and booleans, by name.
type Values map[string]any

// Text shows a value as a person would type it.
func Text(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case []byte:
		return string(v)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case time.Time:
		return v.Format(time.RFC3339Nano)
	}
	return fmt.Sprint(value)
}

var placeholder = regexp.MustCompile(`\{([A-Za-z_]\w*)\}`)

// fill replaces each {name} in template by its value, escaped so that it stays text.
func (v Values) fill(template string, escape func(string) string) string {
	return placeholder.ReplaceAllStringFunc(template, func(match string) string {
		return escape(Text(v[match[1:len(match)-1]]))
	})
}
