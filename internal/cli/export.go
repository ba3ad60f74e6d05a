package cli

import (
	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
)

func init() { register(stageShow, (*app).exportCommand) }

// exportCommands is filled by the file of each thing that can be exported.
var exportCommands []func(*app) *cobra.Command

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export runs|verdicts",
		Short:   "Write the study's runs or verdicts as JSONL that import and score read back",
		Example: "  overrule export verdicts | overrule score -",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return bad.Errorf(`say what to export: "export runs" or "export verdicts"`)
		},
	}
	for _, build := range exportCommands {
		cmd.AddCommand(build(a))
	}
	return cmd
}
