package cli

import (
	"os/user"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/show/report"
)

func (a *app) auditRuleCommand() *cobra.Command {
	var e audit.Entry
	cmd := &cobra.Command{
		Use:   "rule RUN_ID keep|relabel|pass|fail|remove|dispute --reason TEXT",
		Short: "Record a person's decision on a run's label",
		Long: `keep lets the label stand, and relabel reverses it; pass and fail name the right
label outright. remove is for a broken task or record, and dispute for a run that
cannot be decided: neither is scored again, but --max-fpr and --min-tpr count both
against the judge.

Nothing is overwritten, and "score --before-audit" gives the earlier figures.`,
		Example: `  overrule audit rule r17 relabel --reason "the checker read the wrong row"`,
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			decision, err := audit.ParseDecision(args[1])
			if err != nil {
				return err
			}
			e.Key.ID = args[0]
			e.Decision = decision
			e.By = personOr(e.By)
			ruled, err := a.ws.Rule(cmd.Context(), e)
			if err != nil {
				return err
			}
			return a.show(report.Ruled(ruled))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&e.Reason, "reason", "", "why you decided so (required)")
	flags.StringVar(&e.Key.Task, "task", "", "the run's task, if several runs have its id")
	flags.StringVar(&e.Key.Agent, "agent", "", "the run's agent, if several runs have its id")
	flags.StringVar(&e.Key.Batch, "batch", "", "the run's batch, if several runs have its id")
	addByFlag(cmd, &e.By)
	return cmd
}

func addByFlag(cmd *cobra.Command, by *string) {
	cmd.Flags().StringVar(by, "by", "",
		"the `NAME` of the person who decides (default: your user name)")
}

// personOr is the name that was given, or else the user's.
func personOr(name string) string {
	if me, err := user.Current(); name == "" && err == nil {
		return me.Username
	}
	return name
}
