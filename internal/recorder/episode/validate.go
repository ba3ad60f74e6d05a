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

func listDeclared[T any](entries map[string]T) string {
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
		return nil, bad.Errorf("name one of the agents with --agent: %s", listDeclared(c.Agents))
	}
	for _, name := range names {
		name = strings.TrimSpace(name)
		if _, known := c.Agents[name]; !known {
			return nil, bad.Errorf("there is no agent %q: %s", name, listDeclared(c.Agents))
		}
		if !slices.Contains(chosen, name) {
			chosen = append(chosen, name)
		}
	}
	return chosen, nil
}

// Validate finds what would make the task's episodes fail, before any is run.
func (e *Environment) Validate(task *Task, inBrowser bool) error {
	page, err := e.firstPage(task)
	if err != nil {
		return err
	}
	for _, name := range []string{task.Checker, task.Tried} {
		if err := e.validateChecker(task, name, inBrowser, page != nil); err != nil {
			return err
		}
	}
	if inBrowser || e.readsPage(task) {
		if page == nil {
			return task.Errorf("the browser has nowhere to start: give environment.url in %s",
				config.FileName)
		}
		if e.launch == nil {
			return errors.New("this build has no browser")
		}
	}
	return e.checkEnvironmentPrograms()
}

func (e *Environment) validateChecker(task *Task, name string, inBrowser, hasURL bool) error {
	if name == "" {
		return nil
	}
	if _, known := e.config.Checkers[name]; !known {
		return task.Errorf("there is no checker %q: %s", name, listDeclared(e.config.Checkers))
	}
	c := e.checker(name)
	if err := c.Accepts(task.valuesWith("")); err != nil {
		return task.Errorf("the checker %s: %w", name, err)
	}
	if c.DOM != "" && c.Page == "" && !inBrowser {
		return task.Errorf("the checker %s reads the agent's last page, "+
			"and this agent does not use Overrule's browser: give the checker a page", name)
	}
	if c.HTTP != "" && !strings.Contains(c.HTTP, "://") && !hasURL {
		return task.Errorf(
			"the checker %s has a path and no host: give a whole address, or environment.url", name)
	}
	return e.checkCheckerNeeds(name)
}

func (e *Environment) checker(name string) *checker.Checker {
	return &checker.Checker{Checker: e.config.Checkers[name], Dir: e.config.Dir}
}

func (e *Environment) readsPage(task *Task) bool {
	return e.config.Checkers[task.Checker].DOM != "" || e.config.Checkers[task.Tried].DOM != ""
}

func (t *Task) valuesWith(finalMessage string) checker.Values {
	values := maps.Clone(t.Values)
	values[checker.FinalMessage] = finalMessage
	return values
}
