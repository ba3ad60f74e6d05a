package cli

import (
	"cmp"
	"context"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageCollect, (*app).sampleCommand) }

type sampleFlags struct {
	sourceFlags
	name string
	size int
	by   []string

	maxFPR, expectedFPR optionalRate
	trials              int
	verdictCost         float64
}

func (a *app) sampleCommand() *cobra.Command {
	var f sampleFlags
	cmd := &cobra.Command{
		Use:   "sample [FILE...]",
		Short: "Draw a sample of runs to judge, or say how many runs you need",
		Long: `With --size, sample draws that many runs at random, so that you pay to judge only
those. With --by, each value of a column gets an equal share, which keeps rare
kinds of run in the sample. The runs are stored as a set: "judge --set" spends
only on them, and "score --set" weights its rates to stand for all the runs.
A sample of a file's runs is printed and not stored.

With --max-fpr, it draws nothing. It says how many failed runs it takes to show
that a judge's false pass rate (FPR) is under that limit, and what they cost.`,
		Example: `  overrule sample --name balanced --size 200 --by source,gt_success --seed 7
  overrule sample --max-fpr 0.02 --trials 3 --verdict-cost 0.04`,
		RunE: func(cmd *cobra.Command, files []string) error {
			if f.maxFPR.value != nil {
				return a.sizeSample(cmd.Context(), &f, files, cmd.Flags().Changed("verdict-cost"))
			}
			if len(files) > 0 && cmd.Flags().Changed("name") {
				return bad.Errorf("--name stores a set in the study: " +
					"give no file, or import it first")
			}
			return a.drawSample(cmd.Context(), &f, files)
		},
	}
	f.add(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.name, "name", "sample", "store the draw as the set `NAME`")
	flags.IntVar(&f.size, "size", 0, "draw `N` runs in all")
	flags.StringSliceVar(&f.by, "by", nil,
		"draw an equal share for each value of `COLUMN`; gt_success is the label")
	flags.Var(&f.maxFPR, "max-fpr", "say how many failed runs it takes to show an FPR under this")
	flags.Var(&f.expectedFPR, "expect-fpr", "the FPR that you expect the judge to show (default 0)")
	flags.IntVar(&f.trials, "trials", 1, "price `N` trials on each run")
	flags.Float64Var(&f.verdictCost, "verdict-cost", 0,
		"the price of one verdict in `USD` (default each judge's mean so far)")
	cmd.MarkFlagsOneRequired("size", "max-fpr")
	excludes(cmd, "size",
		[]string{"max-fpr", "expect-fpr", "trials", "verdict-cost", "judges"}, thresholdFlagNames)
	excludes(cmd, "max-fpr", []string{"name", "by"})
	return cmd
}

func checkSample(name string, size int) error {
	if size < 1 {
		return bad.Errorf("--size is %d: give 1 or more", size)
	}
	if strings.TrimSpace(name) == "" {
		return bad.Errorf("--name is empty: give the set a name")
	}
	return nil
}

func (a *app) drawSample(ctx context.Context, f *sampleFlags, files []string) error {
	if err := checkSample(f.name, f.size); err != nil {
		return err
	}
	source, err := a.source(&f.sourceFlags, files)
	if err != nil {
		return err
	}
	design := measure.SampleDesign{Size: f.size, By: f.by, Seed: a.seed}
	sample, err := a.ws.DrawSample(ctx, source, design, f.name)
	if err != nil {
		return err
	}
	return a.show(report.Sample(sample))
}

func (a *app) sizeSample(ctx context.Context, f *sampleFlags, files []string, priced bool) error {
	o := measure.SizingOptions{
		MaxFPR: *f.maxFPR.value, Trials: f.trials, Confidence: a.ws.Confidence,
	}
	if f.expectedFPR.value != nil {
		o.ExpectedFPR = *f.expectedFPR.value
	}
	if priced {
		o.VerdictCostUSD = &f.verdictCost
	}
	switch {
	case o.ExpectedFPR >= o.MaxFPR:
		return bad.Errorf("no sample shows an FPR under %v for a judge whose FPR is %v: "+
			"--max-fpr must be the higher", o.MaxFPR, o.ExpectedFPR)
	case !(f.verdictCost >= 0) || f.verdictCost > math.MaxFloat32:
		return bad.Errorf("--verdict-cost is %v: give an amount in US dollars, such as 0.04",
			f.verdictCost)
	}
	source, err := a.source(&f.sourceFlags, files)
	if err := cmp.Or(checkTrials(f.trials), err); err != nil {
		return err
	}
	sizing, err := a.ws.SizeSample(ctx, source, o)
	if err != nil {
		return err
	}
	return a.show(report.Sizing(sizing))
}
