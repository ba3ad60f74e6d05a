package episode

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/recorder/browser"
)

// FindPrerequisites says which of the declared programs and variables are missing.
func FindPrerequisites(c *config.Config) error {
	s := &Environment{config: c}
	missing := []error{s.resolveURL(), s.checkEnvironmentPrograms()}
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		missing = append(missing, s.checkAgentProgram(name))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Checkers)) {
		missing = append(missing, s.checkCheckerNeeds(name))
	}
	return errors.Join(missing...)
}

// UsesBrowser reports whether any agent or checker needs Chromium.
func UsesBrowser(c *config.Config) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(c.Agents)), func(agent config.RecordedAgent) bool { return agent.Browser }) ||
		slices.ContainsFunc(slices.Collect(maps.Values(c.Checkers)), func(checker config.Checker) bool { return checker.DOM != "" })
}

// BrowserOptions describe the browser that the file asks for.
func BrowserOptions(c *config.Config) browser.Options {
	program := c.Environment.Chromium
	if program != "" && filepath.Base(program) != program && !filepath.IsAbs(program) {
		program, _ = filepath.Abs(filepath.Join(c.Dir, program))
	}
	return browser.Options{Program: program, Width: c.Environment.Viewport.Width, Height: c.Environment.Viewport.Height}
}

func (e *Environment) checkEnvironmentPrograms() error {
	return errors.Join(
		e.checkProgram(e.config.Environment.Start, "environment", "start"),
		e.checkProgram(e.config.Environment.Reset, "environment", "reset"),
	)
}

func (e *Environment) checkAgentProgram(name string) error {
	return e.checkProgram(e.config.Agents[name].Command, "agents", name, "command")
}

func (e *Environment) checkCheckerNeeds(name string) error {
	checker := e.config.Checkers[name]
	for key, variable := range map[string]string{"database_env": checker.DatabaseEnv, "token_env": checker.TokenEnv} {
		if variable != "" && os.Getenv(variable) == "" {
			return e.config.Errorf([]string{"checkers", name, key}, "the variable that %s names is not set", key)
		}
	}
	return e.checkProgram(checker.Command, "checkers", name, "command")
}

func (e *Environment) checkProgram(args []string, keys ...string) error {
	if len(args) == 0 {
		return nil
	}
	if _, err := e.command(args, nil).Find(); err != nil {
		return e.config.Errorf(keys, "%w: install the program, or mend its path", err)
	}
	return nil
}
