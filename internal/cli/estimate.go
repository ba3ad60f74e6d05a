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
	"github.com/overrule/overrule/internal/study"
)

func init() { register(stageMeasure, (*app).estimateCommand) }

type estimateFlags struct {
	sourceFlags
	judge, method, sample string
}

func (a *app) estimateCommand() *cobra.Command {
	var f estimateFlags
	cmd := &cobra.Command{
		Use:   "estimate [FILE...]",
		Short: "Estimate the true pass rate of unlabelled runs, corrected for the judge's errors",
		Long: `Estimate corrects the share of unlabelled runs that a judge passed, by the errors
that it made on the labelled ones.

The default method, rogan-gladen, assumes that the judge's FPR and TPR carry
over. If the labelled runs are a random sample of the same runs, ppi (PPI++)
needs no such assumption and is more precise.

It exits with 3 when no judge gives an estimate, as with one no better than chance.`,
		Example: `  overrule estimate --judge strict
  overrule estimate verdicts.csv --method ppi`,
		RunE: func(cmd *cobra.Command, files []string) error { return a.estimate(cmd.Context(), &f, files) },
	}
	f.add(cmd)
	cmd.Flags().StringVar(&f.judge, "judge", "", "only the judge or panel `NAME`")
	cmd.Flags().StringVar(&f.method, "method", string(measure.RoganGladen), "rogan-gladen, or ppi if the labelled runs are a random sample")
	cmd.Flags().StringVar(&f.sample, "sample", "", "take the labels from the sample `NAME` alone, with its weights")
	cmd.MarkFlagsMutuallyExclusive("sample", "set")
	return cmd
}

func (a *app) estimate(ctx context.Context, f *estimateFlags, files []string) error {
	method := measure.Correction(strings.TrimSuffix(strings.ToLower(f.method), "++"))
	if method != measure.RoganGladen && method != measure.PPI {
		return bad.Errorf("--method is %q: use rogan-gladen or ppi", f.method)
	}
	if f.judge != "" {
		f.judges = append(f.judges, f.judge)
	}
	t, err := a.loadRuns(ctx, &f.sourceFlags, files, tableNeeds{Verdicts: true, Truth: true})
	if err != nil {
		return err
	}
	if f.sample != "" {
		if t, err = a.labelledBySample(ctx, t, f.sample, files); err != nil {
			return err
		}
	}
	judges := candidates(t, len(f.judges) > 0, func(*table.Judge) bool { return true })
	if len(judges) == 0 {
		return errNoVerdicts
	}
	p := measure.EstimatePassRates(t, judges, method, a.confidence)
	if p.Unlabelled == 0 && f.set != "" {
		return bad.Errorf("the set has no unlabelled run: to correct the other runs with its labels, use --sample %s", f.set)
	}
	if p.Unlabelled == 0 {
		return bad.Errorf("there is no unlabelled run to estimate for: a run is unlabelled when its gt_success is empty")
	}
	if err := a.show(report.PassRates(p, a.confidence)); err != nil {
		return err
	}
	if !slices.ContainsFunc(p.Judges, func(j measure.PassRate) bool { return j.PassRate != nil }) {
		return unsoundf("%s gives no estimate: %s", p.Judges[0].Name, p.Judges[0].Refusal)
	}
	return nil
}

func (a *app) labelledBySample(ctx context.Context, t *table.Table, name string, files []string) (*table.Table, error) {
	if len(files) > 0 {
		return nil, bad.Errorf("--sample names a sample in a study: in a file, weights come from inclusion_probability")
	}
	sample, err := a.studyTable(ctx, study.Query{Selection: table.Selection{Set: name}, NoVerdicts: true})
	if err != nil {
		return nil, err
	}
	if sample.SelectedBy != nil {
		return nil, bad.Errorf("%s is a hard set, whose error rates are not those of other runs: name a sample", name)
	}
	t.Warnings = withoutWarning(t.Warnings, "set_not_applied")
	return measure.LabelledBy(t, sample), nil
}
