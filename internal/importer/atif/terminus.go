package atif

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer/chat"
	"github.com/overrule/overrule/internal/importer/scan"
)

// Terminus is the one Harbor agent that makes a claim, through this call.
const terminusDone = "mark_task_complete"

var doneTag = regexp.MustCompile(`(?i)<task_complete>\s*true\s*</task_complete>`)

// parseTerminus finds the calls in a reply that was stored as the model wrote it.
func (s *step) parseTerminus() {
	if len(s.Calls) > 0 {
		return
	}
	text := s.Message.Text()
	if doneTag.MatchString(text) {
		s.Calls = []toolCall{{Name: terminusDone}}
		return
	}
	reply := text[max(strings.Index(text, "{"), 0):]
	reply = reply[:strings.LastIndex(reply, "}")+1]
	if !gjson.Valid(reply) || !gjson.Get(reply, "commands").IsArray() {
		return
	}
	analysis, plan := gjson.Get(reply, "analysis").String(), gjson.Get(reply, "plan").String()
	s.Message = chat.TextContent(chat.JoinLines(analysis, plan))
	for _, command := range gjson.Get(reply, "commands").Array() {
		s.Calls = append(s.Calls, toolCall{
			Name: "bash_command", Arguments: scan.Text(command.Get("@ugly").Raw),
		})
	}
	if gjson.Get(reply, "task_complete").Bool() {
		s.Calls = append(s.Calls, toolCall{Name: terminusDone})
	}
}

// markTerminus marks the done call of a turn. If the turn also ran commands, their output
// stays with them, while the agent's text and the request to confirm move to the done
// call.
func markTerminus(turn []run.Step) {
	at := slices.IndexFunc(turn, func(s run.Step) bool { return s.Tool == terminusDone })
	if at < 0 {
		return
	}
	done := &turn[at]
	done.Ending = true
	if at == 0 {
		return
	}
	done.Message, done.Thought = turn[0].Message, turn[0].Thought
	turn[0].Message, turn[0].Thought = "", ""
	// The one observation is linked to the command where there is only one, and
	// otherwise to no call.
	all := chat.JoinLines(turn[at-1].Observation, done.Observation)
	output, _, _ := strings.Cut(all, "Are you sure you want to mark the task as complete")
	turn[at-1].Observation, done.Observation = output, all[len(output):]
}

// unwrapTerminus takes the task out of the prompt around it, and reads the claim.
func unwrapTerminus(c *run.Content) {
	if _, task, wrapped := strings.Cut(c.Instruction, "Task Description:\n"); wrapped {
		if end := strings.LastIndex(task, "Current terminal state:"); end >= 0 {
			terminal := run.Step{Role: run.System, Observation: strings.TrimSpace(task[end:])}
			c.Steps = slices.Insert(c.Steps, 0, terminal)
			task = task[:end]
		}
		c.Instruction = strings.TrimSpace(task)
	}
	c.Claim = run.ClaimNone
	for _, s := range slices.Backward(c.Steps) {
		if s.Role == run.Agent {
			if s.Tool == terminusDone {
				c.Claim = run.ClaimSuccess
			}
			return
		}
	}
}
