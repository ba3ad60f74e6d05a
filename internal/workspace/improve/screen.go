package improve

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/judge"
)

const (
	// A candidate may have leastPromptLimit bytes, or twice those of the original.
	leastPromptLimit = 8000
	// mostInstructions is how many short instructions a candidate may hold whole. One may be a
	// coincidence; more are a table of tasks.
	mostInstructions = 2
)

// Screen looks for what would carry the answers to some runs into a judge's prompt. What the
// original prompt has too is the user's own, and is allowed.
type Screen struct {
	candidate, original string
	// These hold only letters and digits.
	candidateLetters, originalLetters string
	passages                          windows
	instructions                      map[string]bool
}

// NewScreen starts on a candidate.
func NewScreen(candidate, original string) *Screen {
	s := &Screen{
		candidate: candidate, original: original, instructions: map[string]bool{},
		candidateLetters: letters(candidate), originalLetters: letters(original),
	}
	s.passages = windowsOf(s.candidateLetters, passageBytes)
	for passage := range windowsOf(s.originalLetters, passageBytes) {
		delete(s.passages, passage)
	}
	return s
}

// Fault is what is wrong with the candidate by itself, or is empty.
func (s *Screen) Fault() string {
	if limit := max(leastPromptLimit, 2*len(s.original)); len(s.candidate) > limit {
		return fmt.Sprintf("longer than %d bytes", limit)
	}
	if found := judge.BadPlaceholder(s.candidate, s.original); found != "" {
		return fmt.Sprintf("the placeholder %.40s is unknown or repeated", found)
	}
	return ""
}

// Copies says what the candidate has of a run, or is empty. The answer may go to the writer, so
// it holds nothing of the run.
func (s *Screen) Copies(r *run.Run, l label.Label) string {
	const quotesRun = "quotes a run"
	if s.names(r.ID) || s.names(r.Task) {
		return "names a run or a task"
	}
	if s.quotes(l.Detail) || s.quotes(l.Expected) {
		return "quotes a checker"
	}
	var whole strings.Builder
	whole.WriteString(r.Instruction)
	for _, step := range r.Steps {
		for _, text := range []string{step.Thought, step.Message, step.Action, step.Observation} {
			whole.WriteString(text)
		}
	}
	whole.WriteString(r.FinalMessage)
	if s.quotes(whole.String()) {
		return quotesRun
	}
	instruction := letters(r.Instruction)
	if len(instruction) >= phraseBytes/2 && strings.Contains(s.candidateLetters, instruction) &&
		!strings.Contains(s.originalLetters, instruction) {
		s.instructions[instruction] = true
	}
	if len(s.instructions) > mostInstructions {
		return quotesRun
	}
	return ""
}

func (s *Screen) quotes(text string) bool { return s.passages.anyIn(letters(text), passageBytes) }

func (s *Screen) names(id string) bool {
	return isDistinctive(id) && hasWord(s.candidate, id) && !hasWord(s.original, id)
}

// isDistinctive is false for an id such as "3" or "refund", which any prompt may hold by chance.
func isDistinctive(id string) bool {
	const leastDigits, leastCompound = 5, 10
	hasDigit, hasLetter := strings.ContainsFunc(id, unicode.IsDigit), strings.ContainsFunc(id, unicode.IsLetter)
	return hasDigit && (hasLetter || len(id) >= leastDigits) ||
		len(id) >= leastCompound && strings.ContainsAny(id, "_-/.:")
}

func hasWord(text, word string) bool {
	inWord := func(r rune) bool { return unicode.IsDigit(r) || r < utf8.RuneSelf && unicode.IsLetter(r) }
	for from := 0; ; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return false
		}
		before, _ := utf8.DecodeLastRuneInString(text[:from+at])
		after, _ := utf8.DecodeRuneInString(text[from+at+len(word):])
		if !inWord(before) && !inWord(after) {
			return true
		}
		from += at + 1
	}
}
