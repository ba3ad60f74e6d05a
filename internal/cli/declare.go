package cli

import (
	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/data/config"
)

func init() { register(stageStart, (*app).declareCommand) }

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
			if err := a.ws.Declare(d); err != nil {
				return err
			}
			// An update keeps a version that an earlier process declared.
			declared, err := a.ws.Config()
			if err == nil {
				a.emit("declared", map[string]any{"version": declared.Judges[d.Name].Version})
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&d.Update, "update", false, "keep the entry's other settings")
	return cmd
}
