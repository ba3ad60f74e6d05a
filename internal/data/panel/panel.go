// Package panel combines the votes of several judges into one verdict.
package panel

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/verdict"
)

// Kind is the kind of judge that a panel is.
const Kind = "panel"

// Rule says how many members must pass a run.
type Rule string

// The rules. A majority is more than half, so an even split fails.
const (
	All      Rule = "all"
	Any      Rule = "any"
	Majority Rule = "majority"
)

// Rules lists them, strictest first.
var Rules = []Rule{All, Majority, Any}

// ParseRule reads a rule as people type it.
func ParseRule(text string) (Rule, error) {
	if rule := Rule(strings.ToLower(strings.TrimSpace(text))); slices.Contains(Rules, rule) {
		return rule, nil
	}
	return "", bad.Errorf("%q is not a panel rule: use all, any or majority", text)
}

// Tally counts the votes of a panel's members, or the verdicts of one member's trials.
type Tally struct{ Passes, Fails int }

// Add counts a pass or a fail, and ignores anything else.
func (t *Tally) Add(vote verdict.Outcome) {
	switch vote {
	case verdict.Pass:
		t.Passes++
	case verdict.Fail:
		t.Fails++
	}
}

// Vote is the majority of a member's trials. A tie is no vote.
func (t Tally) Vote() verdict.Outcome {
	if t.Passes == t.Fails {
		return verdict.Missing
	}
	return verdict.OutcomeOf(t.Passes > t.Fails)
}

// Decide gives the verdict of a panel of that many members once the votes that
// are not in the tally could not change it, and Missing until then.
func (r Rule) Decide(votes Tally, members int) verdict.Outcome {
	needed := members/2 + 1
	switch r {
	case All:
		needed = members
	case Any:
		needed = 1
	}
	switch {
	case votes.Passes >= needed:
		return verdict.Pass
	case members-votes.Fails < needed:
		return verdict.Fail
	}
	return verdict.Missing
}

// Panel is a rule over named judges. It is what a study stores.
type Panel struct {
	Name    string   `json:"name"`
	Rule    Rule     `json:"rule"`
	Members []string `json:"members"`
	// Identity is the one it had when it was formed.
	Identity string `json:"identity"`
}

// Member is as much of a judge as decides its vote.
type Member struct {
	Name, Identity string
	// Threshold is nil for a judge that gives no scores.
	Threshold *float64
}

// Identify hashes a rule and its members, in any order. A member's threshold
// counts, since a panel has no score to which another could be applied later.
func Identify(rule Rule, members []Member) string {
	lines := make([]string, len(members))
	for i, m := range members {
		lines[i] = cmp.Or(m.Identity, m.Name)
		if m.Threshold != nil {
			lines[i] += fmt.Sprintf(" %v", *m.Threshold)
		}
	}
	slices.Sort(lines)
	text := fmt.Appendf(nil, "%s\n%s", rule, strings.Join(lines, "\n"))
	return fmt.Sprintf("%x", sha256.Sum256(text))
}
