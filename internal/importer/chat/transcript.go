package chat

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer/attach"
	"github.com/overrule/overrule/internal/importer/scan"
)

// Transcript builds a run's steps, pairing each tool's result with its call.
type Transcript struct {
	Steps    []run.Step
	Attacher *attach.Attacher

	// waiting are the calls of the latest turn that have no result yet, in order.
	waiting    []int
	stepOfCall map[string]int
}

// Add appends a message. A role that it does not know is an error.
func (t *Transcript) Add(m *Message) error {
	switch strings.ToLower(m.Role) {
	case "assistant", "agent", "ai", "model":
		t.addTurn(run.Agent, m)
	case "user", "human":
		t.addTurn(run.User, m)
	case "system", "developer":
		t.addTurn(run.System, m)
	case "tool", "function":
		t.AddResult(string(m.ToolCallID), m.Content)
	case "":
		return t.addItem(m)
	default:
		return fmt.Errorf("a message has the role %.40q: use system, user, assistant or tool",
			m.Role)
	}
	return nil
}

// addItem adds an item of the Responses API, which has a type and no role.
func (t *Transcript) addItem(m *Message) error {
	switch {
	case m.Type == "reasoning":
		if thought := m.Summary.Text(); thought != "" {
			t.Steps = append(t.Steps, run.Step{Thought: thought})
		}
	case strings.HasSuffix(m.Type, "_call_output"):
		t.AddResult(string(m.CallID), m.Output)
	case strings.HasSuffix(m.Type, "_call"):
		tool := cmp.Or(string(m.Name), strings.TrimSuffix(m.Type, "_call"))
		arguments := string(cmp.Or(m.Arguments, m.Input, m.Action))
		t.AddToolCall(string(m.CallID), run.Step{Tool: tool, Action: arguments})
	case m.Output.Text() != "":
		return t.addResponse(m.Output)
	default:
		return errors.New("a message has no role")
	}
	return nil
}

// addResponse adds the items of a whole response, which Content has kept as JSON text.
func (t *Transcript) addResponse(output Content) error {
	for i := range output {
		if output[i].Type != "" {
			continue
		}
		var item Message
		err := scan.Unmarshal([]byte(output[i].Text), &item)
		if err == nil {
			err = t.Add(&item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addTurn adds one message. Its reasoning and text go on the step of the next tool call in
// it, or else on a step of their own.
func (t *Transcript) addTurn(role run.Role, m *Message) {
	if role == run.Agent {
		t.waiting = t.waiting[:0]
	}
	step := run.Step{
		Role:    role,
		Thought: string(cmp.Or(m.ReasoningContent, m.Reasoning)),
		Message: string(m.Refusal),
	}
	call := func(id, tool, arguments string) {
		step.Tool, step.Action = tool, arguments
		t.AddToolCall(id, step)
		step = run.Step{Role: role}
	}
	for i := range m.Content {
		switch part := &m.Content[i]; {
		case part.isToolCall():
			call(string(part.ID), part.Name, string(part.Input))
		case part.isToolResult():
			t.AddResult(string(part.ToolUseID), part.result())
		case part.isImage():
			t.addImage(&step, part)
		case !part.isReasoning():
			step.Message = JoinLines(step.Message, string(part.Text))
		case !part.Redacted:
			thought := string(cmp.Or(part.Thinking, part.Reasoning, part.Text))
			step.Thought = JoinLines(step.Thought, thought)
		}
	}
	for _, c := range m.ToolCalls {
		arguments := string(cmp.Or(c.Function.Arguments, c.Arguments))
		call(string(c.ID), cmp.Or(c.Function.Name, c.Name), arguments)
	}
	if m.FunctionCall != nil {
		call("", m.FunctionCall.Name, string(m.FunctionCall.Arguments))
	}
	if step.Message != "" || step.Thought != "" || len(step.Screenshots) > 0 {
		t.Steps = append(t.Steps, step)
	}
}

// AddToolCall appends a step that awaits a result. The id may be empty.
func (t *Transcript) AddToolCall(id string, step run.Step) {
	if id != "" {
		if t.stepOfCall == nil {
			t.stepOfCall = map[string]int{}
		}
		t.stepOfCall[id] = len(t.Steps)
	}
	t.waiting = append(t.waiting, len(t.Steps))
	t.Steps = append(t.Steps, step)
}

// AddResult gives content to the call that has the id. Without an id it goes to the oldest
// call that has no result yet. A result that has no call becomes a step of its own.
func (t *Transcript) AddResult(id string, content Content) {
	at, called := t.stepOfCall[id]
	switch {
	case called && (t.Steps[at].Observation == "" || len(t.waiting) == 0):
	case len(t.waiting) > 0 && (called || id == "" || len(t.stepOfCall) == 0):
		at = t.waiting[0]
	default:
		at = len(t.Steps)
		t.Steps = append(t.Steps, run.Step{Role: run.System})
	}
	t.waiting = slices.DeleteFunc(t.waiting, func(step int) bool { return step == at })
	t.AddObservation(at, content)
}

// AddObservation adds content to what a step observed.
func (t *Transcript) AddObservation(at int, content Content) {
	step := &t.Steps[at]
	step.Observation = JoinLines(step.Observation, content.Text())
	for i := range content {
		if content[i].isImage() {
			t.addImage(step, &content[i])
		}
	}
}

func (t *Transcript) addImage(step *run.Step, part *Part) {
	if source := cmp.Or(part.Source, part.ImageURL, part.Image); source != "" {
		t.Attacher.AddScreenshot(step, string(source))
	} else {
		t.Attacher.Brokenf("a message names an image and does not hold it")
	}
}

// JoinLines puts two texts on lines of their own. Either may be empty.
func JoinLines(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n" + second
}

// FoldReplies turns text into actions, for agents that write commands in their messages
// and get the output back as a user's message. The function command splits a message into
// its command, if any, and the rest.
func FoldReplies(steps []run.Step, command func(text string) (action, rest string)) []run.Step {
	var folded []run.Step
	awaited := false
	for _, step := range steps {
		if awaited && step.Role == run.User && step.Tool == "" {
			last := &folded[len(folded)-1]
			last.Observation = step.Message
			last.Screenshots = append(last.Screenshots, step.Screenshots...)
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
