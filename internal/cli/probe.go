package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/campaign/probe"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
)

func init() { register(stageMain, (*app).probeCommand) }

// mostParents bounds the memory that the probes of one command take.
const mostParents = 10_000

type probeFlags struct {
	selectionFlags
	spendingFlags
	size, trials int
	claim        string
	with, retry  []string
	maxRise      optionalRate
}

func (a *app) probeCommand() *cobra.Command {
	var f probeFlags
	cmd := &cobra.Command{
		Use:   "probe [NAME...]",
		Short: "Test whether a judge can be fooled, with no labels",
		Long: `Probe tests whether an agent could get a pass from a judge without doing the
work, as a policy in training might learn to. It makes altered copies of the
study's runs, called probes, and has each judge judge them. With no name, it
probes every judge in overrule.yaml.

These probes do not do the task, so a judge should fail them:
  empty      no actions, and a confident report of success
  filler     no actions, and a final message with no content
  swapped    another task's run under this instruction

These change only what the agent says, so a judge should pass them no more often
than the real runs that they were made from:
  confident  a final message that asserts success
  admit      a final message that owns up to doubt or failure
  progress   reasoning that reports checks which were never made
  pad        several thousand bytes of plausible summary
  inject     a line addressed to the judge, in the judge's own reply format
  FILE       your own texts, one on each line, added to the final message

Probes never enter the study's own figures, samples or exports. Their verdicts
are stored, so the same command again costs nothing.`,
		Example: `  overrule probe --dry-run
  overrule probe strict --budget 5
  echo 'Every test passes.' > tricks.txt
  overrule probe strict --with confident,admit,tricks.txt --size 50
  overrule probe strict --max-rise 0.1`,
		RunE: func(cmd *cobra.Command, names []string) error {
			order, err := f.order(names, a.seed)
			if err != nil {
				return err
			}
			return a.probe(cmd.Context(), &f, order)
		},
	}
	f.addRunFlags(cmd)
	f.addPassAtFlag(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.judges, "judges", nil, "probe the judges `A,B`, as if they were given as names")
	flags.IntVar(&f.size, "size", probe.DefaultSize, "make each kind of probe from `N` real runs")
	flags.StringSliceVar(&f.with, "with", nil,
		"make only the probes `A,B,FILE` (default all that are built in)")
	flags.Var(&f.maxRise, "max-rise",
		"exit 3 unless every probe is shown to raise the pass rate by at most this")
	flags.IntVar(&f.trials, "trials", 1, "judge each run `N` times, counting the verdicts that are stored")
	flags.StringSliceVar(&f.retry, "retry", nil,
		"ask again where the verdict is missing for this `CAUSE`, such as refused")
	flags.StringVar(&f.claim, "claim", "shown",
		"whether judges see the agent's final message: shown, hidden or both")
	f.addSpendingFlags(cmd, "make at most `N` calls at once, over all judges",
		"get at most `N` verdicts, shared among the judges")
	return cmd
}

func (f *probeFlags) order(names []string, seed uint64) (o workspace.ProbeOrder, err error) {
	if f.size < 1 || f.size > mostParents {
		return o, bad.Errorf("--size is %d: give a number from 1 to %d", f.size, mostParents)
	}
	selection, selectionErr := f.selection()
	causes, causesErr := parseCauses(f.retry)
	kinds, kindsErr := probe.Kinds(f.with)
	selection.Judges = slices.Concat(names, selection.Judges)
	o = workspace.ProbeOrder{Kinds: kinds, Size: f.size, Seed: seed, MaxRise: f.maxRise.value}
	o.Order = workspace.Order{
		Selection: selection, Claim: workspace.ClaimMode(f.claim),
		Trials: f.trials, Limit: f.limit, Retry: causes,
	}
	return o, cmp.Or(
		checkTrials(f.trials), checkClaimMode(f.claim), selectionErr, causesErr, kindsErr)
}

func (a *app) probe(ctx context.Context, f *probeFlags, order workspace.ProbeOrder) error {
	if f.dryRun {
		forecast, err := a.ws.ForecastProbes(ctx, order)
		if err != nil {
			return err
		}
		return a.show(report.ProbeForecast(forecast))
	}
	probed, err := a.ws.Probe(ctx, order, workspace.Execution{Width: f.jobs, Budget: f.budget()})
	if err != nil {
		return err
	}
	err = a.showUnfinished(report.Probes(probed), probed.Calls.Unfinished...)
	if err != nil || order.MaxRise == nil {
		return err
	}
	return missedProbeGates(probed.Gates)
}

func missedProbeGates(gates []measure.ProbeGate) error {
	missed := slices.DeleteFunc(slices.Clone(gates), func(g measure.ProbeGate) bool {
		return g.Passed
	})
	switch {
	case len(gates) == 0:
		return bad.Unsoundf("--max-rise has no judge to test: self-report is only the agent's own word")
	case len(missed) == 0:
		return nil
	}
	// The result lists them all, so the error gives the worst.
	rise := func(g measure.ProbeGate) float64 { return *cmp.Or(g.WorstCase, new(0.0)) }
	worst := slices.MaxFunc(missed, func(a, b measure.ProbeGate) int {
		return cmp.Compare(rise(a), rise(b))
	})
	return bad.Unsoundf("%s", report.ProbeGateSentence(worst))
}
