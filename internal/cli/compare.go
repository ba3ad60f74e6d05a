package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
)

func init() { register(stageMeasure, (*app).compareCommand) }

type compareFlags struct {
	measureFlags
	families, was          []string
	against                string
	maxFPRRise, maxTPRDrop optionalRate
}

func (a *app) compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare [FILE...]",
		Short: "Tell which judge is better, or whether a judge has got worse",
		Long: `Compare says which judge is the most accurate, and which differences between
judges are more than chance. It looks at the false pass rate (FPR, the share of
failed runs that a judge passes) and the TPR (the share of successful runs that
it passes). Two judges are compared on the labelled runs that both answered.
--details adds ranks, p-values and the runs on which two judges differ.

With --against it compares each judge with its own earlier verdicts, in a file
that "overrule export verdicts" wrote: the baseline. Add --max-fpr-rise or
--max-tpr-drop for a gate in CI. A gate is met only if a change past its limit
is ruled out, so too few runs or missing verdicts can miss it too.
--format markdown writes the whole result as a comment for a pull request.`,
		Example: `  overrule compare examples/verdicts.jsonl
  overrule compare --judges strict,strict@previous
  overrule export verdicts -o baseline.jsonl
  overrule compare --against baseline.jsonl --max-fpr-rise 0.05 --max-tpr-drop 0.1`,
		RunE: func(cmd *cobra.Command, files []string) error {
			if cmd.Flags().Changed("against") && f.against == "" {
				return bad.Errorf("--against is empty: give the baseline's file")
			}
			return a.compare(cmd.Context(), &f, files)
		},
	}
	f.add(cmd)
	f.addPlannedFlag(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.families, "family", nil,
		"a judge's model family, as `NAME=FAMILY`; a study knows those of its own judges")
	flags.StringVar(&f.against, "against", "",
		"compare each judge with its earlier self in this `FILE` of exported verdicts")
	flags.StringArrayVar(&f.was, "was", nil, "if a judge was renamed since the baseline, its names as `NEW=OLD`")
	flags.Var(&f.maxFPRRise, "max-fpr-rise",
		"exit 3 unless a larger rise in each judge's FPR is ruled out; 0.05 is 5 points")
	flags.Var(&f.maxTPRDrop, "max-tpr-drop",
		"exit 3 unless a larger drop in each judge's TPR is ruled out; 0.1 is 10 points")
	excludes(cmd, "against", []string{"family"})
	return cmd
}

func (f *compareFlags) request() (r workspace.CompareRequest, err error) {
	r.Against, r.MaxFPRRise, r.MaxTPRDrop = f.against, f.maxFPRRise.value, f.maxTPRDrop.value
	if r.Against == "" && (r.MaxFPRRise != nil || r.MaxTPRDrop != nil || f.was != nil) {
		return r, bad.Errorf("--max-fpr-rise, --max-tpr-drop and --was need a baseline: write " +
			`the earlier judge's verdicts with "overrule export verdicts -o baseline.jsonl", ` +
			"and give --against baseline.jsonl")
	}
	if r.Families, err = pairsOf("--family", "NAME=FAMILY", f.families); err != nil {
		return r, err
	}
	r.Was, err = pairsOf("--was", "NEW=OLD", f.was)
	return r, err
}

func pairsOf(flag, form string, texts []string) (map[string]string, error) {
	pairs := map[string]string{}
	for _, text := range texts {
		name, value, err := splitPair(flag, form, text)
		if err != nil {
			return nil, err
		}
		pairs[name] = value
	}
	return pairs, nil
}

func (a *app) compare(ctx context.Context, f *compareFlags, files []string) error {
	request, err := f.request()
	if err != nil {
		return err
	}
	m, err := a.measurement(&f.measureFlags, files)
	if err != nil {
		return err
	}
	c, err := a.ws.Compare(ctx, m, request)
	if err != nil {
		return err
	}
	if err := a.show(report.Compare(c)); err != nil {
		return err
	}
	missed := slices.DeleteFunc(slices.Clone(c.Gates), func(g measure.ChangeGate) bool {
		return g.Passed
	})
	if len(missed) == 0 {
		return nil
	}
	brief := "the change misses " + report.GatesMissed(len(missed), len(c.Gates))
	return a.refusal(brief, brief+": "+report.ChangeGateSentence(missed[0].Judge, missed[0]))
}
