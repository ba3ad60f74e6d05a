package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace/doctor"
)

func init() { register(stageStart, (*app).doctorCommand) }

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check that the settings, API keys and judges work, and say what to mend",
		Long: `Checks overrule.yaml, the study's stored data, and every judge and reviewer that
the file declares. No verdict is stored.

Each model gets two calls, which its provider bills. One is tiny, and has a model
that takes images read a random number from one. The other is as long as the
longest run that it may be sent: 200 kB, unless its evidence setting says otherwise.`,
		Example: "  overrule doctor\n  overrule doctor -C study --format json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context()) },
	}
}

func (a *app) doctor(ctx context.Context) error {
	checks, err := doctor.Run(ctx, a.ws)
	if err != nil {
		return err
	}
	failed := slices.DeleteFunc(slices.Clone(checks), func(c doctor.Check) bool { return c.OK })
	doc := report.Doctor(checks)
	if len(failed) == 0 {
		report.SuggestForStage(doc, a.ws.Stage(ctx))
	}
	if err := a.show(doc); err != nil || len(failed) == 0 {
		return err
	}
	return fmt.Errorf("%d of %d checks failed", len(failed), len(checks))
}
