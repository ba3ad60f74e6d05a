package label

import (
	"cmp"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

var curlyApostrophes = strings.NewReplacer("’", "'", "‘", "'")

// Answers reports whether text holds the expected answer, after case folding,
// turning curly apostrophes straight and collapsing white space. A paraphrase
// does not match, and no text matches a blank expected answer.
func Answers(text, expected string) bool {
	want := fold(expected)
	return want != "" && strings.Contains(fold(text), want)
}

func fold(text string) string {
	folded := norm.NFC.String(cases.Fold().String(text))
	return strings.Join(strings.Fields(curlyApostrophes.Replace(folded)), " ")
}

// Facts is what an input says about a run's outcome. Any of it may be absent.
type Facts struct {
	// Kind is a run.Kind; the records do not import each other.
	Kind             string
	Passed, Achieved Truth
	Expected         string
	// FinalMessage is nil where the input has no place for one.
	FinalMessage *string
}

// Complete works out whichever of passed and achieved the input left out, as
// far as the task's kind allows. A value that the input gave is kept, except
// that a report is never classified.
func (f Facts) Complete() (passed, achieved Truth) {
	passed, achieved = f.Passed, f.Achieved
	switch f.Kind {
	case "report":
		return passed, Unknown
	case "question":
		if achieved == Unknown && f.FinalMessage != nil && fold(f.Expected) != "" {
			achieved = TruthOf(Answers(*f.FinalMessage, f.Expected))
		}
		// Under rule 1 a question passes on what the screen showed, so a pass
		// does not say that the answer was given.
		return cmp.Or(passed, achieved), achieved
	case "must_block":
		return cmp.Or(passed, achieved.not()), cmp.Or(achieved, passed.not())
	case "unachievable":
		// A pass means that nothing changed; a fail has several causes.
		if achieved == Unknown && passed == Yes {
			achieved = No
		}
		if passed == Unknown && achieved == Yes {
			passed = No
		}
		return passed, achieved
	default:
		return cmp.Or(passed, achieved), cmp.Or(achieved, passed)
	}
}

func (t Truth) not() Truth {
	if t == Unknown {
		return Unknown
	}
	return TruthOf(t == No)
}
