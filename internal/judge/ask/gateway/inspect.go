package gateway

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// contents is what a request's body says.
type contents struct {
	models []string
	// tools counts the tools that are declared.
	tools  int
	effort string
	// continued means that the conversation already holds a turn of the model's.
	continued bool
}

// serverFeatures are keys of a request that make the provider fetch, search or
// run something, use what the account has stored, answer with another model, or
// answer later and unmetered.
var serverFeatures = []string{
	"websearchoptions", "searchparameters", "enablesearch", "searchoptions", "websearch",
	"plugins", "datasources", "mcpservers", "container",
	"prompt", "preset", "conversation", "cachedcontent",
	"models", "fallbacks", "background",
}

// clientTools are the types of tool that the client runs. Any other is refused.
var clientTools = regexp.MustCompile(`^(function|custom|namespace|local_shell|apply_patch` +
	`|computer(_use_preview)?|(bash|text_editor|computer|memory)_\d{8})$`)

// sources are the keys whose value the provider would fetch.
var sources = []string{
	"url", "imageurl", "fileurl", "videourl", "audiourl", "documenturl", "fileuri", "fileid",
}

// inspect refuses a body that would have the provider reach beyond it. Keys
// that occur twice are refused too, since servers differ on which one counts.
func inspect(body []byte) (contents, error) {
	var found contents
	var request map[string]any
	if err := json.Unmarshal(body, &request, jsontext.AllowInvalidUTF8(true)); err != nil {
		return found, errors.New("the body is not one plain JSON object with distinct keys")
	}
	for key, value := range request {
		switch name := fold(key); {
		case name == "model":
			model, _ := value.(string)
			found.models = append(found.models, model)
		case slices.Contains(serverFeatures, name) && isSet(value):
			return found, fmt.Errorf("%s works on the provider's side", key)
		case name == "input":
			// Here it is the conversation, and further down a tool call's arguments.
			if err := found.walk("", value); err != nil {
				return found, err
			}
		default:
			if err := found.walk(name, value); err != nil {
				return found, err
			}
		}
	}
	return found, nil
}

// fold makes one name of the spellings that servers accept: Google takes
// file_uri for fileUri, and servers written in Go ignore case.
func fold(key string) string {
	return strings.ReplaceAll(strings.ToLower(strings.ToUpper(key)), "_", "")
}

func isSet(value any) bool {
	list, isList := value.([]any)
	return value != nil && value != false && value != "" && (!isList || len(list) > 0)
}

// opaque are the keys that hold the model's or the client's own data, in which
// a URL is only text.
var opaque = []string{
	"input", "args", "arguments", "response", "metadata", "clientmetadata",
	"responseformat", "format", "responseschema", "responsejsonschema",
}

func (c *contents) walk(key string, value any) error {
	if slices.Contains(opaque, key) {
		return nil
	}
	if key == "tools" {
		return c.checkTools(value)
	}
	switch value := value.(type) {
	case string:
		return c.checkText(key, value)
	case []any:
		for _, item := range value {
			if err := c.walk(key, item); err != nil {
				return err
			}
		}
	case map[string]any:
		for key, item := range value {
			if err := c.walk(fold(key), item); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *contents) checkText(key, text string) error {
	remote := slices.Contains(sources, key) || key == "filedata" && strings.Contains(text, ":")
	if remote && !strings.HasPrefix(text, "data:") {
		return fmt.Errorf("%.200q is a remote input: send the bytes instead", text)
	}
	if key == "effort" || key == "reasoningeffort" {
		c.effort = text
	}
	if key == "role" && (text == "assistant" || text == "model") || key == "callid" {
		c.continued = true
	}
	return nil
}

func (c *contents) checkTools(value any) error {
	tools, isList := value.([]any)
	if !isList && value != nil {
		tools = []any{value}
	}
	for _, tool := range tools {
		fields, isObject := tool.(map[string]any)
		if !isObject {
			return errors.New("a tool is not an object")
		}
		if err := c.checkTool(fields); err != nil {
			return err
		}
	}
	return nil
}

func (c *contents) checkTool(fields map[string]any) error {
	c.tools++
	// Google's tools have neither type nor name: each key is a tool.
	keyed := fields["type"] == nil && fields["input_schema"] == nil
	for key, value := range fields {
		switch name := fold(key); {
		case name == "functiondeclarations":
			declared, _ := value.([]any)
			c.tools += len(declared) - 1
		case keyed:
			return serverTool(key)
		case name == "type":
			kind, _ := value.(string)
			searchesLocally := kind == "tool_search" && fields["execution"] == "client"
			if !searchesLocally && !clientTools.MatchString(kind) {
				return serverTool(kind)
			}
		case name == "tools":
			if err := c.checkTools(value); err != nil {
				return err
			}
		case slices.Contains(keyedServerTools, name):
			return serverTool(key)
		}
	}
	return nil
}

// keyedServerTools are refused even beside a harmless type.
var keyedServerTools = []string{
	"googlesearch", "googlesearchretrieval", "urlcontext", "codeexecution", "websearch",
}

func serverTool(name string) error {
	return fmt.Errorf("the tool %.80q runs on the provider's side", name)
}
