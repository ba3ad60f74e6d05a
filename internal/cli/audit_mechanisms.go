package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
)

type mechanismsFlags struct {
	selectionFlags
	spendingFlags
	reader, taxonomy string
	errors           bool
}

func (a *app) auditMechanismsCommand() *cobra.Command {
	var f mechanismsFlags
	cmd := &cobra.Command{
		Use:   "mechanisms",
		Short: "Have a model say why a judge got each run wrong",
		Long: `Where a judge is wrong on a run whose label an audit has confirmed, a model reads
the judge's reasoning, names the kind of error (its mechanism) and quotes the words
that show it. A quote that is not in the judge's text is rejected. The result is
model-labelled.

With --errors, or in a study with no hard set, it needs no audit: it reads what
"overrule errors" lists, on the calibration tasks unless --split says test or all.

The mechanisms are in the study's mechanisms.yaml, which is written on first use
and is yours to edit. --format csv lists the quotes.`,
		Example: `  overrule audit mechanisms --reader claude
  overrule audit mechanisms --errors --judges cheap`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.auditMechanisms(cmd.Context(), &f)
		},
	}
	f.addRunFlags(cmd)
	cmd.Flag("split").Usage = "which tasks to read: calibration (the default with --errors), " +
		"test (the held-out half) or all"
	f.addJudgeFlag(cmd)
	f.addAuditSpendingFlags(cmd)
	cmd.Flags().StringVar(&f.reader, "reader", "",
		"read with the model of the reviewer or judge `NAME` (default: the first reviewer by name)")
	cmd.Flags().StringVar(&f.taxonomy, "taxonomy", "",
		"take the kinds of error from `FILE`, and not from mechanisms.yaml")
	cmd.Flags().BoolVar(&f.errors, "errors", false,
		"read the judges' errors, whether or not an audit has confirmed them")
	return cmd
}

func (a *app) auditMechanisms(ctx context.Context, f *mechanismsFlags) error {
	split, splitErr := f.takeSplitOrAll()
	selection, err := f.selection()
	if err := cmp.Or(splitErr, err); err != nil {
		return err
	}
	selection.Split = split
	mix, calls, err := a.ws.Mechanisms(ctx, workspace.MechanismsRequest{
		Selection: selection, Spending: f.auditSpending(), Reader: f.reader, Taxonomy: f.taxonomy,
		Errors: f.errors,
	})
	if err != nil {
		return err
	}
	return a.showUnfinished(report.Mechanisms(mix, calls), calls.Unfinished)
}
