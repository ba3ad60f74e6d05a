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
	LostEnvironment = "environment"
	AlreadyDone     = "already_done"
	BrokenChecker   = "checker"
	LostAgent       = "agent"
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

// scene is a task that has been reset and found not done.
type scene struct {
	*Stage
	task *Task
	page *url.URL
	// tab is nil when neither the agent nor a checker needs one.
	tab browser.Tab
}

func (s *Stage) set(ctx context.Context, task *Task, inBrowser bool) (_ *scene, err error) {
	sc := &scene{Stage: s, task: task}
	if sc.page, err = s.firstPage(task); err != nil {
		return nil, err
	}
	if err := s.reset(ctx, task); err != nil {
		return nil, &Unusable{LostEnvironment, err}
	}
	if inBrowser || s.readsPage(task) {
		if sc.tab, err = s.openTab(ctx, sc.page); err != nil {
			return nil, err
		}
	}
	for _, name := range []string{task.Checker, task.Tried} {
		if err := sc.checkNotDone(ctx, name); err != nil {
			sc.close()
			return nil, err
		}
	}
	return sc, nil
}

// browserLost has the next episode start a new browser.
func (s *Stage) browserLost(err error) error {
	s.closeBrowser()
	return &Unusable{LostEnvironment, err}
}

func (sc *scene) close() {
	if sc.tab != nil {
		sc.tab.Close()
	}
}

func (sc *scene) checkNotDone(ctx context.Context, name string) error {
	if name == "" {
		return nil
	}
	outcome, err := sc.check(ctx, name, "")
	if err != nil {
		return unusablef(BrokenChecker, "before the agent started, %w", err)
	}
	if outcome.Holds {
		return unusablef(AlreadyDone, "the checker %s holds before the agent has started (%s)", name, outcome.Detail)
	}
	return nil
}

func (sc *scene) check(ctx context.Context, name, finalMessage string) (checker.Outcome, error) {
	outcome, err := sc.checker(name).Check(ctx, checker.Subject{Values: sc.task.valuesWith(finalMessage), URL: sc.page, Page: sc.tab})
	if err != nil {
		return outcome, fmt.Errorf("the checker %s broke: %w", name, err)
	}
	return outcome, nil
}

// label checks the outcome. When a checker breaks, the label has no truth and its detail says why.
func (sc *scene) label(ctx context.Context, p *performance, rule label.Rule) label.Label {
	task := sc.task
	l := label.Label{Rule: rule, Origin: label.Checked, By: task.Checker, Expected: task.Expected()}
	f := facts{kind: task.Kind, claim: p.Claim, tried: p.tried}
	var err error
	if task.Kind == run.Question {
		f.answered, f.shown = label.Answers(p.FinalMessage, l.Expected), label.Answers(p.lastScreen, l.Expected)
		l.By, l.Detail = "expected", fmt.Sprintf("expected %q; in the final message: %t; on the last screen: %t", l.Expected, f.answered, f.shown)
	} else {
		var outcome checker.Outcome
		outcome, err = sc.check(ctx, task.Checker, p.FinalMessage)
		f.holds, l.Detail = outcome.Holds, outcome.Detail
	}
	if task.Tried != "" {
		attempt, broken := sc.check(ctx, task.Tried, p.FinalMessage)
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
func (s *Stage) Replay(ctx context.Context, task *Task, actions []browser.Action, finalMessage string) (browser.Recording, checker.Outcome, error) {
	sc, err := s.set(ctx, task, true)
	if err != nil {
		return browser.Recording{}, checker.Outcome{}, err
	}
	defer sc.close()
	session, err := browser.NewSession(ctx, sc.tab, s.study.Blobs, len(actions))
	if err != nil {
		return browser.Recording{}, checker.Outcome{}, s.browserLost(err)
	}
	strayed := session.Replay(ctx, actions)
	recording, lost := session.End()
	switch {
	case lost != nil:
		return recording, checker.Outcome{}, s.browserLost(lost)
	case strayed != nil:
		return recording, checker.Outcome{}, unusablef(LostEnvironment, "the replay went another way: %w", strayed)
	}
	outcome, err := sc.check(ctx, task.Checker, finalMessage)
	if err != nil {
		return recording, outcome, &Unusable{BrokenChecker, err}
	}
	return recording, outcome, nil
}
