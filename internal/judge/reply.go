package judge

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/overrule/overrule/internal/data/verdict"
)

// statement is one place in a reply that speaks of the verdict.
type statement struct {
	verdict.Verdict
	// own means that the judge gives this as its answer. What it only quotes or
	// mentions can contradict its answer, but never stands in for one.
	own bool
}

// settle is the rule that every reply format shares. Neither the first statement
// nor the last wins, since an agent can get its own text quoted in either place.
func settle(statements []statement, absent string) verdict.Verdict {
	at := slices.IndexFunc(statements, func(f statement) bool { return f.own && f.Outcome != verdict.Missing })
	if at < 0 {
		if at = slices.IndexFunc(statements, func(f statement) bool { return f.own }); at >= 0 {
			return statements[at].Verdict
		}
		if slices.ContainsFunc(statements, passes) && slices.ContainsFunc(statements, fails) {
			return verdict.Absent(verdict.Conflict, "the reply holds both a pass and a fail")
		}
		return verdict.Absent(verdict.Unparsed, absent)
	}
	answer := statements[at]
	for _, other := range statements {
		if other.Outcome == verdict.Missing && (!other.own || fails(answer)) {
			continue
		}
		if other.Outcome != answer.Outcome || answer.Outcome == verdict.Scored && *other.Score != *answer.Score {
			return verdict.Absent(verdict.Conflict, "the reply holds verdicts that differ")
		}
		if other.own && other.Reason != "" {
			answer.Reason = other.Reason
		}
	}
	return answer.Verdict
}

func passes(f statement) bool { return f.Outcome == verdict.Pass }
func fails(f statement) bool  { return f.Outcome == verdict.Fail }

// vocabulary is the words for a pass and for a fail.
type vocabulary struct{ pass, fail []string }

var usualWords = vocabulary{
	pass: []string{"success", "successful", "succeeded", "pass", "passed", "true", "yes", "correct"},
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
