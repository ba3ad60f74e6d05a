package episode

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/recorder/checker"
)

func declared[T any](entries map[string]T) string {
	if len(entries) == 0 {
		return config.FileName + " declares none"
	}
	return config.FileName + " declares " + strings.Join(slices.Sorted(maps.Keys(entries)), ", ")
}

// chooseAgents checks the names that the user gave. With none it takes the only agent there is.
func chooseAgents(c *config.Config, names []string) (chosen []string, err error) {
	if len(names) == 0 && len(c.Agents) == 1 {
		return slices.Collect(maps.Keys(c.Agents)), nil
	}
	if len(names) == 0 {
		return nil, bad.Errorf("name one of the agents with --agent: %s", declared(c.Agents))
	}
	for _, name := range names {
		name = strings.TrimSpace(name)
		if _, known := c.Agents[name]; !known {
			return nil, bad.Errorf("there is no agent %q: %s", name, declared(c.Agents))
		}
		if !slices.Contains(chosen, name) {
			chosen = append(chosen, name)
		}
	}
	return chosen, nil
}

// Validate finds what would spoil the task's episodes before any is played.
func (s *Stage) Validate(task *Task, inBrowser bool) error {
	page, err := s.firstPage(task)
	if err != nil {
		return err
	}
	for _, name := range []string{task.Checker, task.Tried} {
		if err := s.validateChecker(task, name, inBrowser, page != nil); err != nil {
			return err
		}
	}
	if inBrowser || s.readsPage(task) {
		if page == nil {
			return task.Errorf("the browser has nowhere to start: give environment.url in %s", config.FileName)
		}
		if s.launch == nil {
			return errors.New("this build has no browser")
		}
	}
	return s.findEnvironment()
}

func (s *Stage) validateChecker(task *Task, name string, inBrowser, hasURL bool) error {
	if name == "" {
		return nil
	}
	if _, known := s.config.Checkers[name]; !known {
		return task.Errorf("there is no checker %q: %s", name, declared(s.config.Checkers))
	}
	c := s.checker(name)
	if err := c.Accepts(task.valuesWith("")); err != nil {
		return task.Errorf("the checker %s: %w", name, err)
	}
	if c.DOM != "" && c.Page == "" && !inBrowser {
		return task.Errorf("the checker %s reads the agent's last page, and this agent does not use Overrule's browser: give the checker a page", name)
	}
	if c.HTTP != "" && !strings.Contains(c.HTTP, "://") && !hasURL {
		return task.Errorf("the checker %s has a path and no host: give a whole address, or environment.url", name)
	}
	return s.findChecker(name)
}

func (s *Stage) checker(name string) *checker.Checker {
	return &checker.Checker{Checker: s.config.Checkers[name], Dir: s.config.Dir}
}

func (s *Stage) readsPage(task *Task) bool {
	return s.config.Checkers[task.Checker].DOM != "" || s.config.Checkers[task.Tried].DOM != ""
}

func (t *Task) valuesWith(finalMessage string) checker.Values {
	values := maps.Clone(t.Values)
	values[checker.FinalMessage] = finalMessage
	return values
}
