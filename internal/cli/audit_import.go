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
		Long: `Reads tables, or the tables in a folder, with the columns run_id, outcome (kept,
disputed, removed, relabelled or defect) and decided_by, and label where the study
does not have the run. Outcomes are stored as given, and never as rulings made here.`,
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
