package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
)

func init() { register(stageMain, (*app).judgeCommand) }

type judgeFlags struct {
	selectionFlags
	submitFlags
	spendingFlags
	modelFlags
	trials      int
	claim, show string
	fresh       bool
	retry       []string
}

func (a *app) judgeCommand() *cobra.Command {
	var f judgeFlags
	cmd := &cobra.Command{
		Use:   "judge [NAME...]",
		Short: "Have an LLM or another judge say whether each run succeeded",
		Long: `Shows each run to each judge, without its label, and stores the verdicts as they
arrive. A verdict that the study has already is not paid for again.

--model runs an LLM as a judge, and adds it to overrule.yaml once it has given an
answer. The judge is called NAME, or else after the model: openai-gpt-6-astra.
With no name and no --model, every judge in overrule.yaml runs. The built-in judge
self-report takes the agent at its word, and needs no key.

Stop it at any time and run it again: only calls that got no answer are repeated.
To ask again where an answer gave no verdict, name the cause with --retry.
A rate limit or an outage slows it and does not end it. The first Ctrl-C waits
for the calls in flight and stores them; a second one does not.

With --temporal and --bucket, the calls are made by "overrule worker" on any
number of machines.`,
		Example: `  overrule judge --model openai/gpt-6-astra --limit 10
  overrule judge local --model openai/my-model --base-url http://127.0.0.1:8080/v1
  overrule judge self-report
  overrule judge --dry-run
  overrule judge --trials 3 --claim both -j 16
  overrule judge --retry too_long,refused
  overrule judge --temporal localhost:7233 --bucket file:///mnt/shared/overrule`,
		RunE: func(cmd *cobra.Command, names []string) error {
			err := cmp.Or(checkTrials(f.trials), checkClaimMode(f.claim), f.checkSubmission(cmd))
			if err != nil {
				return err
			}
			if f.Server != "" && !cmd.Flags().Changed("jobs") {
				f.jobs = workspace.RemoteWidth
			}
			return f.inFlags(a.judge(cmd.Context(), &f, names))
		},
	}
	f.addRunFlags(cmd)
	f.addSubmitFlags(cmd)
	f.addModelFlags(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.judges, "judges", nil, "run the judges `A,B`; the same as giving their names")
	flags.IntVar(&f.trials, "trials", 1,
		"get `N` verdicts from each judge on each run, counting those already stored")
	flags.BoolVar(&f.fresh, "fresh", false,
		"get --trials more verdicts, not counting those already stored")
	flags.StringSliceVar(&f.retry, "retry", nil,
		"ask again where the verdict is missing for this `CAUSE`, such as refused")
	cmd.MarkFlagsMutuallyExclusive("retry", "fresh")
	flags.StringVar(&f.claim, "claim", "shown",
		"whether judges see what the agent says of its own success: shown, hidden or both")
	jobsUsage := fmt.Sprintf("make at most `N` calls at once, over all judges; "+
		"with --temporal, %d unless given", workspace.RemoteWidth)
	f.addSpendingFlags(cmd, jobsUsage, "get at most `N` verdicts, shared among the judges")
	flags.StringVar(&f.show, "show", "",
		"print the request that each judge would get for the run `RUN_ID`, and send nothing")
	cmd.MarkFlagsMutuallyExclusive("retry", "show")
	return cmd
}

func parseCauses(names []string) (causes []verdict.Cause, err error) {
	for _, name := range names {
		cause := verdict.Cause(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(verdict.AttemptCauses, cause) {
			return nil, bad.Errorf("--retry is %q: give one of the causes %s",
				name, strings.Trim(fmt.Sprint(verdict.AttemptCauses), "[]"))
		}
		causes = append(causes, cause)
	}
	return causes, nil
}

func (a *app) judge(ctx context.Context, f *judgeFlags, names []string) error {
	selection, err := f.selection()
	if err != nil {
		return err
	}
	causes, err := parseCauses(f.retry)
	if err != nil {
		return err
	}
	selection.Judges = slices.Concat(names, selection.Judges)
	order := workspace.Order{
		Selection: selection, Claim: workspace.ClaimMode(f.claim),
		Trials: f.trials, Fresh: f.fresh, Limit: f.limit, Retry: causes,
	}
	if order.Model, err = f.modelJudge(selection.Judges); err != nil {
		return err
	}
	if order.Model != nil && f.Server != "" {
		return bad.Errorf("--model does not go with --temporal, since the workers need the " +
			`judge in their overrule.yaml: add it first with "overrule judge --model ... --limit 1"`)
	}
	if f.show != "" {
		return a.showRequests(ctx, order, f.show)
	}
	if f.dryRun {
		return a.forecast(ctx, order)
	}
	summary, err := a.ws.Judge(ctx, order, workspace.Execution{
		Width: f.jobs, Budget: f.budget(), Site: f.Site, Heartbeat: f.heartbeat, Wait: f.wait,
	})
	if err != nil {
		return err
	}
	doc := report.Campaign(summary, a.ws.Stage(ctx))
	if summary.Undeclared {
		return cmp.Or(a.show(doc), notDeclared(summary.Unfinished))
	}
	if summary.Deferred > 0 && len(summary.Unfinished) == 0 && !f.fresh {
		// Under --fresh, the same command would ask for further trials.
		then := doc.Next[:min(len(doc.Next), 1)]
		doc.Next = nil
		doc.SuggestAgain("get the rest")
		doc.Next = append(doc.Next, then...)
	}
	if !f.fresh || len(summary.Unfinished) == 0 {
		return a.showUnfinished(doc, summary.Unfinished...)
	}
	// The same command would ask for further trials, and not for the missing ones.
	return cmp.Or(a.show(doc), errors.New(strings.Join(summary.Unfinished, "; ")+
		"; to finish these trials, give --trials the number of the last one and leave out --fresh"))
}

func (a *app) forecast(ctx context.Context, order workspace.Order) error {
	forecast, err := a.ws.Forecast(ctx, order)
	if err != nil {
		return err
	}
	doc := report.Forecast(forecast)
	if forecast.Due > 0 {
		doc.SuggestAgain("get these verdicts")
	}
	return a.show(doc)
}

func (a *app) showRequests(ctx context.Context, order workspace.Order, runID string) error {
	shown, err := a.ws.Requests(ctx, order, runID)
	if err != nil {
		return err
	}
	if format := a.chosenFormat(); format == document.JSON || format == document.CSV {
		return a.show(report.Requests(shown))
	}
	a.warn(shown.Warnings)
	return a.write(func(w io.Writer) error { return report.WriteRequests(w, shown.Requests) })
}
