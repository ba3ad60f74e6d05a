package cli

import (
	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageAudit, (*app).hardsetCommand) }

func (a *app) hardsetCommand() *cobra.Command {
	var f sourceFlags
	var name string
	cmd := &cobra.Command{
		Use:   "hardset",
		Short: "Mine the runs that judges get wrong, and show how far their audit is",
		Long: `Stores, as the candidates of a hard set, the runs on which a screening judge is
wrong in a majority of its trials. --judges names the screeners; the default is
all. A set never changes: with no flags, or with its name, this shows its funnel.

--set NAME then gives other commands the candidates that an audit has kept.`,
		Example: `  overrule hardset --judges strict,cheap
  overrule hardset --name october --where batch=october
  overrule hardset`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			source, err := a.source(&f, nil)
			if err != nil {
				return err
			}
			h, err := a.ws.HardSet(cmd.Context(), source, name)
			if err != nil {
				return err
			}
			return a.show(report.HardSet(h))
		},
	}
	f.addRunFlags(cmd)
	f.addJudgeFlag(cmd)
	f.addThresholdFlags(cmd)
	cmd.Flags().StringVar(&name, "name", "", "call the set `NAME` (default hard)")
	return cmd
}
