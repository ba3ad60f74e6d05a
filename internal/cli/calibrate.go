package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/show/report"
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
		Short: "Choose the score at which a judge should pass a run",
		Long: `Calibrate is for a judge that gives scores, such as a reward model. It finds the
lowest threshold at which the judge passes at most --max-fpr of failed runs (its
false pass rate), with the confidence of --confidence.

The tasks are split in two. The threshold is chosen on the calibration half, and
then tried on the test half. In a study it is stored, and every command uses it
until the judge's model, prompt or settings change.

It exits with 3, and says why, if no threshold will do: there may be too few
failed runs, or the judge may give its top score to too many of them.`,
		Example: `  overrule calibrate --judge rm --max-fpr 0.05
  overrule calibrate examples/verdicts.jsonl --judge rm --max-fpr 0.2`,
		RunE: func(cmd *cobra.Command, files []string) error {
			return a.calibrate(cmd.Context(), &f, files)
		},
	}
	f.add(cmd)
	cmd.Flags().StringVar(&f.judge, "judge", "", "the judge `NAME`, if more than one gives scores")
	cmd.Flags().Var(&f.maxFPR, "max-fpr",
		"the highest share of failed runs that may be passed, such as 0.05")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "show the threshold and store nothing")
	cmd.Flags().BoolVar(&f.forget, "forget", false, "remove the judge's stored threshold")
	cmd.MarkFlagsOneRequired("max-fpr", "forget")
	excludes(cmd, "forget", []string{"max-fpr", "dry-run"}, runFlagNames)
	excludes(cmd, "judge", []string{"judges"})
	return cmd
}

func (a *app) calibrate(ctx context.Context, f *calibrateFlags, files []string) error {
	if f.judge != "" {
		f.judges = []string{f.judge}
	}
	source, err := a.source(&f.sourceFlags, files)
	if err := cmp.Or(checkCeiling(f.maxFPR), err); err != nil {
		return err
	}
	if len(source.Thresholds) > 0 {
		return bad.Errorf("--threshold has no effect, since calibrate chooses the threshold: " +
			"to try one, give it to score")
	}
	if f.forget {
		name, err := a.ws.ForgetThreshold(ctx, source)
		if err != nil {
			return err
		}
		return a.show(report.Forgotten("threshold of", name))
	}
	c, stored, err := a.ws.Calibrate(ctx, source, *f.maxFPR.value, f.dryRun)
	if err != nil {
		return err
	}
	a.warnOfSeed(&c.Warnings)
	doc := report.Calibration(c, stored)
	if f.dryRun && len(files) == 0 && c.Threshold != nil {
		doc.Next = nil
		doc.SuggestAgain("store this threshold")
	}
	if err := a.show(doc); err != nil || c.Threshold != nil {
		return err
	}
	return a.refusal(report.NoThreshold(c))
}

// warnOfSeed is for a command that splits the tasks, which --seed might be thought to change.
func (a *app) warnOfSeed(warnings *finding.List) {
	if a.seed != 0 {
		warnings.Addf(finding.SeedKept, "--seed does not change which tasks are for calibration: "+
			"a study keeps the seed that init gave it, and a file takes a split column")
	}
}
