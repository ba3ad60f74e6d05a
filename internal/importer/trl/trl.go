// Package trl reads the completions that TRL's GRPOTrainer and RLOOTrainer log. They have
// no label, since their rewards are what is under test.
package trl

import (
	"errors"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/chat"
	"github.com/overrule/overrule/internal/importer/decoded"
	"github.com/overrule/overrule/internal/importer/native"
)

// Format is TRL's.
var Format = importer.Format{Name: "trl", Find: find, TakesColumns: true}

func find(t *importer.Tree) []importer.Source {
	return t.FileSources(func(_ string, shape importer.Shape) bool {
		return shape.Has("step", "prompt", "completion", "advantage") &&
			!shape.Has("example_id") && !shape.HasVerdicts()
	}, func(r *importer.Reader, name string) error {
		return native.ReadLayout(r, name, native.Layout{Read: Read})
	})
}

// Read gives what one rollout holds. Its prompt and its completion are messages or text.
func Read(record gjson.Result) (native.Defaults, error) {
	prompt, completion := record.Get("prompt"), record.Get("completion")
	if !prompt.Exists() || !completion.Exists() {
		return native.Defaults{}, errors.New("the rollout lacks its prompt or its completion")
	}
	conversation := decoded.Rollout(prompt, completion)
	return native.Defaults{
		Conversation: conversation,
		Salt:         record.Get("step").String(),
		Task:         "trl/" + taskOf(conversation.Prompt),
		Columns:      map[string]string{"prompt": "", "completion": ""},
	}, nil
}

// taskOf goes by what a prompt says, which is the same in a log and in a request.
func taskOf(prompt chat.Messages) string {
	var said []any
	for _, message := range prompt {
		said = append(said, message.Content.Text())
		for _, part := range message.Content {
			if part.Image != "" {
				said = append(said, part.Image)
			}
		}
	}
	return importer.Digest(said...)
}
