package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/steps"
)

// ReadEvents makes steps of what an agent judge's CLI printed, which is a JSON event on each
// line. It skips other lines and events, so the page shows the transcript as it is too.
func ReadEvents(transcript string) []run.Step {
	r := eventReader{calls: map[string]int{}}
	for line := range strings.Lines(transcript) {
		if event, ok := steps.ParseObject(strings.TrimSpace(line)); ok {
			r.read(event)
		}
	}
	return r.steps
}

type eventReader struct {
	steps []run.Step
	// calls has the step of each call's id.
	calls map[string]int
}

func (r *eventReader) read(event gjson.Result) {
	kind, part := event.Get("type").Str, event.Get("part")
	switch {
	case event.Get("message.content").IsArray(): // Claude Code
		r.readContent(event.Get("message.content"), kind == "assistant")
	case kind == "item.completed": // Codex
		r.readItem(event.Get("item"))
	case part.Get("type").Str == "tool": // OpenCode
		r.call("", part.Get("tool").Str, part.Get("state.input").Raw)
		r.answer("", part.Get("state.output").Str+part.Get("state.error").Str)
	case part.Exists():
		r.say(part.Get("text").Str, kind == "reasoning")
	case kind == "text" || kind == "thought": // Grok
		r.say(event.Get("data").Str, kind == "thought")
	case kind == "tool_call":
		r.call(event.Get("toolCallId").Str, event.Get("toolName").Str, event.Get("rawInput").Raw)
	case kind == "tool_call_update" && event.Get("status").Str != "":
		r.answer(event.Get("toolCallId").Str, textOf(event.Get("content.#.content")))
	case kind == "tool_use": // Gemini CLI
		r.call(event.Get("tool_id").Str, event.Get("tool_name").Str, event.Get("parameters").Raw)
	case kind == "tool_result":
		output := cmp.Or(event.Get("output").Str, event.Get("error.message").Str)
		r.answer(event.Get("tool_id").Str, output)
	case event.Get("role").Str == "assistant": // Gemini CLI and Kimi
		r.say(event.Get("reasoning_content").Str, true)
		r.say(textOf(event.Get("content")), false)
		for _, call := range event.Get("tool_calls").Array() {
			r.call(call.Get("id").Str, call.Get("function.name").Str, call.Get("function.arguments").Str)
		}
	case event.Get("role").Str == "tool":
		r.answer(event.Get("tool_call_id").Str, textOf(event.Get("content")))
	}
}

func (r *eventReader) readContent(content gjson.Result, byAgent bool) {
	for _, block := range content.Array() {
		switch kind := block.Get("type").Str; {
		case kind == "tool_use":
			r.call(block.Get("id").Str, block.Get("name").Str, block.Get("input").Raw)
		case kind == "tool_result":
			r.answer(block.Get("tool_use_id").Str, textOf(block.Get("content")))
		case byAgent && (kind == "text" || kind == "thinking"):
			r.say(block.Get(kind).Str+"\n\n", kind == "thinking")
		}
	}
}

func (r *eventReader) readItem(item gjson.Result) {
	switch kind := item.Get("type").Str; kind {
	case "reasoning", "agent_message":
		r.say(item.Get("text").Str+"\n\n", kind == "reasoning")
	case "command_execution":
		r.call("", "", item.Get("command").Str)
		r.answer("", item.Get("aggregated_output").Str)
	default:
		r.call("", kind, item.Raw)
	}
}

// open is the step that the agent is still speaking in. A call closes it.
func (r *eventReader) open() *run.Step {
	if len(r.steps) == 0 || r.steps[len(r.steps)-1].Acts() {
		r.steps = append(r.steps, run.Step{})
	}
	return &r.steps[len(r.steps)-1]
}

// say adds to the present step, since some CLIs print a message a word at a time.
func (r *eventReader) say(text string, thinking bool) {
	switch {
	case text == "":
	case thinking:
		r.open().Thought += text
	default:
		r.open().Message += text
	}
}

func (r *eventReader) call(id, tool, arguments string) {
	step := r.open()
	step.Tool, step.Action = tool, arguments
	r.calls[id] = len(r.steps) - 1
}

// answer replaces any earlier result, which was the output so far.
func (r *eventReader) answer(id, result string) {
	if at, found := r.calls[id]; found {
		r.steps[at].Observation = result
	}
}

// textOf is a string, or the texts and pictures in a list of parts.
func textOf(content gjson.Result) string {
	if parts, ok := steps.ParseJSON(content.Str); ok && parts.Get("0.type").Str == "text" {
		content = parts
	}
	if !content.IsArray() {
		return content.String()
	}
	var texts []string
	for _, part := range content.Array() {
		texts = append(texts, cmp.Or(part.Get("text").Str, pictureMark().FindString(part.Raw)))
	}
	return strings.Join(texts, "\n")
}
