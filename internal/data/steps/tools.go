// Package steps reads what a run's steps did from their text: which tools and commands they
// used, and whether their output tells of a failure.
package steps

import (
	"path"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/lazy"
	"github.com/overrule/overrule/internal/data/run"
)

// CommandNames are the usual names of the argument that holds a tool's command.
var CommandNames = []string{"command", "cmd", "keystrokes", "script"}

// preamble starts most of some agents' commands, and so does not tell one from another: a change
// of folder, or Python's imports.
var preamble = lazy.Regexp(`^(?:cd \S+ && |(?:(?:from \S+ )?import [\w., ]+[;\n]\s*)+)`)

// WithoutPreamble is a command from where it starts to differ from others.
func WithoutPreamble(command string) string {
	if !strings.HasPrefix(command, "cd ") && !strings.Contains(command, "import ") {
		return command // spares most commands the regular expression
	}
	return command[len(preamble().FindString(command)):]
}

// Use is a tool, or one command that was given to it.
type Use struct{ Tool, Command string }

// Uses lists, once each, the tools that the agent acted with and the commands that it gave them.
// Where a log names no tool, an action's first word stands for one.
func Uses(all []run.Step) (uses []Use) {
	add := func(use Use) {
		if use.Tool != "" && !slices.Contains(uses, use) {
			uses = append(uses, use)
		}
	}
	for i := range all {
		switch step := &all[i]; {
		case !step.Acts():
		case step.Tool == "":
			add(Use{Tool: firstWord(step.Action)})
		default:
			add(Use{Tool: step.Tool})
			add(Use{Tool: step.Tool, Command: firstWord(commandOf(step))})
		}
	}
	return uses
}

var shells = []string{"bash", "sh", "shell", "terminal", "exec"}

// commandOf is empty for a call that gives its tool no command.
func commandOf(step *run.Step) string {
	if object, ok := ParseObject(strings.TrimSpace(step.Action)); ok {
		command, _ := FirstString(object, CommandNames)
		return command
	}
	if slices.Contains(shells, strings.ToLower(step.Tool)) {
		return step.Action
	}
	return ""
}

// firstWord is the program or function that a command starts with, without its folder.
func firstWord(command string) string {
	const longest = 60
	command = WithoutPreamble(strings.TrimSpace(command))
	if end := strings.IndexAny(command, " \t\r\n([{;=#\"'"); end >= 0 {
		command = command[:end]
	}
	if command == "" || len(command) > longest {
		return ""
	}
	return path.Base(command)
}
