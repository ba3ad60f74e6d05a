package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnAgentsDeclarationIsCheckedAtItsLine(t *testing.T) {
	const model = "\n    model: openai/m"
	for declaration, want := range map[string]string{
		"harness: claude" + model:                                    `line 4: harness is "claude": use one of claude-code,`,
		"harness: codex":                                             "model is missing",
		"harness: custom":                                            "needs a command",
		"harness: codex\n    command: [x]" + model:                   "line 5: command is for harness: custom",
		"harness: codex\n    temperature: 0" + model:                 "sets the temperature",
		"harness: codex\n    limits: {processes: -1}" + model:        "numbers above 0",
		"harness: codex\n    other_models: {s: {input: -1}}" + model: "the price of s",
		"harness: codex\n    other_models: {s: null}" + model:        "",
		"harness: custom\n    command: [sh, judge.sh]":               "",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, FileName), []byte("judges:\n  j:\n    kind: agent\n    "+declaration), 0o644); err != nil {
			t.Fatal(err)
		}
		_, err := Load(dir)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(strings.Replace(err.Error(), " j: ", " ", 1), want) {
			t.Errorf("%s: got %v, want %q", declaration, err, want)
		}
	}
}
