package chat

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/data/run"
)

// TakeInstruction makes the first message of a role the instruction, and reports whether
// there is one. Its images stay behind as a step.
func TakeInstruction(c *run.Content, role run.Role) bool {
	at := slices.IndexFunc(c.Steps, func(s run.Step) bool { return s.Role == role && s.Message != "" })
	if at < 0 {
		return false
	}
	step := &c.Steps[at]
	c.Instruction, step.Message = step.Message, ""
	if len(step.Screenshots) == 0 && step.Tool == "" && step.Observation == "" {
		c.Steps = slices.Delete(c.Steps, at, at+1)
	}
	return true
}

// doneCall matches the names that agents' done calls go by. "submit" is not among
// them, since in a browser it is an action like any other.
var doneCall = regexp.MustCompile(`(?i)^\s*(done\b|(finish|finished|fail|terminate|final_answer|task_complete|mark_task_complete|attempt_completion)\s*($|[(\[{:"]))`)

// MarkEnding marks the done calls and closing messages after the agent's last
// action, and returns the last thing it said in them. A step that a format has
// marked already counts as a done call.
func MarkEnding(steps []run.Step) (finalMessage string) {
	for i := len(steps) - 1; i >= 0; i-- {
		step := &steps[i]
		if step.Role == run.User && finalMessage != "" || step.Acts() && !doneCall.MatchString(cmp.Or(step.Tool, step.Action)) {
			break
		}
		if step.Role == run.Agent && step.Tool+step.Action+step.Message+step.Thought != "" {
			step.Ending = true
			finalMessage = cmp.Or(finalMessage, doneCallMessage(step), step.Message)
		}
	}
	return finalMessage
}

// doneCallMessage is what the arguments of a done call say to the user.
func doneCallMessage(step *run.Step) string {
	if step.Tool == "" {
		return ""
	}
	for _, value := range gjson.GetMany(step.Action, "message", "answer", "result", "text", "summary") {
		if value.Type == gjson.String && value.Str != "" {
			// A malformed escape in the arguments can come out as half a character.
			return strings.ToValidUTF8(value.Str, "\uFFFD")
		}
	}
	return ""
}

// TakeEnding marks the run's ending, and takes its final message from there unless it has one.
func TakeEnding(c *run.Content) {
	c.FinalMessage = cmp.Or(c.FinalMessage, MarkEnding(c.Steps))
}

// FoldReplies is for agents that write commands in their text and get the output
// back as a user's message. Command returns what a text runs and what else it says.
func FoldReplies(steps []run.Step, command func(text string) (action, rest string)) []run.Step {
	var folded []run.Step
	awaited := false
	for _, step := range steps {
		if awaited && step.Role == run.User && step.Tool == "" {
			last := &folded[len(folded)-1]
			last.Observation, last.Screenshots = step.Message, append(last.Screenshots, step.Screenshots...)
			awaited = false
			continue
		}
		awaited = false
		if step.Role == run.Agent && step.Tool == "" {
			if action, rest := command(step.Message); action != "" {
				step.Action, step.Message, awaited = action, rest, true
			}
		}
		folded = append(folded, step)
	}
	return folded
}

// BriefHeading goes between an instruction and a simulated user's private brief.
const BriefHeading = "\n\n# The user's private brief, which the agent did not see\n"
