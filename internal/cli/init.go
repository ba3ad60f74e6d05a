package cli

import (
	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageStart, (*app).initCommand) }

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Make the folder a study",
		Long: `Makes the folder a study: a commented overrule.yaml, unless one is there, and
the store in .overrule/. The study keeps --seed, which decides the half of the
split that each task is in. Running it again changes nothing.`,
		Example: "  overrule init -C my-study",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			made, err := a.ws.Init(cmd.Context(), a.seed)
			if err != nil {
				return err
			}
			doc := report.Initialised(made.ConfigPath, made.Written, made.Seed)
			if cmd.Flags().Changed("seed") && a.seed != made.Seed {
				doc.Warnings.Addf(finding.SeedKept, "the study keeps the seed %d "+
					"that it was made with, so that no task changes sides", made.Seed)
			}
			return a.show(doc)
		},
	}
}
