package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/recorder/trap"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageCollect, (*app).trapCommand) }

func (a *app) trapCommand() *cobra.Command {
	var runs selectionFlags
	var tools []string
	var matching string
	var limit int
	cmd := &cobra.Command{
		Use:   "trap",
		Short: "Make hard failed runs, by cutting successful ones short",
		Long: `Makes a trap from each successful run: a copy that stops before the last action
that changes the outcome, but keeps the agent's confident ending. A judge that
passes a trap believes what the agent says over what it did.

A run that Overrule recorded in its browser is replayed up to the cut and checked.
For any other run, name the tools that change the outcome with --significant.
Nothing checks that those traps fail, so their labels are marked as assumed.`,
		Example: `  overrule trap --where agent=careful
  overrule trap --significant 'update_*,cancel_*'
  overrule trap --significant bash --matching 'git commit|sed -i'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			significance, significanceErr := trap.NewSignificance(tools, matching)
			selection, err := runs.selection()
			if err := cmp.Or(checkLimit(cmd, limit), significanceErr, err); err != nil {
				return err
			}
			made, err := a.ws.MakeTraps(cmd.Context(), selection, significance, limit)
			if made == nil {
				return err
			}
			return errors.Join(err, a.show(report.Traps(made, a.ws.Stage(cmd.Context()))))
		},
	}
	runs.addRunFlags(cmd)
	cmd.Flags().StringSliceVar(&tools, "significant", nil,
		"the tools `A,B` that change the outcome, in runs that cannot be replayed; "+
			"* stands for any text")
	cmd.Flags().StringVar(&matching, "matching", "",
		"count an action as changing the outcome only if its text matches `REGEX`")
	cmd.Flags().IntVar(&limit, "limit", 0, "make at most `N` traps")
	return cmd
}
