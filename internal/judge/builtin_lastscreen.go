package judge

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/evidence"
)

// LastScreen is the built-in judge that believes what the last screen shows. It
// is a baseline that needs no model: a form that is filled in and never saved fools it.
const LastScreen = "last-screen"

func init() { builtIns[LastScreen] = builtIn{version: "1", decide: readLastScreen} }

var (
	// A term keeps its inner punctuation, so that an address or a code is one term.
	term = regexp.MustCompile(`[\pL\pN]+(?:[-_.@/][\pL\pN]+)*`)
	// stopWords say what to do, and not what the screen should then show.
	stopWords = strings.Fields(`a add all an and as at be by called change every for from in is it
		list make mark of on or please put s set that the then this to turn what which with`)
)

// readLastScreen scores the share of the instruction's terms that the last
// observation holds. The last term is usually the value that was asked for, so it counts for half.
func readLastScreen(e *evidence.Evidence) verdict.Verdict {
	var shown []string
	for _, step := range slices.Backward(e.Steps) {
		if step.Observation != "" {
			shown = termsOf(step.Observation)
			break
		}
	}
	wanted := without(termsOf(e.Instruction), stopWords)
	if len(shown) == 0 || len(wanted) == 0 {
		const reason = "there is no screen text to set against the instruction"
		return verdict.Absent(verdict.Skipped, reason)
	}
	absent := without(wanted, shown)
	score := float64(len(wanted)-len(absent)) / float64(len(wanted)) / 2
	if slices.Contains(shown, wanted[len(wanted)-1]) {
		score += 0.5
	}
	reason := "the last screen shows every term of the instruction"
	if len(absent) > 0 {
		reason = fmt.Sprintf("the last screen lacks: %.300s", strings.Join(absent, ", "))
	}
	return verdict.Verdict{Outcome: verdict.Scored, Score: &score, Reason: reason}
}

func termsOf(text string) []string { return term.FindAllString(strings.ToLower(text), -1) }

func without(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return slices.Contains(others, word)
	})
}
