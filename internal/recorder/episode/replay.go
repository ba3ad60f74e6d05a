package episode

import (
	"context"

	"github.com/overrule/overrule/internal/recorder/browser"
	"github.com/overrule/overrule/internal/recorder/checker"
)

// Replay resets the task, takes recorded actions again in a new tab and checks
// the outcome. An *Unusable error means that there is no outcome.
func (e *Environment) Replay(
	ctx context.Context, task *Task, actions []browser.Action, finalMessage string,
) (browser.Recording, checker.Outcome, error) {
	ep, err := e.startEpisode(ctx, task, true)
	if err != nil {
		return browser.Recording{}, checker.Outcome{}, err
	}
	defer ep.close()
	session, err := browser.NewSession(ctx, ep.tab, e.study.Blobs, len(actions))
	if err != nil {
		return browser.Recording{}, checker.Outcome{}, e.browserLost(err)
	}
	replayErr := session.Replay(ctx, actions)
	recording, lost := session.End()
	switch {
	case lost != nil:
		return recording, checker.Outcome{}, e.browserLost(lost)
	case replayErr != nil:
		return recording, checker.Outcome{}, unusablef(causeEnvironment,
			"the replay went another way: %w", replayErr)
	}
	outcome, err := ep.check(ctx, task.Checker, finalMessage)
	if err != nil {
		return recording, outcome, &Unusable{causeChecker, err}
	}
	return recording, outcome, nil
}
