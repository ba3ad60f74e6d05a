package cli

import (
	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageStart, (*app).initCommand) }

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Make an empty study, with a commented overrule.yaml to edit",
		Long: `A study is a folder with its settings in overrule.yaml and its runs, labels and
verdicts in .overrule/. "overrule import" makes one too, so init is only needed
to edit the settings first. An overrule.yaml that is there is kept.

The study keeps --seed, which decides which tasks are for tuning a judge and
which are held out to test it. Running init again changes nothing.`,
		Example: "  overrule init -C my-study",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			made, err := a.ws.Init(cmd.Context(), a.seed)
			if err != nil {
				return err
			}
			doc := report.Initialised(made.ConfigPath, made.Written, made.Seed)
			report.SuggestForStage(doc, a.ws.Stage(cmd.Context()))
			a.warnIfSeedKept(cmd, doc, made.Seed)
			return a.show(doc)
		},
	}
}

func (a *app) warnIfSeedKept(cmd *cobra.Command, doc *document.Document, kept uint64) {
	if cmd.Flags().Changed("seed") && a.seed != kept {
		doc.Warnings.Addf(finding.SeedKept, "--seed has no effect: the study keeps the seed %d "+
			"that it was made with, so that the same tasks stay held out for testing", kept)
	}
}
