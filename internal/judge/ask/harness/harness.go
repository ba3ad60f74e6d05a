// Package harness declares how each vendor's CLI is run headless against the
// gateway, and finds it on this machine. A new harness is one file here and its
// name in config.Harnesses.
package harness

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/judge/ask/sandbox"
)

// Harness is one CLI. Its Args, Env and Files are templates over Settings, in
// which quote writes a string for JSON or TOML. An argument or a variable that
// comes out empty is left out.
type Harness struct {
	// Program is the name to look for on PATH, and Package is what npm calls it.
	Program, Package string
	// Native is a glob below node_modules for the real program, where the one on
	// PATH is a launcher that works only if npm ran the package's install script.
	Native string
	// APIs are the wire formats that it speaks.
	APIs []config.API
	Args []string
	Env  map[string]string
	// Files are written into the home folder.
	Files map[string]string
	// InstructionFile names a file that the CLI obeys wherever it lies, and cannot be told
	// to ignore. Such a file of the evidence is renamed.
	InstructionFile string
	// OptionalRequests are those that the CLI makes by itself and does not need.
	OptionalRequests []string
}

// Settings are what a harness is told.
type Settings struct {
	Prompt          string
	Model           string
	Effort          string
	MaxOutputTokens int64
	Vision          bool
}

// URL is the gateway's address.
func (Settings) URL() string { return sandbox.URL }

// Key stands in for the key, which never enters the sandbox.
func (Settings) Key() string { return "overrule-dummy-key" }

// Task is the folder with the evidence.
func (Settings) Task() string { return sandbox.TaskDir }

// Home is the folder that Files are in.
func (Settings) Home() string { return sandbox.HomeDir }

var declared = map[string]Harness{}

// Named returns the harness with one of the names in config.Harnesses.
func Named(name string) (Harness, bool) {
	h, found := declared[name]
	return h, found
}

// Takes reports whether the harness passes on a field of Settings, such as "Effort".
func (h Harness) Takes(field string) bool {
	texts := slices.Clone(h.Args)
	texts = slices.AppendSeq(texts, maps.Values(h.Env))
	texts = slices.AppendSeq(texts, maps.Values(h.Files))
	return strings.Contains(strings.Join(texts, " "), "."+field)
}

// Launch is a harness with its settings filled in.
type Launch struct {
	Args  []string
	Env   map[string]string
	Files map[string][]byte
}

// Fill applies the settings.
func (h Harness) Fill(settings Settings) Launch {
	launch := Launch{Env: map[string]string{}, Files: map[string][]byte{}}
	for _, arg := range h.Args {
		if filled := fill(arg, settings); filled != "" {
			launch.Args = append(launch.Args, filled)
		}
	}
	for name, value := range h.Env {
		if filled := fill(value, settings); filled != "" {
			launch.Env[name] = filled
		}
	}
	for path, text := range h.Files {
		launch.Files[path] = []byte(fill(text, settings))
	}
	return launch
}

var functions = template.FuncMap{"quote": func(text string) (string, error) {
	quoted, err := json.Marshal(text, jsontext.AllowInvalidUTF8(true))
	return string(quoted), err
}}

// fill panics only if a declared template is wrong, which the tests would catch.
func fill(text string, settings Settings) string {
	var filled strings.Builder
	parsed := template.Must(template.New("").Funcs(functions).Parse(text))
	if err := parsed.Execute(&filled, settings); err != nil {
		panic(fmt.Sprintf("harness template %q: %v", text, err))
	}
	return filled.String()
}
