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
		Short: "Make judges' calls for another machine, through a Temporal server",
		Long: `Makes the calls that "overrule judge --temporal" hands out, until it is stopped.
It needs a copy of the study's overrule.yaml and its own API keys, but no runs,
and it sees no labels. It runs a judge only if its copy declares that judge just
as the study does. With no name, it offers every judge that can run here.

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
		"make at most `N` calls at once, over all judges")
	return cmd
}
