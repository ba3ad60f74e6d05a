package cli

import (
	"cmp"
	"math"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/workspace"
)

// The flags of the commands that make paid calls, and their limits.

const (
	mostTrials = 1000
	mostJobs   = 4096
)

type budgetFlag struct {
	usd   float64
	given func() bool
}

func (f *budgetFlag) addBudgetFlag(cmd *cobra.Command, usage string) {
	cmd.Flags().Float64Var(&f.usd, "budget", 0, usage)
	f.given = func() bool { return cmd.Flags().Changed("budget") }
}

// budget is nil if none was given. A budget of 0 allows no call.
func (f *budgetFlag) budget() *runner.Budget {
	if !f.given() {
		return nil
	}
	return &runner.Budget{LimitUSD: f.usd}
}

func (f *budgetFlag) checkBudget() error {
	if !(f.usd >= 0) || math.IsInf(f.usd, 0) {
		return bad.Errorf("--budget is %v: give an amount in US dollars, such as 5", f.usd)
	}
	return nil
}

type spendingFlags struct {
	budgetFlag
	jobs, limit int
	dryRun      bool
}

// addSpendingFlags also has them checked before the command runs.
func (f *spendingFlags) addSpendingFlags(cmd *cobra.Command, jobsUsage, limitUsage string) {
	flags := cmd.Flags()
	flags.IntVarP(&f.jobs, "jobs", "j", 8, jobsUsage)
	flags.IntVar(&f.limit, "limit", 0, limitUsage)
	flags.BoolVar(&f.dryRun, "dry-run", false,
		"say how many calls this would make and their likely cost, and make none")
	f.addBudgetFlag(cmd, "start no more calls once this command has spent `USD` dollars")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		return cmp.Or(checkLimit(cmd, f.limit), f.checkBudget(), checkJobs(f.jobs))
	}
}

func (f *spendingFlags) addAuditSpendingFlags(cmd *cobra.Command) {
	f.addSpendingFlags(cmd, "make at most `N` calls at once", "make at most `N` calls in all")
}

func (f *spendingFlags) auditSpending() audit.Spending {
	return audit.Spending{Width: f.jobs, Limit: f.limit, Budget: f.budget(), DryRun: f.dryRun}
}

func checkLimit(cmd *cobra.Command, limit int) error {
	if cmd.Flags().Changed("limit") && limit < 1 {
		return bad.Errorf("--limit is %d: give 1 or more", limit)
	}
	return nil
}

func checkJobs(jobs int) error {
	if jobs < 1 || jobs > mostJobs {
		return bad.Errorf("-j is %d: give a number from 1 to %d", jobs, mostJobs)
	}
	return nil
}

func checkTrials(trials int) error {
	if trials < 1 || trials > mostTrials {
		return bad.Errorf("--trials is %d: give a number from 1 to %d", trials, mostTrials)
	}
	return nil
}

func checkClaimMode(mode string) error {
	switch workspace.ClaimMode(mode) {
	case workspace.ClaimShown, workspace.ClaimHidden, workspace.ClaimBoth:
		return nil
	}
	return bad.Errorf("--claim is %q: use shown, hidden or both", mode)
}
