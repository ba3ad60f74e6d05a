package transcript

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/data/steps"
)

// The usual names of tools' arguments.
var (
	pathNames    = []string{"path", "file_path", "filePath", "file", "filename"}
	oldTextNames = []string{"old_str", "old_string", "oldString", "oldText", "old_text"}
	newTextNames = []string{"new_str", "new_string", "newString", "newText", "new_text"}
)

const (
	// longestValue is the most that stands beside its name.
	longestValue = 100
	// deepest bounds the nesting that is laid out, since each level reads the text again.
	deepest = 6
	// mostBlocks are made of one text. Only a block can fold, so a text with more stays in one.
	mostBlocks = 60
)

// indent lays JSON out with its keys in their order and its numbers as they were written.
func indent(value gjson.Result) string {
	text := jsontext.Value(value.Raw)
	// Indenting deep JSON takes space in the square of its depth.
	if depthOf(value.Raw) > 10*deepest {
		return value.Raw
	}
	if err := text.Indent(jsontext.WithIndent("  "), jsontext.PreserveRawStrings(false)); err != nil {
		return value.Raw
	}
	return string(text)
}

// depthOf is how deep a text's brackets go, those in strings included.
func depthOf(text string) (most int) {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{', '[':
			depth++
			most = max(most, depth)
		case '}', ']':
			depth = max(depth-1, 0)
		}
	}
	return most
}

// mainArguments is a call's command and path, or else all its values.
func mainArguments(object gjson.Result) string {
	command, _ := steps.FirstString(object, steps.CommandNames)
	file, _ := steps.FirstString(object, pathNames)
	if command+file != "" {
		return command + " " + file
	}
	var values []string
	for _, value := range object.ForEach {
		values = append(values, Start(value.String()))
	}
	return strings.Join(values, ", ")
}

// action lays out a call's arguments, or a command.
func (p *Page) action(tool, action string) []Block {
	action = steps.Clean(action)
	if action == "" || action == "{}" {
		return nil
	}
	object, ok := steps.ParseObject(action)
	if !ok {
		return []Block{p.code(action, languageOfCommand(tool, action), codeShape)}
	}
	file, _ := steps.FirstString(object, pathNames)
	f := fields{Page: p, shape: codeShape, tool: tool, file: file}
	// The short arguments share a line with the tool's name, and its command needs none.
	var short, long []Block
	for _, b := range f.layOut(object) {
		if b.Value != "" {
			short = append(short, b)
		} else {
			long = append(long, b)
		}
	}
	if len(long) == 1 && slices.Contains(steps.CommandNames, long[0].Name) {
		long[0].Name = ""
	}
	return append(short, long...)
}

func languageOfCommand(tool, command string) string {
	tool = strings.ToLower(tool)
	if strings.Contains(tool, "python") || strings.Contains(command, "pyautogui.") {
		return "python"
	}
	return "bash"
}

// code lays out a text in a language, or as a diff if it is one.
func (p *Page) code(text, language string, s shape) Block {
	if diff := parseDiff(text, mostDiffLinesInStep); diff != nil {
		return Block{Diff: diff}
	}
	t := p.text(text, s)
	t.Language = language
	return Block{Text: t}
}

// fields lays out the values of a JSON document one by one, so that a string of several
// lines is shown as those lines.
type fields struct {
	*Page
	shape shape
	// tool and file say what language a string is in.
	tool, file string
	blocks     []Block
}

func (f *fields) layOut(document gjson.Result) []Block {
	room := f.room
	if f.addAll("", document, 0); len(f.blocks) <= mostBlocks {
		return f.blocks
	}
	f.room = room
	return []Block{{Text: f.json(document, f.shape)}}
}

func (p *Page) json(value gjson.Result, s shape) *Text {
	t := p.text(indent(value), s)
	t.Language = "json"
	return t
}

func (f *fields) addAll(prefix string, parent gjson.Result, depth int) {
	change := f.change(parent)
	for key, value := range parent.ForEach {
		if len(f.blocks) > mostBlocks {
			return
		}
		name := strings.TrimPrefix(prefix+"."+key.Str, ".")
		if parent.IsArray() {
			name = fmt.Sprintf("%s[%d]", prefix, key.Int())
		}
		f.add(name, key.Str, value, depth)
		changed := slices.Contains(oldTextNames, key.Str) || slices.Contains(newTextNames, key.Str)
		if change != nil && changed && value.Type == gjson.String {
			f.blocks[len(f.blocks)-1].Closed = true
		}
	}
	if change != nil {
		f.blocks = append(f.blocks, Block{Diff: change})
	}
}

// change is the diff of an edit that replaces one text with another.
func (f *fields) change(object gjson.Result) *Diff {
	before, hasOld := steps.FirstString(object, oldTextNames)
	after, hasNew := steps.FirstString(object, newTextNames)
	if !hasOld || !hasNew {
		return nil
	}
	return replacement(f.file, before, after)
}

func (f *fields) add(name, key string, value gjson.Result, depth int) {
	text := cmp.Or(value.Str, value.Raw)
	isCommand := slices.Contains(steps.CommandNames, key) && f.file == "" && value.Type == gjson.String
	short := len(text) <= longestValue && !strings.Contains(text, "\n")
	var b Block
	switch {
	case isCommand:
		b = f.code(steps.Clean(text), languageOfCommand(f.tool, text), f.shape)
	case value.Type == gjson.JSON && hasLines(value) && depth < deepest:
		f.addAll(name, value, depth+1)
		return
	case short && (f.shape.failing == 0 || steps.FailureOfLine(text) == steps.NoFailure):
		b.Value = text
	case value.Type == gjson.JSON:
		b.Text = f.json(value, f.shape)
	default:
		b = f.code(steps.Clean(text), f.languageOf(key), f.shape)
	}
	b.Name = name
	f.blocks = append(f.blocks, b)
}

func (f *fields) languageOf(key string) string {
	switch {
	case f.file != "":
		return path.Base(f.file)
	case key == "code":
		return "python"
	}
	return ""
}

// hasLines reports whether JSON seems to hold a string of several lines.
func hasLines(value gjson.Result) bool { return strings.Contains(value.Raw, `\n`) }
