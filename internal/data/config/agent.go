package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// CustomHarness runs the judge's own command.
const CustomHarness = "custom"

// Harnesses are the programs that an agent judge can run in.
var Harnesses = []string{
	"claude-code", "codex", "gemini-cli", "grok", "opencode", "kimi", CustomHarness,
}

// Agent is the harness of a judge whose kind is agent.
type Agent struct {
	Harness string `yaml:"harness"`
	// Program is the CLI's path, where it is not the one on PATH, and Interpreter
	// is that of what runs it, such as a newer Node.
	Program     string `yaml:"program"`
	Interpreter string `yaml:"interpreter"`
	// Binds are further paths that the judge may read.
	Binds []string `yaml:"binds"`
	// OtherModels are further models that the harness may call, by the name that
	// the server knows, each with its price if that is known.
	OtherModels map[string]*Price `yaml:"other_models"`
	Limits      Limits            `yaml:"limits"`
}

// Limits bound one trial of an agent judge. A zero takes the default.
type Limits struct {
	Processes int `yaml:"processes"`
	// FolderMB is the size of each writable folder, in units of 2^20 bytes.
	FolderMB int `yaml:"folder_mb"`
	Requests int `yaml:"requests"`
}

func (l Limits) valid() bool {
	return min(l.Processes, l.FolderMB, l.Requests) >= 0 && l.FolderMB <= 1<<20
}

func (j JudgeSpec) checkAgent() (key string, err error) {
	custom := j.Harness == CustomHarness
	switch {
	case !slices.Contains(Harnesses, j.Harness):
		return "harness", fmt.Errorf("harness is %q: use one of %s",
			j.Harness, strings.Join(Harnesses, ", "))
	case custom && (len(j.Command) == 0 || j.Command[0] == ""):
		return "harness", errors.New(
			"a custom harness needs a command, such as [python3, judge.py]")
	case custom && j.Program != "":
		return "program", errors.New("a custom harness names its program in command")
	case !custom && len(j.Command) > 0:
		return "command", fmt.Errorf(
			"command is for harness: custom; give the path of the %s CLI in program", j.Harness)
	case !custom && len(j.DependsOn) > 0:
		return "depends_on", errors.New(
			"depends_on is for harness: custom; list what a CLI may read in binds")
	case j.Temperature != nil:
		return "temperature", errors.New("an agent judge's harness sets the temperature")
	case j.Retries != nil:
		return "retries", errors.New("an agent judge's harness does its own retries")
	case j.Stream != nil:
		return "stream", errors.New("an agent judge's harness decides whether to stream")
	case len(j.ExtraBody) > 0:
		return "extra_body", errors.New("an agent judge's harness writes its own requests, " +
			"so it takes no extra_body")
	case len(j.HeadersEnv) > 0:
		return "headers_env", errors.New("an agent judge takes no headers_env: " +
			"its one credential is the key in api_key_env")
	case j.Route().Provider == Vertex || j.Route().Query != "":
		return "base_url", errors.New("an agent judge cannot reach vertex/ or an address " +
			"with api-version: give a server that takes the vendor's own requests")
	case !j.Limits.valid():
		return "limits", errors.New(
			"limits takes numbers above 0, " +
				"such as {processes: 512, folder_mb: 512, requests: 200}")
	}
	for name, price := range j.OtherModels {
		if price != nil && !price.Valid() {
			return "other_models", fmt.Errorf(
				"the price of %s takes US dollars per million tokens, "+
					"such as {input: 1, output: 1}",
				name)
		}
	}
	if custom && j.Model == "" && j.BaseURL+j.MovedFrom == "" && len(j.OtherModels) == 0 {
		return j.checkSettings()
	}
	return j.Check()
}
