package modeltest

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/data/config"
)

type object = map[string]any

var formats = map[config.API]struct {
	whole  func(Response, Request) object
	events func(Response, Request) []object
}{
	config.Chat:      {chatWhole, chatEvents},
	config.Responses: {responsesWhole, responsesEvents},
	config.Messages:  {messagesWhole, messagesEvents},
	config.Gemini:    {geminiWhole, geminiEvents},
}

func encode(value any) string {
	data, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(fmt.Sprintf("modeltest: the script's response is not JSON: %v", err))
	}
	return string(data)
}

func eventStream(api config.API, events []object) string {
	var stream strings.Builder
	for _, event := range events {
		if name, named := event["type"].(string); named {
			stream.WriteString("event: " + name + "\n")
		}
		stream.WriteString("data: " + encode(event) + "\n\n")
	}
	if api == config.Chat {
		stream.WriteString("data: [DONE]\n\n")
	}
	return stream.String()
}

func failure(api config.API, status int, code, message string) object {
	switch api {
	case config.Messages:
		return object{"type": "error", "error": object{"type": code, "message": message}}
	case config.Gemini:
		return object{"error": object{"code": status, "status": code, "message": message}}
	default:
		return object{"error": object{"type": code, "code": code, "message": message}}
	}
}

// with is a copy of an object with some keys changed.
func with(base, changes object) object {
	changed := maps.Clone(base)
	maps.Copy(changed, changes)
	return changed
}

func callID(req Request, i int) string { return fmt.Sprintf("call_%d_%d", req.Index, i) }

// alternatives lists Top, with the names that a format gives to a token's fields.
func (r Response) alternatives(logprob string) (chosen object, top []object) {
	for _, token := range slices.Sorted(maps.Keys(r.Top)) {
		top = append(top, object{"token": token, logprob: math.Log(r.Top[token])})
	}
	return object{"token": r.Text, logprob: math.Log(max(r.Top[r.Text], 1e-9))}, top
}
