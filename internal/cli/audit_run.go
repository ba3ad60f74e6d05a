package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/show/report"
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
		Short: "Have models review a hard set's labels blind",
		Long: `Asks each reviewer in overrule.yaml whether each candidate's label is right. A
reviewer sees the run, the label and the checker's output, and no verdict or other
vote. A unanimous vote settles the run; a split vote waits for a person.

It audits the latest hard set, unless --set names another. Calls that got no
answer are repeated when it is run again, and answers never are.`,
		Example: "  overrule audit run --dry-run\n  overrule audit run --set hard --budget 20",
		RunE:    func(cmd *cobra.Command, names []string) error { return a.auditRun(cmd.Context(), &f, names) },
	}
	f.addRunFlags(cmd)
	f.addSpendingFlags(cmd)
	cmd.Flags().BoolVar(&f.allowFew, "allow-few-families", false, "go on with fewer than three model families; every report then says so")
	return cmd
}

func (a *app) auditRun(ctx context.Context, f *auditRunFlags, names []string) error {
	s, err := a.openStudy()
	if err != nil {
		return err
	}
	c, err := a.config()
	if err != nil {
		return err
	}
	board, err := audit.NewBoard(ctx, c, names, a.judgeEnv(), f.allowFew)
	if err != nil {
		return err
	}
	h, err := audit.HardSet(ctx, s, f.set)
	if err != nil {
		return err
	}
	f.set = h.Set
	t, err := a.candidateTable(ctx, &f.selectionFlags)
	if err != nil {
		return err
	}
	spending, stop := a.withProgress(f.Spending, "reviewing")
	calls, warnings, err := board.Review(ctx, s, t, spending)
	if stop(); err != nil {
		return err
	}
	// An interrupted audit still shows how far it came.
	if h, err = a.disclosedHardSet(context.WithoutCancel(ctx), h.Set); err != nil {
		return err
	}
	h.Warnings.Add(warnings...)
	return a.showCalls(report.Reviewed(h, calls), calls)
}

// disclosedHardSet is a hard set as it stands, with what weakens its audit among its warnings.
func (a *app) disclosedHardSet(ctx context.Context, name string) (*result.HardSet, error) {
	h, err := audit.HardSet(ctx, a.study, name)
	if err != nil {
		return nil, err
	}
	t, err := a.candidateTable(ctx, &selectionFlags{set: h.Set})
	if err != nil {
		return nil, err
	}
	h.Warnings.Add(disclosures(t.Warnings)...)
	return h, nil
}
