package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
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
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if a.study, err = study.Create(cmd.Context(), a.dir, a.seed); err != nil {
				return err
			}
			written, err := config.WriteTemplate(a.dir)
			if err != nil {
				return err
			}
			doc := report.Initialised(filepath.Join(a.dir, config.FileName), written, a.study.Seed)
			if cmd.Flags().Changed("seed") && a.seed != a.study.Seed {
				doc.Warnings.Addf("seed_kept", "the study keeps the seed %d that it was made with, so that no task changes sides", a.study.Seed)
			}
			return a.show(doc)
		},
	}
}
