package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/campaign"
	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/study"
)

func init() { register(stageJudge, judgeCommand) }

const (
	mostTrials = 1000
	mostJobs   = 4096
)

type judgeFlags struct {
	selectionFlags
	submitFlags
	trials, jobs, limit int
	claim, show         string
	budget              float64
	fresh, dryRun       bool
}

func judgeCommand(a *app) *cobra.Command {
	var f judgeFlags
	cmd := &cobra.Command{
		Use:   "judge [NAME...]",
		Short: "Get the verdicts that are due",
		Long: `Asks each judge for the verdicts that the study lacks, and stores each as it
arrives. With no name, it runs every judge in overrule.yaml. The built-in judge
self-report needs no entry and no key.

Stop it at any time and run it again: calls that got no answer are repeated, and
answers never are.

With --temporal and --bucket, the calls are made by "overrule worker" on any
number of machines.`,
		Example: `  overrule judge self-report
  overrule judge --dry-run
  overrule judge --trials 3 --claim both -j 16
  overrule judge --temporal localhost:7233 --bucket file:///mnt/shared/overrule`,
		RunE: func(cmd *cobra.Command, names []string) error {
			if err := cmp.Or(f.check(cmd.Flags().Changed("limit")), f.checkSubmission(cmd)); err != nil {
				return err
			}
			if f.Server != "" && !cmd.Flags().Changed("jobs") {
				f.jobs = jobsHandedOut
			}
			var budget *runner.Budget
			if cmd.Flags().Changed("budget") {
				budget = &runner.Budget{LimitUSD: f.budget}
			}
			return a.judge(cmd.Context(), &f, names, budget)
		},
	}
	f.addRunFlags(cmd)
	f.addSubmitFlags(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.judges, "judges", nil, "the judges `A,B`, as another way to name them")
	flags.IntVar(&f.trials, "trials", 1, "have trials 1 to `N` of each judge on each run")
	flags.BoolVar(&f.fresh, "fresh", false, "get that many further trials, beyond those stored")
	flags.StringVar(&f.claim, "claim", "shown", "whether judges see the agent's claim: shown, hidden or both")
	flags.IntVarP(&f.jobs, "jobs", "j", 8, fmt.Sprintf("keep `N` calls in flight, over all judges; with --temporal, %d unless given", jobsHandedOut))
	flags.IntVar(&f.limit, "limit", 0, "get at most `N` verdicts, shared among the judges")
	flags.Float64Var(&f.budget, "budget", 0, "start no call once this command has spent `USD`")
	flags.BoolVar(&f.dryRun, "dry-run", false, "say what is due and its likely cost, and do nothing")
	flags.StringVar(&f.show, "show", "", "print what would be sent for the run `RUN_ID`, and do nothing")
	return cmd
}

func (f *judgeFlags) check(limited bool) error {
	switch {
	case f.trials < 1 || f.trials > mostTrials:
		return bad.Errorf("--trials is %d: give a number from 1 to %d", f.trials, mostTrials)
	case !slices.Contains([]string{"shown", "hidden", "both"}, f.claim):
		return bad.Errorf("--claim is %q: use shown, hidden or both", f.claim)
	}
	return checkSpending(f.jobs, f.limit, limited, f.budget)
}

func checkJobs(jobs int) error {
	if jobs < 1 || jobs > mostJobs {
		return bad.Errorf("-j is %d: give a number from 1 to %d", jobs, mostJobs)
	}
	return nil
}

func (a *app) judge(ctx context.Context, f *judgeFlags, names []string, budget *runner.Budget) error {
	s, err := a.openStudy()
	if err != nil {
		return err
	}
	order, err := a.judgeOrder(ctx, f, names)
	if err != nil {
		return err
	}
	if f.show != "" {
		return a.showRequests(ctx, s, order, f.show)
	}
	if f.dryRun {
		return a.forecast(ctx, s, order)
	}
	var summary *campaign.Summary
	options := campaign.Options{Executor: &job.Local{Blobs: s.Blobs}, Width: f.jobs, Budget: budget}
	if f.Server == "" {
		summary, err = a.runCampaign(ctx, order, options, "")
	} else {
		summary, err = a.submit(ctx, &f.submitFlags, order, options)
	}
	if err != nil {
		return err
	}
	if err := a.show(campaignDocument(summary)); err != nil || len(summary.Unfinished) == 0 {
		return err
	}
	return errors.New(strings.Join(summary.Unfinished, "; ") + f.howToGoOn())
}

func (a *app) forecast(ctx context.Context, s *study.Study, order campaign.Order) error {
	plan, err := campaign.New(ctx, s, order)
	if err != nil {
		return err
	}
	forecast, err := plan.Forecast(ctx)
	if err != nil {
		return err
	}
	return a.show(forecastDocument(forecast))
}

// runCampaign plans and runs an order, with the results kept in bucket if they are made elsewhere.
func (a *app) runCampaign(ctx context.Context, order campaign.Order, options campaign.Options, bucket string) (*campaign.Summary, error) {
	uncollected, err := campaign.Uncollected(ctx, a.study, bucket)
	if err != nil {
		return nil, err
	}
	a.warn(uncollected) // now, while it can still be stopped
	plan, err := campaign.New(ctx, a.study, order)
	if err != nil {
		return nil, err
	}
	bar := a.startProgress("judging", plan.Due())
	defer bar.stop()
	options.Progress = bar.set
	return plan.Run(ctx, options)
}

func (f *judgeFlags) howToGoOn() string {
	if f.fresh {
		return "; to finish these trials, give --trials the number of the last one and leave out --fresh"
	}
	return "; the same command goes on with what is still due"
}

func (a *app) judgeOrder(ctx context.Context, f *judgeFlags, names []string) (campaign.Order, error) {
	order := campaign.Order{Trials: f.trials, Fresh: f.fresh, Limit: f.limit}
	selection, err := f.selection()
	if err != nil {
		return order, err
	}
	if order.Judges, err = a.namedJudges(ctx, slices.Concat(names, selection.Judges), f.claim); err != nil {
		return order, err
	}
	order.Runs, err = a.studyTable(ctx, study.Query{Selection: selection, NoVerdicts: true})
	if err == nil && order.Runs.Len() == 0 {
		err = bad.Errorf(`there are no runs to judge: add some with "overrule import PATH", or widen the selection`)
	}
	return order, err
}

// namedJudges describes the judges of those names, or all in the file, in each claim mode.
func (a *app) namedJudges(ctx context.Context, names []string, claim string) (judges []*judge.Judge, err error) {
	c, err := a.config()
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(c.Judges))
	}
	if len(names) == 0 {
		return nil, bad.At(c.Path(), 0, `no judge is declared: add one under "judges", or run "overrule judge %s"`, verdict.SelfReport)
	}
	for _, name := range inClaimMode(names, claim) {
		j, err := judge.Named(ctx, c, name, a.judgeEnv())
		if err != nil {
			return nil, err
		}
		judges = append(judges, j)
	}
	return judges, nil
}

func inClaimMode(names []string, claim string) (all []verdict.Name) {
	for _, text := range names {
		name := verdict.NameOf(text)
		variants := []verdict.Name{name, name.WithClaimHidden()}
		switch {
		case claim == "shown" || name.ClaimHidden() || claim == "both" && name.IsSelfReport():
			variants = variants[:1]
		case claim == "hidden":
			variants = variants[1:]
		}
		for _, variant := range variants {
			if !slices.Contains(all, variant) {
				all = append(all, variant)
			}
		}
	}
	return all
}
