package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
)

func init() { register(stageMeasure, (*app).calibrateCommand) }

type calibrateFlags struct {
	sourceFlags
	judge          string
	maxFPR         optionalRate
	dryRun, forget bool
}

func (a *app) calibrateCommand() *cobra.Command {
	var f calibrateFlags
	cmd := &cobra.Command{
		Use:   "calibrate [FILE...]",
		Short: "Choose a score threshold that guarantees a false pass rate",
		Long: `Calibrate finds the lowest threshold at which a judge's false pass rate is at
most --max-fpr, at the level of --confidence. It chooses on the calibration
tasks and reports on the test tasks. In a study the threshold is stored for the
judge's present identity, and every command uses it from then on.

It exits with 3 when there is too little data or no threshold will do.`,
		Example: `  overrule calibrate --judge rm --max-fpr 0.05
  overrule calibrate examples/verdicts.jsonl --judge rm --max-fpr 0.2`,
		RunE: func(cmd *cobra.Command, files []string) error { return a.calibrate(cmd.Context(), &f, files) },
	}
	f.add(cmd)
	cmd.Flags().StringVar(&f.judge, "judge", "", "the judge `NAME`, if more than one gives scores")
	cmd.Flags().Var(&f.maxFPR, "max-fpr", "the highest share of failed runs that may be passed, such as 0.05")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "show the threshold and store nothing")
	cmd.Flags().BoolVar(&f.forget, "forget", false, "remove the judge's stored threshold")
	cmd.MarkFlagsOneRequired("max-fpr", "forget")
	cmd.MarkFlagsMutuallyExclusive("max-fpr", "forget")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "forget")
	return cmd
}

func (a *app) calibrate(ctx context.Context, f *calibrateFlags, files []string) error {
	if err := checkCeiling(f.maxFPR); err != nil {
		return err
	}
	if f.judge != "" {
		f.judges = []string{f.judge}
	}
	t, err := a.loadRuns(ctx, &f.sourceFlags, files, tableNeeds{Verdicts: true, Truth: true})
	if err != nil {
		return err
	}
	scorers := candidates(t, len(t.Judges) == 1, func(j *table.Judge) bool { return j.Score.Any() })
	if len(scorers) != 1 {
		return bad.Errorf("name one judge with --judge; those that give scores are: %s", judgeNames(scorers))
	}
	j := scorers[0]
	if f.forget {
		return a.forgetThreshold(ctx, j, files)
	}
	// The scale of the scores is what calibrating is there to deal with.
	t.Warnings = withoutWarning(t.Warnings, "score_scale")
	c, err := measure.Calibrate(t, j, *f.maxFPR.value, a.confidence)
	if err != nil {
		return err
	}
	stored := c.Threshold != nil && len(files) == 0 && !f.dryRun
	if stored {
		err = a.update(ctx, func(tx *study.Tx) error {
			return tx.SetThreshold(j.Identity, study.Threshold{Value: *c.Threshold, MaxFPR: c.Ceiling.MaxFPR, Confidence: a.confidence}, calibrationTasks)
		})
	}
	if c.Threshold == nil && j.Fit.Threshold != nil {
		c.Warnings.Addf("threshold_kept", "%s keeps its stored threshold of %v, which was chosen for another target or on other runs", j.Name, *j.Fit.Threshold)
	}
	if err == nil {
		err = a.show(report.Calibration(c, stored))
	}
	if err == nil && c.Threshold == nil {
		return unsoundf("%s", report.NoThreshold(c))
	}
	return err
}

func (a *app) forgetThreshold(ctx context.Context, j *table.Judge, files []string) error {
	if len(files) > 0 || j.Fit.Threshold == nil {
		return bad.Errorf("no threshold is stored for %s", j.Name)
	}
	if err := a.update(ctx, func(tx *study.Tx) error { return tx.ForgetThreshold(j.Identity) }); err != nil {
		return err
	}
	return a.show(report.Forgotten("threshold of", j.Name.String()))
}
