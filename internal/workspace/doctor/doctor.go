// Package doctor checks that all which a config calls for works on this machine.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/recorder/browser"
	"github.com/overrule/overrule/internal/recorder/episode"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/workspace"
)

// Check is the state of one thing that was looked at.
type Check struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Message says what was found, or what is wrong and how to mend it.
	Message string `json:"message"`
}

func checked(name, found string, err error) Check {
	if err != nil {
		return Check{Name: name, Message: err.Error()}
	}
	return Check{Name: name, OK: true, Message: found}
}

// Run makes every check. Each model gets two calls, and no verdict is stored.
func Run(ctx context.Context, w *workspace.Workspace) ([]Check, error) {
	c, err := w.Config()
	if err != nil {
		return nil, err
	}
	if _, err := w.Study(ctx); bad.Is(err) {
		return nil, err
	}
	declared := fmt.Sprintf("overrule.yaml is valid, and declares %s and %s",
		words.Counted(len(c.Judges), "judge"), words.Counted(len(c.Reviewers), "reviewer"))
	checks := slices.Concat(
		[]Check{checked("config", declared, nil), checkStore(ctx, w)},
		checkJudges(ctx, c, w.JudgeEnv()),
		checkRecording(ctx, c, w.Plugs.Chromium),
		checkSandboxed(ctx, c),
	)
	return checks, ctx.Err()
}

func checkStore(ctx context.Context, w *workspace.Workspace) Check {
	s, err := w.Study(ctx)
	if err != nil {
		return checked("store", "", err)
	}
	err = s.Verify(ctx)
	if errors.Is(err, study.ErrTextsLost) {
		err = fmt.Errorf("%w: the runs, verdicts and figures are whole, so the study can still be "+
			"used; only a backup has those texts", err)
	} else if err != nil {
		err = fmt.Errorf(
			"%w: restore the study's folder from a backup, or import the runs into a new study",
			err)
	}
	return checked("store", "the database and every stored file are intact", err)
}

// checkRecording plays no episode, and runs none of the user's commands.
func checkRecording(ctx context.Context, c *config.Config, launch browser.Launcher) []Check {
	if len(c.Agents)+len(c.Checkers) == 0 {
		return nil
	}
	checks := []Check{
		checked("recording", "every program and variable is there", episode.FindPrerequisites(c)),
	}
	if episode.UsesBrowser(c) {
		checks = append(checks, checked("browser", "Chromium starts", startBrowser(ctx, c, launch)))
	}
	return checks
}

func startBrowser(ctx context.Context, c *config.Config, launch browser.Launcher) error {
	if launch == nil {
		return errors.New("this build has no browser")
	}
	started, err := launch(ctx, episode.BrowserOptions(c))
	if err == nil {
		started.Close()
	}
	return err
}
