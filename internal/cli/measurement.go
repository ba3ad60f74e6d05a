package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
)

// countFlags say what is counted, for score and for a plan of it.
type countFlags struct {
	by             []string
	maxFPR, minTPR optionalRate
}

func (f *countFlags) addCountFlags(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.by, "by", nil,
		"give the figures for each value of `COLUMN` too (default source)")
	cmd.Flags().Var(&f.maxFPR, "max-fpr",
		"exit 3 unless every judge's FPR is shown to be at most this")
	cmd.Flags().Var(&f.minTPR, "min-tpr",
		"exit 3 unless every judge's TPR is shown to be at least this")
}

func (f *countFlags) counting(confidence float64) measure.Counting {
	return measure.Counting{
		By: f.by, Confidence: confidence, MaxFPR: f.maxFPR.value, MinTPR: f.minTPR.value,
	}
}

// measureFlags are the flags of a command whose result is held to the study's plan.
type measureFlags struct {
	sourceFlags
	countFlags
	planned  bool
	criteria bool
	bestOf   sizesFlag
}

// addPlannedFlag comes after the command's other flags, which it stands in for.
func (f *measureFlags) addPlannedFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.planned, "planned", false,
		"take the runs, judges, groups, gates and confidence from the study's plan, or else plan.json")
	excludes(cmd, "planned",
		[]string{"set", "split", "where", "pass-at", "judges", "by", "max-fpr", "min-tpr"})
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if f.planned && cmd.Flags().Changed("confidence") {
			return bad.Errorf("--confidence has no effect with --planned, which takes the plan's")
		}
		return nil
	}
}

func (a *app) measurement(f *measureFlags, files []string) (workspace.Measurement, error) {
	source, err := a.source(&f.sourceFlags, files)
	counting := f.counting(a.ws.Confidence)
	return workspace.Measurement{
		Source: source, Counting: counting, Planned: f.planned, BestOf: f.bestOf, Seed: a.seed,
		Criteria: f.criteria,
	}, err
}

// missedGates is the error for exit 3 if a gate was asked for and not shown to be met.
func missedGates(asked measure.Counting, gates []measure.Gate) error {
	if len(gates) == 0 && (asked.MaxFPR != nil || asked.MinTPR != nil) {
		return bad.Unsoundf("there is no judge to hold to the gate: self-report is only a baseline")
	}
	missed := slices.DeleteFunc(slices.Clone(gates), func(g measure.Gate) bool { return g.Passed })
	if len(missed) == 0 {
		return nil
	}
	return gatesWereMissed(len(missed), report.GateSentence(missed[0].Judge, missed[0]))
}

// gatesWereMissed is the error for that many gates, with the sentence on the first of them.
func gatesWereMissed(count int, first string) error {
	if count == 1 {
		return bad.Unsoundf("%s", first)
	}
	return bad.Unsoundf("%d gates were missed; %s", count, first)
}
