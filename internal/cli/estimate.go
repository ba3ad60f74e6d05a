package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageMeasure, (*app).estimateCommand) }

type estimateFlags struct {
	sourceFlags
	judge, method, sample string
	by                    []string
}

func (a *app) estimateCommand() *cobra.Command {
	var f estimateFlags
	cmd := &cobra.Command{
		Use:   "estimate [FILE...]",
		Short: "Estimate an agent's true pass rate, corrected for the judge's errors",
		Long: `A lenient judge makes an agent look better than it is. Estimate measures the
judge's errors on the labelled runs, and uses them to correct the share of
unlabelled runs that it passed. So it needs runs of both kinds.

The default method, rogan-gladen, assumes that the judge errs as often on the
unlabelled runs as on the labelled ones. If the labelled runs are a random sample
of the same runs, --method ppi (prediction-powered inference) is more precise.

With --by agent, each agent is corrected with its own labels alone, and the
agents are compared in pairs.

It exits with 3 if there is no estimate, for instance because the judge is no
better than chance. With --by, it does so only if no group has one.`,
		Example: `  overrule estimate --judge strict
  overrule estimate verdicts.csv --method ppi
  overrule estimate --judge strict --by agent`,
		RunE: func(cmd *cobra.Command, files []string) error {
			return a.estimate(cmd.Context(), &f, files)
		},
	}
	f.add(cmd)
	cmd.Flags().StringVar(&f.judge, "judge", "", "only the judge or panel `NAME`")
	cmd.Flags().StringVar(&f.method, "method", string(measure.RoganGladen),
		"rogan-gladen, or ppi if the labelled runs are a random sample")
	cmd.Flags().StringVar(&f.sample, "sample", "",
		"take the labels from the sample `NAME` alone, with its weights")
	cmd.Flags().StringSliceVar(&f.by, "by", nil,
		"estimate for each value of `COLUMN` too, and give the differences")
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
	source, err := a.source(&f.sourceFlags, files)
	if err != nil {
		return err
	}
	p, err := a.ws.Estimate(ctx, source, method, f.sample, f.by)
	if err != nil {
		return err
	}
	doc := report.PassRates(p, a.ws.Confidence)
	switch {
	case len(doc.Next) > 0:
	case !slices.ContainsFunc(p.Judges, func(j measure.PassRate) bool { return j.Answered > 0 }):
		doc.SuggestOnSameRuns("judge the unlabelled runs", withJudges(f.judges, "judge")...)
	default:
		doc.SuggestOnSameRuns("see how the judges do on the labelled runs", withJudges(f.judges, "score")...)
	}
	return cmp.Or(a.show(doc), a.noEstimate(p, len(f.by) > 0))
}

// noEstimate is the error for exit 3 unless some judge gives an estimate: for all the runs, or
// for some group if they were grouped.
func (a *app) noEstimate(p *measure.PassRates, grouped bool) error {
	for _, j := range p.Judges {
		if !grouped && j.PassRate != nil {
			return nil
		}
		for _, groups := range j.By {
			for _, group := range groups {
				if group.PassRate != nil {
					return nil
				}
			}
		}
	}
	if grouped {
		return bad.Unsoundf("no group can be corrected with its own labels")
	}
	first := p.Judges[0]
	return a.refusal("the true pass rate cannot be estimated",
		first.Name+" gives no estimate: "+first.Refusal)
}
