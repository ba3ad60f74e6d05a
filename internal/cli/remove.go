package cli

import (
	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
)

func init() { register(stageCollect, (*app).removeCommand) }

func (a *app) removeCommand() *cobra.Command {
	var request workspace.RemoveRequest
	var unbatched bool
	cmd := &cobra.Command{
		Use:   "remove --batch NAME",
		Short: "Take a mistaken import out of the study",
		Long: `Removes the runs of one batch (the name given to import --batch), with their
labels and verdicts. This cannot be undone.

If that would lose anything that importing again cannot bring back, such as paid
verdicts or labels given here, it only says what, and needs --yes to go on.`,
		Example: `  overrule remove --batch tonight --dry-run
  overrule remove --batch tonight --yes`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// An empty name may be a script's unset variable, so it never means all unbatched runs.
			if request.Batch == "" && !unbatched {
				return bad.Errorf("say which runs to remove: --batch NAME, " +
					"or --unbatched for all that were imported with no batch")
			}
			removed, err := a.ws.Remove(cmd.Context(), request)
			if err != nil {
				return err
			}
			err = a.show(report.Removed(removed))
			if err != nil || removed.Done || request.DryRun {
				return err
			}
			return bad.Errorf("nothing was removed: this cannot be undone, so add --yes to agree")
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Batch, "batch", "", "remove the runs of the batch `NAME`")
	flags.BoolVar(&unbatched, "unbatched", false,
		"remove all runs that were imported with no batch; always needs --yes")
	flags.BoolVar(&request.Agreed, "yes", false,
		"agree to lose paid verdicts, labels given here and all else that depends on the runs")
	flags.BoolVar(&request.DryRun, "dry-run", false, "say what would be removed, and change nothing")
	cmd.MarkFlagsMutuallyExclusive("batch", "unbatched")
	return cmd
}
