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

func init() { register(stageMain, (*app).improveCommand) }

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
		Short: "Have a model rewrite a judge's prompt, and test it on held-out tasks",
		Long: `Improve looks for a prompt with which an LLM judge passes fewer failed runs. It
splits the labelled runs by task, into three parts:

  train  a model, the writer, reads the judge's errors here and rewrites the prompt
  dev    each rewrite is judged here, and the best is chosen
  test   held out: the chosen prompt is compared with the old one here, once

The outcome is better, cannot_tell, worse or no_candidate (no rewrite beat the old
prompt). The chosen prompt goes to a file in prompts/. Only --apply changes
overrule.yaml, and only if the outcome is better; otherwise --apply exits with 3.

Every answer is stored. Stop it at any time: the same command goes on from there,
and costs nothing once it has finished. After --apply has put a prompt in use, it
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
		"rewrite with the model of the judge or reviewer `NAME` (default the judge's own)")
	flags.IntVar(&f.rounds, "rounds", 4, "try at most `N` rewrites")
	flags.Var(&f.maxTPRDrop, "max-tpr-drop",
		"how far the share of successful runs passed may fall with a new prompt")
	flags.BoolVar(&f.apply, "apply", false, "put the new prompt in overrule.yaml, if it is better")
	f.addSpendingFlags(cmd, "make at most `N` calls at once",
		"make at most `N` calls, to the judge and the writer together")
	return cmd
}

func (f *improveFlags) order(name string, seed uint64) (o workspace.ImproveOrder, err error) {
	if f.rounds < 1 || f.rounds > mostRounds {
		return o, bad.Errorf("--rounds is %d: give a number from 1 to %d", f.rounds, mostRounds)
	}
	if f.split != "" {
		return o, bad.Errorf("improve rewrites on one half of the tasks and tests on the other, " +
			"so it needs both: leave out --split")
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
		return bad.Unsoundf("no prompt was shown to be better, so --apply left overrule.yaml as it was")
	}
	return err
}
