package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageMeasure, (*app).scoreCommand) }

// countFlags say what is counted, for score and for a plan of it.
type countFlags struct {
	by             []string
	maxFPR, minTPR optionalRate
}

func (f *countFlags) addCountFlags(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.by, "by", nil, "give the figures for each value of `COLUMN` too (default source)")
	cmd.Flags().Var(&f.maxFPR, "max-fpr", "exit 3 unless every judge's FPR is shown to be at most this")
	cmd.Flags().Var(&f.minTPR, "min-tpr", "exit 3 unless every judge's TPR is shown to be at least this")
}

func (f *countFlags) counting(confidence float64) measure.Counting {
	return measure.Counting{By: f.by, Confidence: confidence, MaxFPR: f.maxFPR.value, MinTPR: f.minTPR.value}
}

func (a *app) scoreCommand() *cobra.Command {
	var f measureFlags
	cmd := &cobra.Command{
		Use:   "score [FILE...]",
		Short: "Set judges' verdicts against the labels",
		Long: `Score says how often each judge passed a failed run (its FPR), and gives its TPR,
TNR, precision and accuracy, each with an interval that respects tasks and weights.
A missing verdict is neither a pass nor a fail. It reads verdict tables, or the
study when it is given no file.`,
		Example: `  overrule score examples/verdicts.jsonl
  overrule score trials.csv --labels gold.csv --col truth=gold --by agent
  overrule score --set pilot --max-fpr 0.05`,
		RunE: func(cmd *cobra.Command, files []string) error {
			scores, err := a.score(cmd.Context(), &f, files, true)
			if err != nil {
				return err
			}
			if len(scores.Judges) == 0 {
				return errNoVerdicts
			}
			if err := a.show(report.Score(scores, len(f.by) > 0)); err != nil {
				return err
			}
			return f.missedGates(scores.Gates)
		},
	}
	f.add(cmd)
	f.addCountFlags(cmd)
	f.addPlannedFlag(cmd)
	return cmd
}

var errNoVerdicts = bad.Errorf(`there are no verdicts yet: get some with "overrule judge", or import a table of them`)

// score measures the files, or the study if there are none. complete is as in measure.Measured.
func (a *app) score(ctx context.Context, f *measureFlags, files []string, complete bool) (*measure.Scores, error) {
	m, err := a.loadMeasurement(ctx, f, files, tableNeeds{}, complete)
	if err != nil {
		return nil, err
	}
	return measure.Score(m.Table, f.scoreOptions(m, a.confidence))
}

func (f *countFlags) scoreOptions(m measurement, confidence float64) measure.ScoreOptions {
	return measure.ScoreOptions{By: f.by, Confidence: confidence, MaxFPR: f.maxFPR.value, MinTPR: f.minTPR.value, Plan: m.plan, Invalidated: m.invalidated}
}

// loadRuns is loadTable for a command that has nothing to say of no runs.
func (a *app) loadRuns(ctx context.Context, f *sourceFlags, files []string, needs tableNeeds) (*table.Table, error) {
	t, err := a.loadTable(ctx, f, files, needs)
	switch {
	case err != nil || t.Len() > 0:
		return t, err
	case len(f.where) > 0 || f.split != "" || f.set != "":
		return nil, bad.Errorf("no run is left by --set, --where and --split; values are compared as text, and case counts")
	case len(files) > 0:
		return nil, bad.At(strings.Join(files, ", "), 0, "there are no runs")
	default:
		return nil, bad.Errorf(`the study has no runs yet: bring some in with "overrule import"`)
	}
}

func (f *countFlags) missedGates(gates []measure.Gate) error {
	if len(gates) == 0 && (f.maxFPR.value != nil || f.minTPR.value != nil) {
		return unsoundf("there is no judge to hold to the gate: self-report is only a baseline")
	}
	missed := slices.DeleteFunc(slices.Clone(gates), func(g measure.Gate) bool { return g.Passed })
	if len(missed) == 0 {
		return nil
	}
	first := report.GateSentence(missed[0].Judge, missed[0])
	if len(missed) == 1 {
		return unsoundf("%s", first)
	}
	return unsoundf("%d gates were missed; %s", len(missed), first)
}
