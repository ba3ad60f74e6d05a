// Package checker reads the outcome of a task from the system's state. A checker either
// gives an answer, which is whether it holds, or breaks. A broken checker is an error and
// never counts as an answer.
package checker

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/overrule/overrule/internal/data/config"
)

// Page is the browser that the agent used.
type Page interface {
	Read(ctx context.Context, page, selector string) ([]string, error)
}

// Subject is what a checker is asked about.
type Subject struct {
	Values Values
	// URL is the application's address, and Page the browser; either may be nil.
	URL  *url.URL
	Page Page
}

// Outcome is a checker's answer, with what it saw.
type Outcome struct {
	Holds  bool
	Detail string
}

// Checker is one entry under checkers in overrule.yaml.
type Checker struct {
	config.Checker
	// Dir is the folder that its paths are relative to.
	Dir string
}

// readers return what each kind of checker finds: texts, numbers, booleans or times. They
// return nothing if the thing is absent.
var readers = map[string]func(*Checker, context.Context, Subject) ([]any, error){
	"sql":  (*Checker).query,
	"file": (*Checker).readFile,
	"http": (*Checker).get,
	"dom":  (*Checker).readPage,
}

// Check reads the state once. An error means that the checker broke.
func (c *Checker) Check(ctx context.Context, subject Subject) (Outcome, error) {
	timeout := c.Timeout.Or(time.Minute)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout,
		fmt.Errorf("no answer within %s", timeout))
	defer cancel()
	if len(c.Command) > 0 {
		return c.runCommand(ctx, subject)
	}
	found, err := readers[c.Kinds()[0]](c, ctx, subject)
	if err != nil {
		return Outcome{}, cmp.Or(context.Cause(ctx), err)
	}
	return c.decide(found, subject.Values)
}

// Accepts returns an error if a task with those values cannot use the checker.
func (c *Checker) Accepts(values Values) error {
	for _, name := range c.usedValues() {
		if _, given := values[name]; !given {
			return fmt.Errorf("it uses the value %q, which the task does not give", name)
		}
	}
	_, given := values[Expected]
	if !given && (c.Match == "equals" || c.Match == "contains") {
		return fmt.Errorf("it has match: %s, and the task gives no expected", c.Match)
	}
	return nil
}

// usedValues lists the task's values that go into the checker's request.
func (c *Checker) usedValues() []string {
	_, names := numberParameters(c.SQL, "")
	for _, template := range []string{c.File, c.HTTP, c.JSONPath, c.DOM, c.Page} {
		for _, match := range placeholder.FindAllStringSubmatch(template, -1) {
			names = append(names, match[1])
		}
	}
	return names
}
