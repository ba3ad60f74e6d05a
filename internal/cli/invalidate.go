package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
)

func init() { register(stageAudit, (*app).invalidateCommand) }

type invalidateFlags struct {
	selectionFlags
	reason, since, until string
	runs, causes         []string
	trials               []int
	dryRun, list         bool
	undo                 int64
}

// trialFilters are the flags that pick trials.
var trialFilters = []string{
	"judges", "run", "set", "where", "split", "trial", "cause", "since", "until",
}

func (a *app) invalidateCommand() *cobra.Command {
	var f invalidateFlags
	cmd := &cobra.Command{
		Use:   "invalidate",
		Short: "Set aside verdicts that should not count, with a reason",
		Long: `Invalidate is for verdicts that were spoiled by something other than the judge,
such as a proxy that dropped the images. It sets aside the trials that match all
of the flags given; a trial is one call of one judge on one run. Their verdicts
are kept but count as missing, and the next "overrule judge" asks for them again.

--undo lets them count again, except where they have been judged again since.`,
		Example: `  overrule invalidate --judges strict --since 2026-03-01 --reason "the proxy dropped images"
  overrule invalidate --list
  overrule invalidate --undo 1`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case f.list:
				return a.listInvalidations(cmd.Context())
			case cmd.Flags().Changed("undo"):
				return a.undoInvalidation(cmd.Context(), f.undo)
			}
			return a.invalidate(cmd.Context(), &f)
		},
	}
	f.addRunFlags(cmd)
	f.addJudgeFlag(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.reason, "reason", "", "why these trials must not count")
	flags.StringArrayVar(&f.runs, "run", nil,
		"only the trials on runs with this `RUN_ID`; repeat it for more")
	flags.IntSliceVar(&f.trials, "trial", nil, "only the trials with these `NUMBERS`")
	flags.StringSliceVar(&f.causes, "cause", nil, "only the missing verdicts with these `CAUSES`")
	flags.StringVar(&f.since, "since", "",
		"only the trials from this `TIME` on: "+
			"2026-03-01, 2026-03-01T14:30 (local time), or 2h for two hours ago")
	flags.StringVar(&f.until, "until", "", "only the trials before this `TIME`")
	flags.BoolVar(&f.dryRun, "dry-run", false, "count the trials, and change nothing")
	flags.BoolVar(&f.list, "list", false, "list the invalidations so far")
	flags.Int64Var(&f.undo, "undo", 0, "undo the invalidation with this `NUMBER`")
	cmd.MarkFlagsOneRequired("reason", "list", "undo")
	for _, name := range slices.Concat(trialFilters, []string{"reason", "dry-run"}) {
		cmd.MarkFlagsMutuallyExclusive(name, "list", "undo")
	}
	return cmd
}

func (a *app) invalidate(ctx context.Context, f *invalidateFlags) error {
	if strings.TrimSpace(f.reason) == "" {
		return bad.Errorf("--reason is empty: say why these trials must not count")
	}
	trials, err := f.trialSelection()
	if err != nil {
		return err
	}
	inv, err := a.ws.Invalidate(ctx, trials, f.reason, f.dryRun)
	if err != nil {
		return err
	}
	return a.show(report.Invalidated(inv, f.dryRun))
}

func (a *app) listInvalidations(ctx context.Context) error {
	all, err := a.ws.Invalidations(ctx)
	if err != nil {
		return err
	}
	return a.show(report.Invalidations(all))
}

func (a *app) undoInvalidation(ctx context.Context, number int64) error {
	inv, err := a.ws.UndoInvalidation(ctx, number)
	if err != nil {
		return err
	}
	return a.show(report.Restored(inv))
}

func (f *invalidateFlags) trialSelection() (workspace.TrialSelection, error) {
	selection, err := f.selection()
	since, sinceErr := parseMoment("--since", f.since)
	until, untilErr := parseMoment("--until", f.until)
	s := workspace.TrialSelection{
		Selection: selection, RunIDs: f.runs, Trials: f.trials, Since: since, Until: until,
	}
	for _, cause := range f.causes {
		s.Causes = append(s.Causes, verdict.Cause(strings.TrimSpace(cause)))
	}
	listed := len(f.runs) + len(f.judges) + len(f.trials) + len(f.causes)
	if err == nil && listed == 0 && !selection.ChoosesRuns() && f.since+f.until == "" {
		err = bad.Errorf("say which trials, with any of --%s", strings.Join(trialFilters, ", --"))
	}
	return s, cmp.Or(err, sinceErr, untilErr)
}
