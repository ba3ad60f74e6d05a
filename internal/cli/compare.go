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
		Short: "Compare judges in pairs, or with a baseline",
		Long: `Compare gives each pair of judges' difference in FPR, TPR and accuracy on the runs
that both answered, with an interval and a p-value, and ranks that show ties as
ties. It spells out the usual pairs: the claim shown against hidden, one effort
against another, and a judge against its earlier self.

With --against it sets each judge against its earlier self in a baseline: a file
that "overrule export verdicts" wrote. It lists the runs that got worse, and can
hold the change to a gate. A missing verdict counts against the present judge.`,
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
	flags.StringArrayVar(&f.was, "was", nil, "a judge's name in the baseline, as `NEW=OLD`")
	flags.Var(&f.maxFPRRise, "max-fpr-rise",
		"exit 3 unless every FPR is shown to be at most this much above the baseline's")
	flags.Var(&f.maxTPRDrop, "max-tpr-drop",
		"exit 3 unless every TPR is shown to be at most this much below the baseline's")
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
	return gatesWereMissed(len(missed), report.ChangeGateSentence(missed[0].Judge, missed[0]))
}
