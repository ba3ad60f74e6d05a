package cli

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
)

func init() { register(stageMeasure, (*app).planCommand) }

type planFlags struct {
	selectionFlags
	countFlags
	trials, passRule int
	claim            string
	replace          bool
}

func (a *app) planCommand() *cobra.Command {
	var f planFlags
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Pre-register what will be measured, before the first verdict",
		Long: `A plan is a pre-registration: it shows that you did not choose what to measure
after seeing the results. Plan writes plan.json, for you to commit. It records
the runs and their labels, each judge's model, prompt and settings, the number
of trials, and the figures and gates. With no --judges, it plans the judges in
overrule.yaml.

From then on score, compare and check say whether the plan came before the first
verdict, and list every departure from it.`,
		Example: `  overrule plan --set pilot --trials 3 --max-fpr 0.05
  overrule score --planned`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.plan(cmd.Context(), &f) },
	}
	f.addRunFlags(cmd)
	f.addPassAtFlag(cmd)
	f.addCountFlags(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.judges, "judges", nil, "the judges `A,B`")
	flags.IntVar(&f.trials, "trials", 1, "`N` trials of each judge on each run")
	flags.StringVar(&f.claim, "claim", "shown",
		"whether judges will see the agent's claim: shown, hidden or both")
	flags.IntVar(&f.passRule, "pass-rule", 0,
		"the pass `RULE`, 1 or 2 (default that of the labels)")
	flags.BoolVar(&f.replace, "replace", false,
		"make a new plan in place of the one there is; reports will say so")
	return cmd
}

func (f *planFlags) check() error {
	if f.passRule < 0 || f.passRule > int(label.Rule2) {
		return bad.Errorf("--pass-rule is %d: use 1 or 2", f.passRule)
	}
	return cmp.Or(checkTrials(f.trials), checkClaimMode(f.claim))
}

func (a *app) plan(ctx context.Context, f *planFlags) error {
	selection, err := f.selection()
	if err := errors.Join(err, f.check()); err != nil {
		return err
	}
	plan, adherence, err := a.ws.RegisterPlan(ctx, workspace.PlanRequest{
		Selection: selection, Counting: f.counting(a.ws.Confidence), Trials: f.trials,
		Claim: workspace.ClaimMode(f.claim), PassRule: label.Rule(f.passRule), Replace: f.replace,
	})
	if err != nil {
		return err
	}
	doc := report.Plan(plan, adherence)
	if before := adherence.BeforeFirstVerdict; before != nil && *before {
		doc.SuggestOnSameRuns("get the planned verdicts", withJudges(f.judges,
			"judge", "--trials", strconv.Itoa(f.trials), "--claim", f.claim)...)
	} else {
		doc.Suggest("measure what was planned", "score", "--planned")
	}
	return a.show(doc)
}
