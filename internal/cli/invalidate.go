package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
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
var trialFilters = []string{"judges", "run", "set", "where", "split", "trial", "cause", "since", "until"}

func (a *app) invalidateCommand() *cobra.Command {
	var f invalidateFlags
	cmd := &cobra.Command{
		Use:   "invalidate",
		Short: "Set trials aside, with a reason",
		Long: `Invalidate sets aside the trials that match all of the flags given. They are kept
and shown, are never scored, and are due again at the next "overrule judge".
--undo lets them count again, except where they have been judged anew since.`,
		Example: `  overrule invalidate --judges strict --since 2026-03-01 --reason "the proxy dropped images"
  overrule invalidate --list
  overrule invalidate --undo 1`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := a.openStudy()
			switch {
			case err != nil:
				return err
			case f.list:
				return a.listInvalidations(cmd.Context(), s)
			case cmd.Flags().Changed("undo"):
				return a.undoInvalidation(cmd.Context(), s, f.undo)
			}
			return a.invalidate(cmd.Context(), s, &f)
		},
	}
	f.addRunFlags(cmd)
	f.addJudgeFlag(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.reason, "reason", "", "why these trials must not count")
	flags.StringArrayVar(&f.runs, "run", nil, "only the trials on runs with this `RUN_ID`; repeat it for more")
	flags.IntSliceVar(&f.trials, "trial", nil, "only the trials with these `NUMBERS`")
	flags.StringSliceVar(&f.causes, "cause", nil, "only the missing verdicts with these `CAUSES`")
	flags.StringVar(&f.since, "since", "", "only the trials from this `TIME` on: 2026-03-01, 2026-03-01T14:30 (local time), or 2h for two hours ago")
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

func (a *app) invalidate(ctx context.Context, s *study.Study, f *invalidateFlags) error {
	if strings.TrimSpace(f.reason) == "" {
		return bad.Errorf("--reason is empty: say why these trials must not count")
	}
	filter, err := f.filter(ctx, s)
	if err != nil {
		return err
	}
	var inv study.Invalidation
	if err := s.Update(ctx, func(tx *study.Tx) (err error) {
		inv, err = tx.Invalidate(filter, f.reason, f.dryRun)
		return err
	}); err != nil {
		return err
	}
	if f.dryRun {
		return a.showInvalidations(fmt.Sprintf("This would set aside %s. Nothing was changed.", report.Counted(inv.Trials, "trial")), inv)
	}
	return a.showInvalidations(fmt.Sprintf("Set aside %s, now due again. To undo it: overrule invalidate --undo %d", report.Counted(inv.Trials, "trial"), inv.Number), inv)
}

func (f *invalidateFlags) filter(ctx context.Context, s *study.Study) (filter study.AttemptFilter, err error) {
	selection, err := f.selection()
	if err != nil {
		return filter, err
	}
	if len(f.runs) > 0 {
		selection.Where[table.RunID] = append(selection.Where[table.RunID], f.runs...)
	}
	picksRuns := selection.Set != "" || selection.Split != "" || len(selection.Where) > 0
	if !picksRuns && len(f.judges)+len(f.trials)+len(f.causes) == 0 && f.since == "" && f.until == "" {
		return filter, bad.Errorf("say which trials, with any of --%s", strings.Join(trialFilters, ", --"))
	}
	filter.Trials = f.trials
	for _, cause := range f.causes {
		filter.Causes = append(filter.Causes, verdict.Cause(strings.TrimSpace(cause)))
	}
	if filter.Since, err = parseMoment("--since", f.since); err != nil {
		return filter, err
	}
	if filter.Until, err = parseMoment("--until", f.until); err != nil {
		return filter, err
	}
	if filter.Judges, err = judgeNumbers(ctx, s, selection.Judges); err != nil || !picksRuns {
		return filter, err
	}
	t, err := s.Table(ctx, study.Query{Selection: selection, NoVerdicts: true})
	if err != nil {
		return filter, err
	}
	filter.Runs = t.Stored
	return filter, everyRunFound(t, f.runs)
}

func everyRunFound(t *table.Table, runIDs []string) error {
	ids, err := t.Column(table.RunID)
	if err != nil {
		return err
	}
	for _, id := range runIDs {
		if !slices.Contains(ids.Values, id) {
			return bad.Errorf("there is no run %q among those selected, so nothing was invalidated", id)
		}
	}
	if t.Len() == 0 {
		return bad.Errorf("no run is selected, so nothing was invalidated")
	}
	return nil
}

func judgeNumbers(ctx context.Context, s *study.Study, names []string) (numbers []int64, err error) {
	judges, err := s.Judges(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		j, err := judges.Resolve(name)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, j.ID)
	}
	return numbers, nil
}

// parseMoment reads a time, which is local unless it names a zone, or a span before now. The empty text is the zero time.
func parseMoment(flag, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if ago, err := time.ParseDuration(text); err == nil && ago > 0 {
		return time.Now().Add(-ago), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), time.Local); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, bad.Errorf("%s is %q: write it as 2026-03-01, 2026-03-01T14:30, 2026-03-01T14:30:00Z or 2h", flag, text)
}

func (a *app) listInvalidations(ctx context.Context, s *study.Study) error {
	var all []study.Invalidation
	if err := s.View(ctx, func(tx *study.Tx) (err error) {
		all, err = tx.Invalidations()
		return err
	}); err != nil {
		return err
	}
	return a.showInvalidations(report.Counted(len(all), "invalidation")+".", all...)
}

func (a *app) undoInvalidation(ctx context.Context, s *study.Study, number int64) error {
	var inv study.Invalidation
	if err := s.Update(ctx, func(tx *study.Tx) (err error) {
		inv, err = tx.UndoInvalidation(number)
		return err
	}); err != nil {
		return err
	}
	return a.showInvalidations(fmt.Sprintf("Restored %s. Where one has been judged anew since, the newer verdict counts.", report.Counted(inv.Trials, "trial")), inv)
}

func (a *app) showInvalidations(headline string, all ...study.Invalidation) error {
	doc := &report.Document{Value: struct {
		Invalidations []study.Invalidation `json:"invalidations"`
	}{all}}
	doc.Add(report.Paragraph(headline))
	t := &report.Table{Header: []string{"number", "made", "undone", "trials", "reason"}, Labels: 5}
	for _, inv := range all {
		var number, undone string
		var trials []string
		if inv.Number > 0 {
			number = fmt.Sprint(inv.Number)
		}
		if inv.UndoneAt != nil {
			undone = inv.UndoneAt.Format(time.RFC3339)
		}
		for _, name := range slices.Sorted(maps.Keys(inv.ByJudge)) {
			trials = append(trials, report.Number(inv.ByJudge[name])+" of "+name)
		}
		t.Rows = append(t.Rows, []string{number, inv.At.Format(time.RFC3339), undone, strings.Join(trials, ", "), inv.Reason})
	}
	if len(all) > 0 {
		doc.Add(t)
	}
	return a.show(doc)
}
