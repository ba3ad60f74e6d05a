package episode

import (
	"context"
	"fmt"
	"net/url"

	"github.com/overrule/overrule/internal/recorder/browser"
	"github.com/overrule/overrule/internal/recorder/checker"
)

// episode is one attempt at a task, in an application that has been reset.
type episode struct {
	*Environment
	task *Task
	page *url.URL
	// tab is nil when neither the agent nor a checker needs one.
	tab browser.Tab
}

// startEpisode resets the application, opens a tab if one is needed, and checks that the
// task is not done yet. The caller must close the episode.
func (e *Environment) startEpisode(
	ctx context.Context, task *Task, inBrowser bool,
) (_ *episode, err error) {
	ep := &episode{Environment: e, task: task}
	ep.page, err = e.firstPage(task)
	if err != nil {
		return nil, err
	}
	if err := e.reset(ctx, task); err != nil {
		return nil, &Unusable{causeEnvironment, err}
	}
	if inBrowser || e.readsPage(task) {
		ep.tab, err = e.openTab(ctx, ep.page)
		if err != nil {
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
		return unusablef(causeAlreadyDone, "the checker %s holds before the agent has started (%s)",
			name, outcome.Detail)
	}
	return nil
}

func (ep *episode) check(ctx context.Context, name, finalMessage string) (checker.Outcome, error) {
	subject := checker.Subject{Values: ep.task.valuesWith(finalMessage), URL: ep.page, Page: ep.tab}
	outcome, err := ep.checker(name).Check(ctx, subject)
	if err != nil {
		return outcome, fmt.Errorf("the checker %s broke: %w", name, err)
	}
	return outcome, nil
}
