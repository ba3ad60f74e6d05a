package cli

import (
	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
)

func init() { register(stageShow, (*app).exportCommand) }

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export runs|verdicts",
		Short:   "Write the study's runs or verdicts to a file, for other tools or another study",
		Example: "  overrule export verdicts | overrule score -",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return bad.Errorf(`say what to export: "export runs" or "export verdicts"`)
		},
	}
	cmd.AddCommand(a.exportRunsCommand(), a.exportVerdictsCommand())
	return cmd
}
