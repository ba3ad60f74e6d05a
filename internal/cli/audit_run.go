package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
)

type auditRunFlags struct {
	selectionFlags
	spendingFlags
	allowFew bool
}

func (a *app) auditRunCommand() *cobra.Command {
	var f auditRunFlags
	cmd := &cobra.Command{
		Use:   "run [REVIEWER...]",
		Short: "Have models review a hard set's labels, without seeing any verdict",
		Long: `Asks each reviewer in overrule.yaml whether each candidate's label is right. A
reviewer sees the run, the label and the checker's output, and no verdict or other
vote. If all confirm the label, the run joins the hard set. If they disagree, or all
find it wrong, it waits for a person.

It audits the latest hard set, unless --set names another. Run it again to repeat
the calls that got no answer. No answer is paid for twice.`,
		Example: "  overrule audit run --dry-run\n  overrule audit run --set hard --budget 20",
		RunE: func(cmd *cobra.Command, names []string) error {
			return a.auditRun(cmd.Context(), &f, names)
		},
	}
	f.addRunFlags(cmd)
	f.addAuditSpendingFlags(cmd)
	cmd.Flags().BoolVar(&f.allowFew, "allow-few-families", false,
		"accept reviewers of fewer than three model families; every report then says so")
	return cmd
}

func (a *app) auditRun(ctx context.Context, f *auditRunFlags, names []string) error {
	selection, err := f.selection()
	if err != nil {
		return err
	}
	h, calls, err := a.ws.Review(ctx, workspace.ReviewRequest{
		Selection: selection, Spending: f.auditSpending(),
		Reviewers: names, AllowFewFamilies: f.allowFew,
	})
	if err != nil {
		return err
	}
	return a.showUnfinished(report.Reviewed(h, calls), calls.Unfinished)
}
