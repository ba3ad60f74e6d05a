package workspace

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/study"
)

// TrialSelection picks the trials that match all of its fields that are set.
type TrialSelection struct {
	table.Selection
	// Each of RunIDs must name a selected run.
	RunIDs       []string
	Trials       []int
	Causes       []verdict.Cause
	Since, Until time.Time
}

// Invalidate sets trials aside, so that they are not scored and are due again.
// A dry run only counts them.
func (w *Workspace) Invalidate(
	ctx context.Context, trials TrialSelection, reason string, dryRun bool,
) (inv study.Invalidation, err error) {
	filter, err := w.attemptFilter(ctx, trials)
	if err != nil {
		return inv, err
	}
	err = w.update(ctx, func(tx *study.Tx) (err error) {
		inv, err = tx.Invalidate(filter, reason, dryRun)
		return err
	})
	return inv, err
}

// Invalidations lists all that were made, undone or not.
func (w *Workspace) Invalidations(ctx context.Context) (all []study.Invalidation, err error) {
	err = w.view(ctx, func(tx *study.Tx) (err error) {
		all, err = tx.Invalidations()
		return err
	})
	return all, err
}

// UndoInvalidation lets the trials of an invalidation count again.
func (w *Workspace) UndoInvalidation(
	ctx context.Context, number int64,
) (inv study.Invalidation, err error) {
	err = w.update(ctx, func(tx *study.Tx) (err error) {
		inv, err = tx.UndoInvalidation(number)
		return err
	})
	return inv, err
}

func (w *Workspace) attemptFilter(
	ctx context.Context, s TrialSelection,
) (study.AttemptFilter, error) {
	filter := study.AttemptFilter{
		Trials: s.Trials, Causes: s.Causes, Since: s.Since, Until: s.Until,
	}
	stored, err := w.storedJudges(ctx)
	if err != nil {
		return filter, err
	}
	for _, name := range s.Judges {
		j, err := stored.Resolve(name)
		if err != nil {
			return filter, err
		}
		filter.Judges = append(filter.Judges, j.ID)
	}
	if len(s.RunIDs) > 0 {
		where := map[string][]string{}
		maps.Copy(where, s.Where)
		where[table.RunID] = slices.Concat(where[table.RunID], s.RunIDs)
		s.Where = where
	}
	if !s.ChoosesRuns() {
		return filter, nil
	}
	t, err := w.Runs(ctx, s.Selection)
	if err != nil {
		return filter, err
	}
	filter.Runs = t.Stored
	return filter, checkRunsFound(t, s.RunIDs)
}

func checkRunsFound(t *table.Table, runIDs []string) error {
	ids, err := t.Column(table.RunID)
	if err != nil {
		return err
	}
	for _, id := range runIDs {
		if !slices.Contains(ids.Values, id) {
			return bad.Errorf(
				"there is no run %q among those selected, so nothing was invalidated", id)
		}
	}
	if t.Len() == 0 {
		return bad.Errorf("no run is selected, so nothing was invalidated")
	}
	return nil
}
