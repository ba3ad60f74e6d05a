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
		Short: "Cut successful runs short, keeping their confident ending",
		Long: `Makes a failed run from each successful one, by cutting it before its last
significant action and keeping its ending.

A run that Overrule recorded in its browser is replayed up to the cut and checked.
For any other run, name the tools that change the outcome; nothing checks those
traps, and their labels are marked as assumed.`,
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
			return errors.Join(err, a.show(report.Traps(made)))
		},
	}
	runs.addRunFlags(cmd)
	cmd.Flags().StringSliceVar(&tools, "significant", nil,
		"the tools `A,B` that change the outcome, in runs that cannot be replayed; "+
			"* stands for any text")
	cmd.Flags().StringVar(&matching, "matching", "",
		"only actions whose text matches `REGEX` are significant")
	cmd.Flags().IntVar(&limit, "limit", 0, "make at most `N` traps")
	return cmd
}
