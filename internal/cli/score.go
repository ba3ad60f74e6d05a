package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageMain, (*app).scoreCommand) }

func (a *app) scoreCommand() *cobra.Command {
	var f measureFlags
	cmd := &cobra.Command{
		Use:   "score [FILE...]",
		Short: "Measure how often each judge passes a failed run",
		Long: `Score sets judges' verdicts against the labels (the ground truth). It gives each
judge's false pass rate (FPR, or false positive rate), the share of failed runs
that it passed, and its TPR, the share of successful runs that it passed. Their
confidence intervals allow for runs that share a task, and for sampling weights.
A missing verdict is neither a pass nor a fail. It reads tables of verdicts, or
the study when it is given no file.

Traps (artificial failures, cut from successful runs) get a column of their own, though a
gate counts them with the rest. --details adds the counts, TNR, precision and
accuracy, the figures by source, and what missing verdicts could change.

With --best-of it says what training on each judge would do: how often its pick
among n runs of a task really succeeded, how many tasks would give no signal,
and how far its score follows a run's length.`,
		Example: `  overrule score examples/verdicts.jsonl
  overrule score trials.csv --labels gold.csv --col truth=gold --by agent
  overrule score --set pilot --max-fpr 0.05
  overrule score examples/rollouts.csv --best-of 2,4,8`,
		RunE: func(cmd *cobra.Command, files []string) error {
			return a.score(cmd.Context(), &f, files)
		},
	}
	f.add(cmd)
	f.addCountFlags(cmd)
	f.addBestOfFlag(cmd)
	cmd.Flags().BoolVar(&f.criteria, "criteria", false,
		"also set each criterion of a rubric against its own label, in gt_criteria")
	f.addPlannedFlag(cmd)
	return cmd
}

func (a *app) score(ctx context.Context, f *measureFlags, files []string) error {
	m, err := a.measurement(f, files)
	if err != nil {
		return err
	}
	scores, counting, err := a.ws.Score(ctx, m)
	if err != nil {
		return err
	}
	doc := report.Score(scores, len(counting.By) > 0)
	if err := a.suggestAfterScores(ctx, doc, scores, files); err != nil {
		return err
	}
	if err := a.show(doc); err != nil {
		return err
	}
	return missedGates(counting, scores.Gates)
}

func (a *app) suggestAfterScores(
	ctx context.Context, doc *document.Document, scores *measure.Scores, files []string,
) (err error) {
	standing := report.Standing{InStudy: len(files) == 0}
	if standing.InStudy && scores.WithoutLabels != nil {
		standing.Sample, err = a.ws.LatestSample(ctx)
	}
	report.SuggestAfterScores(doc, scores, standing)
	return err
}
