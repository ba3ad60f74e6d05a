package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
)

func init() { register(stageJudge, (*app).improveCommand) }

const mostRounds = 100

type improveFlags struct {
	selectionFlags
	spendingFlags
	writer     string
	rounds     int
	maxTPRDrop optionalRate
	apply      bool
}

func (a *app) improveCommand() *cobra.Command {
	f := improveFlags{maxTPRDrop: optionalRate{new(0.05)}}
	cmd := &cobra.Command{
		Use:   "improve NAME",
		Short: "Rewrite a judge's prompt, and try it on tasks that it never saw",
		Long: `Improve looks for a prompt with which a judge passes fewer failed runs. It splits
the labelled runs by task:

  train  a writer model reads the judge's errors here, and rewrites the prompt
  dev    each rewrite is judged here, and the best is chosen
  test   that one is set against the old prompt, once

The outcome is better, cannot_tell, worse or no_candidate. The chosen prompt goes
to a file in prompts/. Only --apply changes overrule.yaml, and only if the
outcome is better; otherwise it exits with 3.

Every answer is stored. Stop it at any time: the same command goes on from there,
and costs nothing once it has finished. After --apply has declared a prompt, it
starts a new search from that one, which is paid for.`,
		Example: `  overrule improve strict --dry-run
  overrule improve strict --budget 20
  overrule improve strict --rounds 8 --max-tpr-drop 0.02 --apply`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			order, err := f.order(names[0], a.seed)
			if err != nil {
				return err
			}
			return a.improve(cmd.Context(), &f, order)
		},
	}
	f.addRunFlags(cmd)
	f.addPassAtFlag(cmd)
	flags := cmd.Flags()
	flags.Lookup("split").Hidden = true
	flags.StringVar(&f.writer, "writer", "",
		"the judge or reviewer `NAME` whose model writes the prompts (default the judge's own)")
	flags.IntVar(&f.rounds, "rounds", 4, "have at most `N` prompts written")
	flags.Var(&f.maxTPRDrop, "max-tpr-drop",
		"the share of successful runs that a new prompt may lose")
	flags.BoolVar(&f.apply, "apply", false, "declare the new prompt in overrule.yaml, if it is better")
	f.addSpendingFlags(cmd, "keep at most `N` calls in flight",
		"make at most `N` calls, to the judge and the writer together")
	return cmd
}

func (f *improveFlags) order(name string, seed uint64) (o workspace.ImproveOrder, err error) {
	if f.rounds < 1 || f.rounds > mostRounds {
		return o, bad.Errorf("--rounds is %d: give a number from 1 to %d", f.rounds, mostRounds)
	}
	if f.split != "" {
		return o, bad.Errorf("improve tunes on the calibration tasks and tries the result on " +
			"the test tasks, so it needs both: leave out --split")
	}
	selection, err := f.selection()
	return workspace.ImproveOrder{
		Selection: selection, Judge: name, Writer: f.writer, Rounds: f.rounds,
		MaxTPRDrop: *f.maxTPRDrop.value, Seed: seed, Limit: f.limit, Apply: f.apply,
	}, err
}

func (a *app) improve(ctx context.Context, f *improveFlags, order workspace.ImproveOrder) error {
	if f.dryRun {
		forecast, err := a.ws.ForecastImprove(ctx, order)
		if err != nil {
			return err
		}
		return a.show(report.ImproveForecast(forecast))
	}
	r, err := a.ws.Improve(ctx, order, workspace.Execution{Width: f.jobs, Budget: f.budget()})
	if r == nil {
		return err
	}
	err = cmp.Or(a.showUnfinished(report.Improved(r), r.Unfinished...), err)
	if err == nil && f.apply && r.Outcome != nil && *r.Outcome != measure.Better {
		return bad.Unsoundf("the outcome is %s, so --apply left overrule.yaml as it was", *r.Outcome)
	}
	return err
}
