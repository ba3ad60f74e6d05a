package cli

import (
	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/show/report"
)

func (a *app) auditImportCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Take in the outcomes of an audit that was done elsewhere",
		Long: `Reads tables, or the tables in a folder, with the columns run_id, outcome and
decided_by. A run that the study does not have also needs a column label. Outcomes
are stored as decided elsewhere, never as rulings made here. An outcome is one of:

  kept        the label is right
  relabelled  the label was wrong, and is corrected
  defect      the label is wrong, and nobody has decided what to do
  removed     the task or its record is broken
  disputed    the run cannot be decided`,
		Example: "  overrule audit import outcomes.csv",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			h, err := a.ws.ImportAudit(cmd.Context(), paths, a.In, name)
			if err != nil {
				return err
			}
			return a.show(report.HardSet(h))
		},
	}
	cmd.Flags().StringVar(&name, "name", "",
		"call the hard set of these runs `NAME` (default audited)")
	return cmd
}
