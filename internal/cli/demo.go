package cli

import (
	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace/demo"
)

func init() { register(stageStart, (*app).demoCommand) }

const demoDir = "overrule-demo"

func (a *app) demoCommand() *cobra.Command {
	var model config.Endpoint
	cmd := &cobra.Command{
		Use:   "demo [DIR]",
		Short: "See Overrule at work on example runs, with no API key and no network",
		Long: `Makes DIR (by default ` + demoDir + `) a study of runs that were recorded in a
real browser, has two keyless judges judge them, and shows what they got wrong.
The agents that made the runs are scripts, not models.`,
		Example: "  overrule demo\n  overrule demo --model openai/gpt-6-astra",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if model.Model == "" && model.BaseURL+model.APIKeyEnv != "" {
				return bad.Errorf("--base-url and --api-key-env go with --model")
			}
			switch named := cmd.Flags().Changed("dir"); {
			case len(args) == 1 && named:
				return bad.Errorf("name the folder once: as DIR, or with -C")
			case len(args) == 1:
				a.ws.Dir = args[0]
			case !named:
				a.ws.Dir = demoDir
			}
			r, err := demo.Run(cmd.Context(), a.ws, a.seed, model)
			if err != nil {
				return err
			}
			return a.showUnfinished(report.Demo(r), r.Unfinished...)
		},
	}
	cmd.Flags().StringVar(&model.Model, "model", "",
		"also ask the model `PROVIDER/NAME` about each run, which its provider bills")
	cmd.Flags().StringVar(&model.BaseURL, "base-url", "", "reach that model at this `URL`")
	cmd.Flags().StringVar(&model.APIKeyEnv, "api-key-env", "", "read its key from this `VARIABLE`")
	return cmd
}
