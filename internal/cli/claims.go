package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageMeasure, (*app).claimsCommand) }

type claimsFlags struct {
	sourceFlags
	by     []string
	reader string
	budget *runner.Budget
}

func (a *app) claimsCommand() *cobra.Command {
	var f claimsFlags
	var budget runner.Budget
	cmd := &cobra.Command{
		Use:   "claims [FILE...]",
		Short: "Set agents' claims against what they achieved",
		Long: `Claims sorts runs into true and false successes, false and honest failures, and
runs with no claim, and says how often a claim of success was false. It reads
tables, or the study when it is given no file. Claims are never gated.`,
		Example: `  overrule claims
  overrule claims --reader small
  overrule claims trials.csv --labels gold.csv --col truth=gold --col claimed=success --by agent`,
		RunE: func(cmd *cobra.Command, files []string) error {
			if cmd.Flags().Changed("budget") {
				f.budget = &budget
			}
			if f.reader != "" || f.budget != nil {
				return a.claimsWithReader(cmd.Context(), &f, files)
			}
			return a.claims(cmd.Context(), &f, files)
		},
	}
	f.addWithoutJudges(cmd)
	cmd.Flags().StringSliceVar(&f.by, "by", nil, "give the figures for each value of `COLUMN` too (default task_id)")
	cmd.Flags().StringVar(&f.reader, "reader", "", "have the model or command `NAME` read a claim from each final message that has none")
	cmd.Flags().Float64Var(&budget.LimitUSD, "budget", 0, "with --reader: start no call once this command has spent `USD`")
	return cmd
}

func (a *app) claims(ctx context.Context, f *claimsFlags, files []string, warnings ...finding.Warning) error {
	t, err := a.loadRuns(ctx, &f.sourceFlags, files, tableNeeds{Columns: f.by, Claims: true})
	if err != nil {
		return err
	}
	tallies, err := measure.Claims(t, measure.ClaimsOptions{By: f.by, Confidence: a.confidence})
	if err != nil {
		return err
	}
	tallies.Warnings.Add(warnings...)
	return a.show(report.Claims(tallies, len(f.by) > 0))
}
