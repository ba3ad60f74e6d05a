// Package decoded reads the chats that trainers keep as text, decoded from a model's tokens.
package decoded

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/importer/chat"
	"github.com/overrule/overrule/internal/importer/scan"
)

// Rollout reads a prompt and its completion, each of which is messages or text.
// The prompt decides which, since a model may write text that spells messages.
func Rollout(prompt, completion gjson.Result) (c chat.Conversation) {
	switch {
	case !isText(prompt):
		c.Prompt = chat.MessagesOf(prompt).WithRole("user").WithTagsRead()
	case completion.Type != gjson.String:
		c = SingleTurn(prompt.Str, "")
	case isChat(prompt.Str):
		return Conversation(prompt.Str, completion.Str)
	default:
		return SingleTurn(prompt.Str, completion.Str)
	}
	c.Messages = chat.MessagesOf(completion).WithRole("assistant").WithTagsRead()
	return c
}

// IsTemplated reports whether a prompt is a text that a chat template has written.
func IsTemplated(prompt gjson.Result) bool {
	return isText(prompt) && isChat(anyToken().ReplaceAllString(prompt.Str, ""))
}

func isText(value gjson.Result) bool {
	return value.Type == gjson.String && !chat.LooksLikeMessages(scan.Unquoted(value))
}

// Conversation reads a prompt and its completion, which have no special tokens.
// The completion may have turns of tools.
func Conversation(prompt, completion string) chat.Conversation {
	given, started := splitPrompt(prompt)
	own := splitCompletion(started + strings.TrimPrefix(completion, "assistant\n"))
	return chat.Conversation{Prompt: given.WithTagsRead(), Messages: own.WithTagsRead()}
}

// SingleTurn reads a prompt that may have its special tokens, and a completion that the model
// alone wrote. What looks like a tool's result in that is the model's invention, and stays text.
func SingleTurn(prompt, completion string) chat.Conversation {
	if bare := anyToken().ReplaceAllString(prompt, ""); isChat(bare) {
		prompt = bare
	}
	given, started := splitPrompt(prompt)
	own := chat.Messages{message("assistant", started+completion)}
	return chat.Conversation{Prompt: given.WithTagsRead(), Messages: own.WithTagsRead()}
}

// isChat reports whether a prompt is a chat without its special tokens.
func isChat(prompt string) bool {
	given, _ := splitPrompt(prompt)
	return len(given) > 1 || given[0].Content.Text() != prompt
}

// A chat that is decoded without its special tokens has each role's name before its
// text: on a line of its own, or in Llama's template before an empty line.
var (
	roleLine  = regexp.MustCompile(`(?:^|\n)(system|user|assistant|model|tool)\n`)
	llamaRole = regexp.MustCompile(`(system|user|assistant|ipython)\n\n`)
)

// splitPrompt returns a prompt's messages, and the start of the reply if the template
// writes one. A text that is no such chat is one message.
func splitPrompt(text string) (prompt chat.Messages, started string) {
	roles := roleLine
	if !strings.Contains(text, "\nassistant\n") && !strings.Contains(text, "\nmodel\n") {
		roles = llamaRole
	}
	marks := inTurn(text, roles.FindAllStringSubmatchIndex(text, -1))
	hasUser := false
	for i, at := range marks {
		role, end := text[at[2]:at[3]], len(text)
		if i+1 < len(marks) {
			end = marks[i+1][0]
		} else if role == "assistant" || role == "model" {
			started = strings.TrimLeft(text[at[1]:], "\n")
			break
		}
		said := strings.TrimSpace(text[at[1]:end])
		prompt = append(prompt, message(role, said))
		hasUser = hasUser || role == "user" && said != ""
	}
	if !hasUser || marks[0][0] != 0 {
		return chat.Messages{message("user", text)}, ""
	}
	return prompt, started
}

// inTurn leaves out the marks of roles that cannot speak there, which are words of a message.
func inTurn(text string, marks [][]int) (kept [][]int) {
	if len(marks) == 0 {
		return nil
	}
	roleAt := func(at []int) string { return text[at[2]:at[3]] }
	agent, before := roleAt(marks[len(marks)-1]), ""
	for _, at := range marks {
		role := roleAt(at)
		fits := role != before
		switch role {
		case "system":
			fits = at[0] == 0
		case "assistant", "model":
			fits = fits && role == agent
		case "tool", "ipython":
			fits = before == agent || before == role
		}
		if fits {
			kept, before = append(kept, at), role
		}
	}
	return kept
}

// toolTurn is the tools' results within an output. Other turns are not split off, since
// the model may itself write a role's name.
var toolTurn = regexp.MustCompile(
	`(?s)(?:user|tool)\s+(<tool_response>.*?</tool_response>)\s*(?:assistant\n|$)`)

func splitCompletion(text string) (completion chat.Messages) {
	from := 0
	for _, at := range toolTurn.FindAllStringSubmatchIndex(text, -1) {
		completion = append(completion,
			message("assistant", text[from:at[0]]), message("tool", text[at[2]:at[3]]))
		from = at[1]
	}
	return append(completion, message("assistant", text[from:]))
}

func message(role, text string) chat.Message {
	return chat.Message{Role: role, Content: chat.TextContent(text)}
}
