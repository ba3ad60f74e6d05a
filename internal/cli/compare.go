package cli

import (
	"context"

	"github.com/spf13/cobra"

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
		RunE: func(cmd *cobra.Command, files []string) error {
			return a.compare(cmd.Context(), &f, files)
		},
	}
	f.add(cmd)
	f.addPlannedFlag(cmd)
	cmd.Flags().StringArrayVar(&f.families, "family", nil,
		"a judge's model family, as `NAME=FAMILY`; a study knows those of its own judges")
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
	m, err := a.measurement(&f.measureFlags, files)
	if err != nil {
		return err
	}
	c, err := a.ws.Compare(ctx, m, families)
	if err != nil {
		return err
	}
	return a.show(report.Compare(c))
}
