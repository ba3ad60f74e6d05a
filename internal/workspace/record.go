package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/recorder/episode"
	"github.com/overrule/overrule/internal/recorder/trap"
	"github.com/overrule/overrule/internal/study"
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

// MakeTraps cuts the selected successful runs short, up to limit of them; 0 is no limit.
// If some could not be replayed, it returns an error beside the result.
func (w *Workspace) MakeTraps(
	ctx context.Context, selection table.Selection, significance trap.Significance, limit int,
) (*trap.Result, error) {
	environment, err := w.openEnvironment(ctx)
	if err != nil {
		return nil, err
	}
	defer environment.Close()
	t, err := w.studyTable(ctx, selection, study.Query{Texts: true})
	if err != nil {
		return nil, err
	}
	maker := trap.Maker{
		Study: w.study, Replayer: environment, Significance: significance, Limit: limit,
		Progress: w.Observer.Notef,
	}
	made, err := maker.Make(ctx, t)
	if err == nil && slices.ContainsFunc(made.Dropped, func(d trap.Dropped) bool { return d.Retry }) {
		err = errors.New("some runs could not be replayed; the same command tries them again")
	}
	return made, err
}
