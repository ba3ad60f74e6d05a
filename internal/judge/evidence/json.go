package evidence

import (
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxInlineBytes bounds the content of the files in one JSON document.
const maxInlineBytes = 32 << 20

// document is the evidence as programs get it. Users' scripts rely on its keys,
// and every key is always there so that they need not test for it.
type document struct {
	Schema       int            `json:"schema"`
	Instruction  string         `json:"instruction"`
	Steps        []documentStep `json:"steps"`
	FinalMessage string         `json:"final_message"`
	Claimed      *bool          `json:"claimed"`
	Files        []documentFile `json:"files"`
	Cut          Cut            `json:"cut"`
}

type documentStep struct {
	Number      int             `json:"number"`
	Role        string          `json:"role"`
	Thought     string          `json:"thought"`
	Message     string          `json:"message"`
	Tool        string          `json:"tool"`
	Action      string          `json:"action"`
	Observation string          `json:"observation"`
	Screenshots []documentImage `json:"screenshots"`
}

type documentImage struct {
	MediaType string `json:"media_type"`
	Path      string `json:"path,omitzero"`
	Base64    []byte `json:"base64,omitzero"`
}

type documentFile struct {
	Path   string  `json:"path"`
	Size   int64   `json:"size"`
	Text   *string `json:"text,omitzero"`
	Base64 []byte  `json:"base64,omitzero"`
}

// JSON is the evidence in one self-contained object, with screenshots and files
// inline. An error means that the evidence is broken.
func (e *Evidence) JSON() ([]byte, error) { return e.document(true) }

func (e *Evidence) document(inline bool) ([]byte, error) {
	doc := document{
		Schema:       1,
		Instruction:  e.Instruction,
		FinalMessage: e.FinalMessage,
		Claimed:      e.claimed(),
		Cut:          e.Cut,
	}
	images := 0
	for _, step := range e.Steps {
		shown := documentStep{
			Number: step.Number, Role: step.Role, Thought: step.Thought, Message: step.Message,
			Tool: step.Tool, Action: step.Action, Observation: step.Observation,
		}
		for _, screenshot := range step.Screenshots {
			images++
			image := documentImage{MediaType: screenshot.MediaType, Base64: screenshot.Data}
			if !inline {
				image.Path, image.Base64 = screenshotPath(images, screenshot), nil
			}
			shown.Screenshots = append(shown.Screenshots, image)
		}
		doc.Steps = append(doc.Steps, shown)
	}
	room := int64(maxInlineBytes)
	for _, file := range e.Files {
		shown := documentFile{Path: file.Path, Size: file.Size}
		if inline && file.Size <= room {
			room -= file.Size
			data, err := e.ReadFile(file)
			if err != nil {
				return nil, err
			}
			if utf8.Valid(data) {
				shown.Text = new(string(data))
			} else {
				shown.Base64 = data
			}
		}
		doc.Files = append(doc.Files, shown)
	}
	return json.Marshal(doc, jsontext.AllowInvalidUTF8(true), jsontext.Multiline(!inline))
}
