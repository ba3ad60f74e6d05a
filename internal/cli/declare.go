package cli

import (
	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/data/config"
)

func init() { register(stageJudge, (*app).declareCommand) }

// declareCommand is for the Python package, and like --events is hidden and not promised.
func (a *app) declareCommand() *cobra.Command {
	var d config.Declaration
	cmd := &cobra.Command{
		Use:    "declare NAME SETTINGS",
		Short:  "Write a judge's entry, given as JSON, into overrule.yaml",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			d.Name, d.Settings = args[0], args[1]
			return a.ws.Declare(d)
		},
	}
	cmd.Flags().BoolVar(&d.Update, "update", false, "keep the entry's other settings")
	return cmd
}
