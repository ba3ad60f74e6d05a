// Package verl reads the rollouts that verl dumps during training and validation. They
// have no label, since their score is the reward under test.
package verl

import (
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/chat"
	"github.com/overrule/overrule/internal/importer/columns"
	"github.com/overrule/overrule/internal/importer/decoded"
	"github.com/overrule/overrule/internal/importer/native"
)

// Format is verl's.
var Format = importer.Format{Name: "verl", Find: find, TakesColumns: true}

func find(t *importer.Tree) []importer.Source {
	return t.FileSources(func(_ string, shape importer.Shape) bool {
		return shape["input"] == '"' && shape["output"] == '"' && shape.Has("score") &&
			(shape.Has("step") || shape.Has("gts")) && !shape.HasVerdicts()
	}, func(r *importer.Reader, name string) error {
		return native.ReadLayout(r, name, native.Layout{Read: Read})
	})
}

// Read gives what one rollout holds.
func Read(record gjson.Result) (native.Defaults, error) {
	input, output := columns.Get(record, "input"), columns.Get(record, "output")
	if !input.Exists() || !output.Exists() {
		return native.Defaults{}, errors.New("the rollout lacks its input or its output")
	}
	conversation := decoded.Conversation(columns.Text(input), columns.Text(output))
	addImages(conversation.Prompt, record.Get("images"))
	return native.Defaults{
		Conversation: conversation,
		Salt:         record.Get("step").String(),
		Task:         "verl/" + importer.Digest(columns.Text(input)),
		Columns:      map[string]string{"input": "", "output": ""},
	}, nil
}

// addImages gives the user's last message the prompt's images, which decoding leaves out.
func addImages(prompt chat.Messages, images gjson.Result) {
	if !images.IsArray() {
		return
	}
	for i, message := range slices.Backward(prompt) {
		if message.Role != "user" {
			continue
		}
		for _, image := range images.Array() {
			prompt[i].Content = append(prompt[i].Content, chat.ImagePart(image))
		}
		return
	}
}
