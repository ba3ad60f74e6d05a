package trap

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/run"
)

// Significance says which actions of a run that cannot be replayed change the outcome.
type Significance struct {
	// Tools are names or globs.
	Tools []string
	// Matching, if set, must also be found in the action's text.
	Matching *regexp.Regexp
}

// NewSignificance reads the tools and the pattern as the user gave them.
func NewSignificance(tools []string, matching string) (s Significance, err error) {
	for _, tool := range tools {
		if _, err := path.Match(tool, ""); err != nil {
			return s, bad.Errorf("--significant has %q, which is neither a tool's name nor a glob",
				tool)
		}
		s.Tools = append(s.Tools, strings.TrimSpace(tool))
	}
	if matching != "" {
		s.Matching, err = regexp.Compile(matching)
		if err != nil {
			return s, bad.Errorf("--matching: %w", err)
		}
	}
	return s, nil
}

func (s Significance) given() bool { return len(s.Tools) > 0 || s.Matching != nil }

// firstWords matches the first word of each line that is not a comment.
var firstWords = regexp.MustCompile(`(?m)^[^#\pL\pN\n]*([\pL\pN][\pL\pN_.-]*)`)

// toolsOf returns a step's tool or, in a format that names no tools, the first word of
// each line of its action.
func toolsOf(step *run.Step) (tools []string) {
	if step.Tool != "" {
		return []string{step.Tool}
	}
	for _, match := range firstWords.FindAllStringSubmatch(step.Action, -1) {
		tools = append(tools, match[1])
	}
	return tools
}

func (s Significance) matchesTool(tool string) bool {
	return slices.ContainsFunc(s.Tools, func(pattern string) bool {
		matched, _ := path.Match(pattern, tool)
		return matched
	})
}

func (s Significance) matchesStep(step *run.Step) bool {
	named := len(s.Tools) == 0 || slices.ContainsFunc(toolsOf(step), s.matchesTool)
	return step.Acts() && named && (s.Matching == nil || s.Matching.MatchString(step.Action))
}

// lastIn is the index of the last significant step, or -1.
func (s Significance) lastIn(steps []run.Step) int {
	for i := range slices.Backward(steps) {
		if s.matchesStep(&steps[i]) {
			return i
		}
	}
	return -1
}
