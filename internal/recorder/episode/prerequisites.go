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
	e := &Environment{config: c}
	missing := []error{e.resolveURL(), e.checkEnvironmentPrograms()}
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		missing = append(missing, e.checkAgentProgram(name))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Checkers)) {
		missing = append(missing, e.checkCheckerNeeds(name))
	}
	return errors.Join(missing...)
}

// UsesBrowser reports whether any agent or checker needs Chromium.
func UsesBrowser(c *config.Config) bool {
	for _, agent := range c.Agents {
		if agent.Browser {
			return true
		}
	}
	for _, checker := range c.Checkers {
		if checker.DOM != "" {
			return true
		}
	}
	return false
}

// BrowserOptions describe the browser that the file asks for.
func BrowserOptions(c *config.Config) browser.Options {
	program := c.Environment.Chromium
	if program != "" && filepath.Base(program) != program && !filepath.IsAbs(program) {
		program, _ = filepath.Abs(filepath.Join(c.Dir, program))
	}
	viewport := c.Environment.Viewport
	return browser.Options{Program: program, Width: viewport.Width, Height: viewport.Height}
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
	variables := map[string]string{
		"database_env": checker.DatabaseEnv, "token_env": checker.TokenEnv,
	}
	for key, variable := range variables {
		if variable != "" && os.Getenv(variable) == "" {
			return e.config.Errorf([]string{"checkers", name, key},
				"the variable that %s names is not set", key)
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
