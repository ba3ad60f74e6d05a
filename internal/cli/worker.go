package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageStart, (*app).workerCommand) }

func (a *app) workerCommand() *cobra.Command {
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
			attempts, err := a.ws.Work(cmd.Context(), f.Site, names, jobs)
			if err != nil {
				return err
			}
			return a.show(report.Worked(attempts))
		},
	}
	f.addSiteFlags(cmd)
	cmd.MarkFlagsOneRequired("temporal", "bucket")
	cmd.Flags().IntVarP(&jobs, "jobs", "j", 8,
		"keep at most `N` calls in flight, over all judges")
	return cmd
}
