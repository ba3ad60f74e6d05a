package parse

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/data/verdict"
)

// vocabulary is the words for a pass and for a fail.
type vocabulary struct{ pass, fail []string }

var usualWords = vocabulary{
	pass: []string{
		"success", "successful", "succeeded", "pass", "passed", "true", "yes", "correct",
	},
	fail: []string{"fail", "failed", "failure", "unsuccessful", "false", "no", "incorrect"},
}

// outcome matches the whole text, never a part of it.
func (v vocabulary) outcome(text string) verdict.Outcome {
	word := strings.Trim(text, " \t\r\n*_`\"'.!")
	is := func(known string) bool { return strings.EqualFold(known, word) }
	switch {
	case slices.ContainsFunc(v.fail, is):
		return verdict.Fail
	case slices.ContainsFunc(v.pass, is):
		return verdict.Pass
	}
	return verdict.Missing
}

// read takes a word as a pass or a fail, and a number as a score.
func (v vocabulary) read(text string) verdict.Verdict {
	if outcome := v.outcome(text); outcome != verdict.Missing {
		return verdict.Verdict{Outcome: outcome}
	}
	return readScore(text)
}

func readScore(text string) verdict.Verdict {
	score, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(score) || math.IsInf(score, 0) {
		return unreadable(text)
	}
	return verdict.Verdict{Outcome: verdict.Scored, Score: &score}
}

func unreadable(text string) verdict.Verdict {
	return verdict.Absent(verdict.Unparsed, fmt.Sprintf("%.80q is not a verdict", text))
}

// Word reads one of the usual words for a pass or a fail. Any other text is verdict.Missing.
func Word(text string) verdict.Outcome { return usualWords.outcome(text) }

// Score reads a JSON number, or a string that holds one.
func Score(value gjson.Result) verdict.Verdict { return readScore(textOf(value)) }
