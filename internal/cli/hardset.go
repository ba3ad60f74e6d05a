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
		Short: "Collect the runs that judges get wrong, to audit their labels",
		Long: `A hard set is runs that judges get wrong, whose labels an audit has confirmed.
Hardset stores its candidates: the runs on which a judge is wrong in a majority of
its trials. --judges names the judges to go by; the default is all.

The candidates never change. With no flags, or with the set's --name, this shows
how far their audit has come. Other commands take the confirmed runs as --set NAME.`,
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
