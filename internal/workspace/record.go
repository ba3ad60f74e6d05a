package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/recorder/episode"
)

// Record plays the tasks in a file, or for the path - in stdin, and stores the runs.
// If some episodes gave no labelled run, it returns an error beside the result.
func (w *Workspace) Record(
	ctx context.Context, path string, stdin io.Reader, request episode.RecordRequest,
) (*episode.Result, error) {
	tasks, err := readTasks(path, stdin)
	if err != nil {
		return nil, err
	}
	environment, err := w.openEnvironment(ctx)
	if err != nil {
		return nil, err
	}
	defer environment.Close()
	request.Tasks, request.Progress = tasks, w.Observer.Notef
	recorded, err := environment.Record(ctx, request)
	switch {
	case err != nil:
	case len(recorded.Unusable) > 0:
		err = fmt.Errorf("%s gave no run; the same command tries again",
			words.Counted(len(recorded.Unusable), "episode"))
	case recorded.Warnings.Has(finding.CheckerBroke):
		err = errors.New("a checker broke, so not every run has a label")
	}
	return recorded, err
}

func readTasks(path string, stdin io.Reader) ([]*episode.Task, error) {
	if path == "-" {
		return episode.ReadTasks("standard input", stdin)
	}
	file, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return episode.ReadTasks(path, file)
}

func (w *Workspace) openEnvironment(ctx context.Context) (*episode.Environment, error) {
	s, c, err := w.studyAndConfig(ctx)
	if err != nil {
		return nil, err
	}
	return episode.NewEnvironment(c, s, w.Plugs.Chromium)
}
