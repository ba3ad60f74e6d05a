package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageMeasure, (*app).compareCommand) }

type compareFlags struct {
	measureFlags
	families []string
}

func (a *app) compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare [FILE...]",
		Short: "Compare judges in pairs, on the same runs",
		Long: `Compare gives each pair of judges' difference in FPR, TPR and accuracy on the runs
that both answered, with an interval and a p-value, and ranks that show ties as
ties. It spells out the usual pairs: the claim shown against hidden, one effort
against another, and a judge against its earlier self.`,
		Example: `  overrule compare examples/verdicts.jsonl
  overrule compare --judges strict,strict@previous`,
		RunE: func(cmd *cobra.Command, files []string) error { return a.compare(cmd.Context(), &f, files) },
	}
	f.add(cmd)
	f.addPlannedFlag(cmd)
	cmd.Flags().StringArrayVar(&f.families, "family", nil, "a judge's model family, as `NAME=FAMILY`; a study knows those of its own judges")
	return cmd
}

func (a *app) compare(ctx context.Context, f *compareFlags, files []string) error {
	families := map[string]string{}
	for _, flag := range f.families {
		name, family, err := splitPair("--family", "NAME=FAMILY", flag)
		if err != nil {
			return err
		}
		families[name] = family
	}
	m, err := a.loadMeasurement(ctx, &f.measureFlags, files, tableNeeds{Earlier: true}, false)
	if err != nil {
		return err
	}
	if len(m.Judges) == 0 {
		return errNoVerdicts
	}
	c, err := measure.Compare(m.Table, measure.CompareOptions{Confidence: a.confidence, Families: families, Plan: m.plan})
	if err != nil {
		return err
	}
	if err := a.warnOfDialogues(ctx, m.Table, c); err != nil {
		return err
	}
	return a.show(report.Compare(c))
}

// warnOfDialogues looks at the runs' steps, which only a study has.
func (a *app) warnOfDialogues(ctx context.Context, t *table.Table, c *measure.Comparison) error {
	if t.Stored == nil || !slices.ContainsFunc(c.Pairs, func(p *measure.Pair) bool { return p.Relation == measure.RelationClaim }) {
		return nil
	}
	s, err := a.openStudy()
	if err != nil {
		return err
	}
	found, err := s.HasDialogue(ctx, t.Stored)
	if found {
		c.WarnOfDialogues()
	}
	return err
}
