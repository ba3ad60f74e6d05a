package cli

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageJudge, workerCommand) }

func workerCommand(a *app) *cobra.Command {
	var f siteFlags
	var jobs int
	cmd := &cobra.Command{
		Use:   "worker [NAME...]",
		Short: "Make the calls of a campaign that runs on Temporal",
		Long: `Takes jobs from "overrule judge --temporal" until it is stopped. It runs only the
judges in its own overrule.yaml, with its own keys, and only where their identity
is the submitter's. It needs no runs and sees no labels. With no name, it offers
every judge that can run on this machine.

The first Ctrl-C lets the calls in flight finish; a second one leaves them to
other workers.`,
		Example: `  overrule worker --temporal localhost:7233 --bucket file:///mnt/shared/overrule
  overrule worker strict -j 32 --temporal temporal.example.com:7233 --bucket s3://evals/overrule`,
		RunE: func(cmd *cobra.Command, names []string) error {
			if err := cmp.Or(checkJobs(jobs), f.checkSite()); err != nil {
				return err
			}
			return a.work(cmd.Context(), f, names, jobs)
		},
	}
	f.addSiteFlags(cmd)
	cmd.MarkFlagsOneRequired("temporal", "bucket")
	cmd.Flags().IntVarP(&jobs, "jobs", "j", 8, "keep `N` calls in flight, over all judges")
	return cmd
}

func (a *app) work(ctx context.Context, f siteFlags, names []string, width int) error {
	judges, err := a.offeredJudges(ctx, names)
	if err != nil {
		return err
	}
	fleet, site, err := a.fleet(f)
	if err != nil {
		return err
	}
	attempts, err := fleet.Work(ctx, site, job.WorkerOptions{Judges: judges, Width: width})
	if err != nil {
		return err
	}
	doc := &report.Document{Value: map[string]any{"attempts": attempts}, Sheet: &report.Sheet{Header: []string{"attempts"}, Rows: [][]any{{attempts}}}}
	doc.Sayf("Handed back %s.", report.Counted(attempts, "verdict"))
	return a.show(doc)
}

// offeredJudges opens the named judges, or all of the file's that can run here.
func (a *app) offeredJudges(ctx context.Context, names []string) (offered []*judge.Judge, err error) {
	c, err := a.config()
	if err != nil {
		return nil, err
	}
	if len(c.Judges) == 0 {
		return nil, bad.At(c.Path(), 0, "no judge is declared: a worker needs a copy of the study's overrule.yaml, and of the prompts and scripts that it names")
	}
	if len(names) > 0 {
		return a.openJudges(ctx, names)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Judges)) {
		judges, err := a.openJudges(ctx, []string{name})
		if err != nil {
			a.sayf("warning: not offered: %v", err)
		}
		offered = append(offered, judges...)
	}
	if len(offered) == 0 {
		return nil, bad.At(c.Path(), 0, "none of the judges can run on this machine")
	}
	return offered, nil
}

// openJudges opens each with the claim shown and hidden, since that is the submitter's choice.
func (a *app) openJudges(ctx context.Context, names []string) ([]*judge.Judge, error) {
	judges, err := a.namedJudges(ctx, names, "both")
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
