package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
)

func init() { register(stageMeasure, (*app).claimsCommand) }

type claimsFlags struct {
	sourceFlags
	budgetFlag
	by     []string
	reader string
}

func (a *app) claimsCommand() *cobra.Command {
	var f claimsFlags
	cmd := &cobra.Command{
		Use:   "claims [FILE...]",
		Short: "Measure how often an agent claims a success that it did not achieve",
		Long: `Claims sorts runs into true and false successes, false and honest failures, and
runs with no claim, and says how often a claim of success was false. It reads
tables, or the study when it is given no file. Claims are never gated.`,
		Example: `  overrule claims
  overrule claims --reader small
  overrule claims trials.csv --labels gold.csv --col truth=gold --col claimed=success --by agent`,
		RunE: func(cmd *cobra.Command, files []string) error {
			return a.claims(cmd.Context(), &f, files)
		},
	}
	f.addWithoutJudges(cmd)
	cmd.Flags().StringSliceVar(&f.by, "by", nil,
		"give the figures for each value of `COLUMN` too (default task_id)")
	cmd.Flags().StringVar(&f.reader, "reader", "",
		"have the model or command `NAME` read a claim from each final message that has none")
	f.addBudgetFlag(cmd, "with --reader: start no call once this command has spent `USD`")
	return cmd
}

func (a *app) claims(ctx context.Context, f *claimsFlags, files []string) error {
	source, err := a.source(&f.sourceFlags, files)
	if err := cmp.Or(f.checkBudget(), err); err != nil {
		return err
	}
	var tallies *measure.ClaimTallies
	switch {
	case f.reader != "":
		reading := workspace.ClaimReading{Reader: f.reader, Budget: f.budget()}
		tallies, err = a.ws.ReadClaims(ctx, source, f.by, reading)
	case f.budget() != nil:
		err = bad.Errorf("--budget needs --reader: claims makes no call without one")
	default:
		tallies, err = a.ws.Claims(ctx, source, f.by)
	}
	if tallies == nil {
		return err
	}
	return errors.Join(a.show(report.Claims(tallies, len(f.by) > 0)), err)
}
