package cli

import (
	"context"
	"errors"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/recorder/episode"
)

func init() { registerCheck(checkRecording) }

// checkRecording plays no episode, and runs none of the user's commands.
func checkRecording(ctx context.Context, a *app, c *config.Config) (found []checkup) {
	if len(c.Agents)+len(c.Checkers) == 0 {
		return nil
	}
	found = append(found, checkup{Name: "recording", Detail: "every program and variable is there", Err: episode.FindPrerequisites(c)})
	if !episode.UsesBrowser(c) {
		return found
	}
	err := errors.New("this build has no browser")
	if a.plugs.Chromium != nil {
		started, launchErr := a.plugs.Chromium(ctx, episode.BrowserOptions(c))
		if err = launchErr; err == nil {
			started.Close()
		}
	}
	return append(found, checkup{Name: "browser", Detail: "Chromium starts", Err: err})
}
