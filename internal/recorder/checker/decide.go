package checker

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"
)

// decide compares what was found with what the task expects.
func (c *Checker) decide(found []any, values Values) (outcome Outcome, err error) {
	outcome.Detail = describe(found)
	expected, expects := values[Expected]
	if c.Match == "exists" || c.Match == "absent" {
		outcome.Holds = (len(found) > 0) == (c.Match == "exists")
		return outcome, nil
	}
	// A query or path that uses the expected value has already done the comparison.
	compares := c.Match != "" || expects && !slices.Contains(c.usedValues(), Expected)
	if compares {
		outcome.Detail += fmt.Sprintf(", expected %.200q", Text(expected))
	}
	switch {
	case len(found) == 0:
	case c.Match == "contains":
		outcome.Holds = slices.ContainsFunc(found, func(value any) bool {
			return strings.Contains(Text(value), Text(expected))
		})
	case len(found) > 1:
		err = fmt.Errorf(
			"it %s where one was wanted: narrow it, or use match: contains, exists or absent",
			describe(found))
	case compares:
		outcome.Holds, err = equal(found[0], expected)
	default:
		var known bool
		outcome.Holds, known = parseBool(found[0])
		if !known {
			err = fmt.Errorf("it %s, which is neither true nor false: "+
				"compare it with the task's expected, or use match: exists", outcome.Detail)
		}
	}
	return outcome, err
}

func describe(found []any) string {
	switch len(found) {
	case 0:
		return "found nothing"
	case 1:
		return fmt.Sprintf("found %.200q", Text(found[0]))
	}
	return fmt.Sprintf("found %d values (first %.200q)", len(found), Text(found[0]))
}

// equal compares as the expected value's type says: 5 equals "5.00", and "5" does not.
func equal(found, expected any) (bool, error) {
	if moment, isTime := found.(time.Time); isTime {
		return sameTime(moment, Text(expected))
	}
	switch want := expected.(type) {
	case bool:
		holds, known := parseBool(found)
		if !known {
			return false, fmt.Errorf("it found %.200q, and the task expects true or false",
				Text(found))
		}
		return holds == want, nil
	case int64, float64:
		if _, isBool := found.(bool); !isBool {
			got, wanted := parseNumber(found), parseNumber(want)
			return got != nil && got.Cmp(wanted) == 0, nil
		}
	}
	if holds, isBool := found.(bool); isBool {
		want, known := parseBool(expected)
		if !known {
			return false, fmt.Errorf("it found %t, and the task expects %.200q",
				holds, Text(expected))
		}
		return holds == want, nil
	}
	return Text(found) == Text(expected), nil
}

func sameTime(moment time.Time, expected string) (bool, error) {
	layouts := []string{time.RFC3339, time.DateTime, "2006-01-02T15:04:05", time.DateOnly}
	for _, layout := range layouts {
		if want, err := time.Parse(layout, expected); err == nil {
			return moment.Equal(want), nil
		}
	}
	return false, fmt.Errorf(
		"it found a time, and %.200q is not one such as 2026-03-01 or 2026-03-01T09:30:00Z",
		expected)
}

func parseNumber(value any) *big.Rat {
	n, _ := new(big.Rat).SetString(strings.TrimSpace(Text(value)))
	return n
}

func parseBool(value any) (holds, known bool) {
	switch strings.ToLower(strings.TrimSpace(Text(value))) {
	case "true", "pass":
		return true, true
	case "false", "fail":
		return false, true
	}
	n := parseNumber(value)
	return n != nil && n.Sign() != 0, n != nil
}
