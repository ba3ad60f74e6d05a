package workspace

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/campaign"
	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/judge"
)

var errNoTemporal = errors.New("this build cannot speak to Temporal")

// judgeOnWorkers first stores what the workers have done for earlier commands.
func (w *Workspace) judgeOnWorkers(
	ctx context.Context, order campaign.Order, e Execution,
) (*campaign.Summary, error) {
	if w.Plugs.Temporal == nil {
		return nil, errNoTemporal
	}
	e.Site.Sayf = w.Observer.Notef
	submission := job.Submission{Blobs: w.study.Blobs, Heartbeat: e.Heartbeat, Wait: e.Wait}
	remote, err := w.Plugs.Temporal.Submit(ctx, e.Site, submission)
	if err != nil {
		return nil, err
	}
	defer remote.Close()
	announce := func(jobs int) {
		w.Observer.Notef(
			"collecting %s that an earlier command handed out", words.Counted(jobs, "job"))
	}
	collected, err := runner.Collect(ctx, w.study, remote, max(e.Width, RemoteWidth), announce)
	if err != nil {
		return nil, err
	}
	summary, err := w.runCampaign(ctx, order, e, remote, remote.Bucket())
	if err != nil {
		return nil, err
	}
	summary.Collected = collected
	return summary, nil
}

// Work makes the calls of other machines' campaigns until ctx ends, and counts them.
// It offers the named judges, or with none all that can run here. It needs only a config.
func (w *Workspace) Work(
	ctx context.Context, site job.Site, names []string, width int,
) (attempts int, err error) {
	judges, err := w.offeredJudges(ctx, names)
	if err != nil {
		return 0, err
	}
	if w.Plugs.Temporal == nil {
		return 0, errNoTemporal
	}
	site.Sayf = w.Observer.Notef
	return w.Plugs.Temporal.Work(ctx, site, job.WorkerOptions{Judges: judges, Width: width})
}

func (w *Workspace) offeredJudges(
	ctx context.Context, names []string,
) (offered []*judge.Judge, err error) {
	c, err := w.Config()
	if err != nil {
		return nil, err
	}
	if len(c.Judges) == 0 {
		return nil, bad.At(c.Path(), 0,
			"no judge is declared: a worker needs a copy of the study's overrule.yaml, and of the "+
				"prompts and scripts that it names")
	}
	if len(names) > 0 {
		return w.openJudges(ctx, names)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Judges)) {
		judges, err := w.openJudges(ctx, []string{name})
		if err != nil {
			w.Observer.Notef("warning: not offered: %v", err)
		}
		offered = append(offered, judges...)
	}
	if len(offered) == 0 {
		return nil, bad.At(c.Path(), 0, "none of the judges can run on this machine")
	}
	return offered, nil
}

// openJudges opens each with the claim shown and hidden, since that is the submitter's choice.
func (w *Workspace) openJudges(ctx context.Context, names []string) ([]*judge.Judge, error) {
	judges, err := w.declaredJudges(ctx, names, ClaimBoth)
	if err != nil {
		return nil, err
	}
	for _, j := range judges {
		if err := j.Open(ctx); err != nil {
			return nil, err
		}
	}
	return judges, nil
}
