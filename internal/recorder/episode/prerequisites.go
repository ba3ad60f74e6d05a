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
	s := &Stage{config: c}
	missing := []error{s.findAddress(), s.findEnvironment()}
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		missing = append(missing, s.findAgent(name))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Checkers)) {
		missing = append(missing, s.findChecker(name))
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

func (s *Stage) findEnvironment() error {
	return errors.Join(
		s.findProgram(s.config.Environment.Start, "environment", "start"),
		s.findProgram(s.config.Environment.Reset, "environment", "reset"),
	)
}

func (s *Stage) findAgent(name string) error {
	return s.findProgram(s.config.Agents[name].Command, "agents", name, "command")
}

func (s *Stage) findChecker(name string) error {
	checker := s.config.Checkers[name]
	for key, variable := range map[string]string{"database_env": checker.DatabaseEnv, "token_env": checker.TokenEnv} {
		if variable != "" && os.Getenv(variable) == "" {
			return s.config.Errorf([]string{"checkers", name, key}, "the variable that %s names is not set", key)
		}
	}
	return s.findProgram(checker.Command, "checkers", name, "command")
}

func (s *Stage) findProgram(args []string, keys ...string) error {
	if len(args) == 0 {
		return nil
	}
	if _, err := s.command(args, nil).Find(); err != nil {
		return s.config.Errorf(keys, "%w: install the program, or mend its path", err)
	}
	return nil
}
