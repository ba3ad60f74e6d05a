package cli

import (
	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageAudit, (*app).auditCommand) }

func (a *app) auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit run|queue|rule|mechanisms|import",
		Short: "Find out whether the labels that judges disagree with are right",
		Long: `When a judge and a label disagree, it is often the label that is wrong. Models of
three families review a hard set's labels blind, and a person rules where they split.`,
		Example: "  overrule hardset\n  overrule audit run\n  overrule audit queue",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return bad.Errorf(`say what to do: "audit run", "audit queue", "audit rule", "audit mechanisms" or "audit import"; "overrule hardset" shows how far an audit is`)
		},
	}
	cmd.AddCommand(a.auditRunCommand(), a.auditQueueCommand(), a.auditRuleCommand(), a.auditMechanismsCommand(), a.auditImportCommand())
	return cmd
}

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
	cmd.Flags().StringVar(&name, "name", "", "call the hard set of these runs `NAME` (default audited)")
	return cmd
}
