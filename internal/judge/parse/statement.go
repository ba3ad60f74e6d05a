package parse

import (
	"slices"

	"github.com/overrule/overrule/internal/data/verdict"
)

// statement is one place in a reply that speaks of the verdict.
type statement struct {
	verdict.Verdict
	// own means that the judge gives this as its answer. What it only quotes or
	// mentions can contradict its answer, but never stands in for one.
	own bool
}

// resolve is the rule that every reply format shares. Neither the first statement
// nor the last wins, since an agent can get its own text quoted in either place.
func resolve(statements []statement, absent string) verdict.Verdict {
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
