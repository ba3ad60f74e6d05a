package cli

import (
	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
)

func init() { register(stageAudit, (*app).auditCommand) }

func (a *app) auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit run|queue|rule|mechanisms|import",
		Short: "Find out whether the labels that judges disagree with are right",
		Long: `When a judge and a label disagree, it is often the label that is wrong. In an
audit, models of three different families review the labels of the runs that
"overrule hardset" collected, without seeing any verdict. A person decides where
they disagree.`,
		Example: "  overrule hardset\n  overrule audit run\n  overrule audit queue",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return bad.Errorf(`say what to do: "audit run", "audit queue", "audit rule", ` +
				`"audit mechanisms" or "audit import"; ` +
				`"overrule hardset" shows how far an audit has come`)
		},
	}
	cmd.AddCommand(
		a.auditRunCommand(), a.auditQueueCommand(), a.auditRuleCommand(),
		a.auditMechanismsCommand(), a.auditImportCommand(),
	)
	return cmd
}
