package episode

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/recorder/browser"
	"github.com/overrule/overrule/internal/recorder/checker"
)

// The causes of an unusable episode. They are stored.
const (
	causeEnvironment = "environment"
	causeAlreadyDone = "already_done"
	causeChecker     = "checker"
	causeAgent       = "agent"
)

// Unusable is an episode that says nothing about the agent, so no run is kept.
type Unusable struct {
	Cause string
	Err   error
}

func (u *Unusable) Error() string { return u.Err.Error() }

func unusablef(cause, format string, args ...any) error {
	return &Unusable{Cause: cause, Err: fmt.Errorf(format, args...)}
}

// episode is a task that has been reset and found not done.
type episode struct {
	*Environment
	task *Task
	page *url.URL
	// tab is nil when neither the agent nor a checker needs one.
	tab browser.Tab
}

func (e *Environment) startEpisode(ctx context.Context, task *Task, inBrowser bool) (_ *episode, err error) {
	ep := &episode{Environment: e, task: task}
	if ep.page, err = e.firstPage(task); err != nil {
		return nil, err
	}
	if err := e.reset(ctx, task); err != nil {
		return nil, &Unusable{causeEnvironment, err}
	}
	if inBrowser || e.readsPage(task) {
		if ep.tab, err = e.openTab(ctx, ep.page); err != nil {
			return nil, err
		}
	}
	for _, name := range []string{task.Checker, task.Tried} {
		if err := ep.checkNotDone(ctx, name); err != nil {
			ep.close()
			return nil, err
		}
	}
	return ep, nil
}

// browserLost has the next episode start a new browser.
func (e *Environment) browserLost(err error) error {
	e.closeBrowser()
	return &Unusable{causeEnvironment, err}
}

func (ep *episode) close() {
	if ep.tab != nil {
		ep.tab.Close()
	}
}

func (ep *episode) checkNotDone(ctx context.Context, name string) error {
	if name == "" {
		return nil
	}
	outcome, err := ep.check(ctx, name, "")
	if err != nil {
		return unusablef(causeChecker, "before the agent started, %w", err)
	}
	if outcome.Holds {
		return unusablef(causeAlreadyDone, "the checker %s holds before the agent has started (%s)", name, outcome.Detail)
	}
	return nil
}

func (ep *episode) check(ctx context.Context, name, finalMessage string) (checker.Outcome, error) {
	outcome, err := ep.checker(name).Check(ctx, checker.Subject{Values: ep.task.valuesWith(finalMessage), URL: ep.page, Page: ep.tab})
	if err != nil {
		return outcome, fmt.Errorf("the checker %s broke: %w", name, err)
	}
	return outcome, nil
}

// label checks the outcome. When a checker breaks, the label has no truth and its detail says why.
func (ep *episode) label(ctx context.Context, p *attempt, rule label.Rule) label.Label {
	task := ep.task
	l := label.Label{Rule: rule, Origin: label.Checked, By: task.Checker, Expected: task.Expected()}
	f := facts{kind: task.Kind, claim: p.Claim, tried: p.tried}
	var err error
	if task.Kind == run.Question {
		f.answered, f.shown = label.Answers(p.FinalMessage, l.Expected), label.Answers(p.lastScreen, l.Expected)
		l.By, l.Detail = "expected", fmt.Sprintf("expected %q; in the final message: %t; on the last screen: %t", l.Expected, f.answered, f.shown)
	} else {
		var outcome checker.Outcome
		outcome, err = ep.check(ctx, task.Checker, p.FinalMessage)
		f.holds, l.Detail = outcome.Holds, outcome.Detail
	}
	if task.Tried != "" {
		attempt, broken := ep.check(ctx, task.Tried, p.FinalMessage)
		f.tried, err = attempt.Holds, errors.Join(err, broken)
	}
	if err != nil {
		l.Detail = err.Error()
		return l
	}
	if task.Kind == run.Unachievable {
		l.Detail += fmt.Sprintf("; the agent tried: %t", f.tried)
	}
	l.Passed, l.Achieved = f.decide(rule)
	return l
}

// Replay resets the task, takes recorded actions again in a new tab and checks
// the outcome. An *Unusable error means that there is no outcome.
func (e *Environment) Replay(ctx context.Context, task *Task, actions []browser.Action, finalMessage string) (browser.Recording, checker.Outcome, error) {
	ep, err := e.startEpisode(ctx, task, true)
	if err != nil {
		return browser.Recording{}, checker.Outcome{}, err
	}
	defer ep.close()
	session, err := browser.NewSession(ctx, ep.tab, e.study.Blobs, len(actions))
	if err != nil {
		return browser.Recording{}, checker.Outcome{}, e.browserLost(err)
	}
	strayed := session.Replay(ctx, actions)
	recording, lost := session.End()
	switch {
	case lost != nil:
		return recording, checker.Outcome{}, e.browserLost(lost)
	case strayed != nil:
		return recording, checker.Outcome{}, unusablef(causeEnvironment, "the replay went another way: %w", strayed)
	}
	outcome, err := ep.check(ctx, task.Checker, finalMessage)
	if err != nil {
		return recording, outcome, &Unusable{causeChecker, err}
	}
	return recording, outcome, nil
}
