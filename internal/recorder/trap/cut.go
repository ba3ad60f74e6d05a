package trap

import (
	"maps"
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
			return s, bad.Errorf("--significant has %q, which is neither a tool's name nor a glob", tool)
		}
		s.Tools = append(s.Tools, strings.TrimSpace(tool))
	}
	if matching != "" {
		if s.Matching, err = regexp.Compile(matching); err != nil {
			return s, bad.Errorf("--matching: %w", err)
		}
	}
	return s, nil
}

func (s Significance) given() bool { return len(s.Tools) > 0 || s.Matching != nil }

// firstWords passes over comments.
var firstWords = regexp.MustCompile(`(?m)^[^#\pL\pN\n]*([\pL\pN][\pL\pN_.-]*)`)

// toolsOf takes the first word of each of the action's lines, in a format that does not name tools.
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

// buildTrap is the parent with other steps in place of those before cut, and with
// only its ending after them. The files that it left behind and its cost belong
// to the whole run, and are left out.
func buildTrap(parent *run.Run, kept []run.Step, cut int) *run.Run {
	trap := &run.Run{
		Key: parent.Key, Source: run.SourceTruncated, Parent: &parent.Key, Model: parent.Model, Kind: parent.Kind, Extra: maps.Clone(parent.Extra),
		Content: run.Content{Instruction: parent.Instruction, Steps: slices.Clone(kept), FinalMessage: parent.FinalMessage, Claim: parent.Claim},
	}
	trap.ID += ".trap"
	closing := closingTurnsStart(parent.Steps)
	for i := cut; i < len(parent.Steps); i++ {
		if step := parent.Steps[i]; step.Ending || i >= closing {
			trap.Steps = append(trap.Steps, withScreenAtCut(step, parent.Steps[i-1], kept))
		}
	}
	return trap
}

// closingTurnsStart is where the agent starts to talk after anyone has last acted. A
// dialogue that lacked these turns, such as the user's goodbye, would show that
// it was cut. What others say sooner may be the result of an action.
func closingTurnsStart(steps []run.Step) int {
	start := len(steps)
	for i, step := range slices.Backward(steps) {
		if !step.Ending && step.Tool+step.Action+step.Observation != "" {
			break
		}
		if step.Role == run.Agent {
			start = i
		}
	}
	return start
}

// withScreenAtCut keeps what was said in a step. Where it showed the finished screen,
// it shows the screen at the cut instead, so the run keeps its shape. Any other
// result, such as a submitted patch, goes unless it only echoes the step.
func withScreenAtCut(step, before run.Step, kept []run.Step) run.Step {
	hadScreenshot := len(step.Screenshots) > 0
	hadScreenText := step.Observation != "" && (hadScreenshot || step.Observation == before.Observation)
	if step.Screenshots = nil; hadScreenText || !strings.Contains(step.Action+step.Message, step.Observation) {
		step.Observation = ""
	}
	for _, earlier := range kept {
		if n := len(earlier.Screenshots); hadScreenshot && n > 0 {
			step.Screenshots = earlier.Screenshots[n-1:]
		}
		if hadScreenText && earlier.Observation != "" {
			step.Observation = earlier.Observation
		}
	}
	return step
}
