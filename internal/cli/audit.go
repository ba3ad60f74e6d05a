package cli

import (
	"cmp"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageAudit, (*app).auditCommand) }

func (a *app) auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit run|queue|rule|mechanisms|import",
		Short: "Find out whether the labels that judges disagree with are right",
		Long: `When a judge and a label disagree, it is often the label that is wrong. Models of
three families review a hard set's labels blind, and a person rules where they split.`,
		Example: "  overrule hardset\n  overrule audit run\n  overrule audit queue",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return bad.Errorf(`say what to do: "audit run", "audit queue", "audit rule", "audit mechanisms" or "audit import"; "overrule hardset" shows how far an audit is`)
		},
	}
	cmd.AddCommand(a.auditRunCommand(), a.auditQueueCommand(), a.auditRuleCommand(), a.auditMechanismsCommand(), a.auditImportCommand())
	return cmd
}

// spendingFlags are the flags of the audit commands that call models.
type spendingFlags struct {
	audit.Spending
	budget float64
}

func (f *spendingFlags) addSpendingFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVarP(&f.Width, "jobs", "j", 8, "keep `N` calls in flight")
	flags.IntVar(&f.Limit, "limit", 0, "make at most `N` calls")
	flags.Float64Var(&f.budget, "budget", 0, "start no call once this command has spent `USD`")
	flags.BoolVar(&f.DryRun, "dry-run", false, "say what is due and its likely cost, and do nothing")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if flags.Changed("budget") {
			f.Budget = &runner.Budget{LimitUSD: f.budget}
		}
		return checkSpending(f.Width, f.Limit, flags.Changed("limit"), f.budget)
	}
}

func checkSpending(jobs, limit int, limited bool, budget float64) error {
	if limited && limit < 1 {
		return bad.Errorf("--limit is %d: give 1 or more", limit)
	}
	return cmp.Or(checkBudget(budget), checkJobs(jobs))
}

func checkBudget(usd float64) error {
	if !(usd >= 0) || math.IsInf(usd, 0) {
		return bad.Errorf("--budget is %v: give an amount in US dollars, such as 5", usd)
	}
	return nil
}

// withProgress gives the calls a bar, which stop takes away.
func (a *app) withProgress(spending audit.Spending, doing string) (_ audit.Spending, stop func()) {
	bar := progress{stop: func() {}}
	spending.Start = func(due int) func(int) {
		bar = a.startProgress(doing, due)
		return bar.set
	}
	return spending, func() { bar.stop() }
}

// showCalls shows a result, and fails if calls that were wanted are still due.
func (a *app) showCalls(doc *report.Document, calls result.Calls) error {
	if err := a.show(doc); err != nil || calls.Unfinished == "" {
		return err
	}
	return fmt.Errorf("%s; the same command goes on with what is still due", calls.Unfinished)
}

func (a *app) auditImportCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Take in the outcomes of an audit that was done elsewhere",
		Long: `Reads tables, or the tables in a folder, with the columns run_id, outcome (kept,
disputed, removed, relabelled or defect) and decided_by, and label where the study
does not have the run. Outcomes are stored as given, and never as rulings made here.`,
		Example: "  overrule audit import outcomes.csv",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			s, err := a.openStudy()
			if err != nil {
				return err
			}
			outcomes, err := audit.ReadExternal(cmd.Context(), paths, a.In)
			if err != nil {
				return err
			}
			h, err := outcomes.Import(cmd.Context(), s, name)
			if err != nil {
				return err
			}
			return a.show(report.HardSet(h))
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "call the hard set of these runs `NAME` (default audited)")
	return cmd
}
