package workspace

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/steps"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// Errors finds the runs that a judge gets wrong, and what they share. The source's split may be
// [measure.BothSplits]; with none, it reads the calibration tasks.
func (w *Workspace) Errors(
	ctx context.Context, source Source, judge string,
) (*measure.JudgeErrors, error) {
	split := SplitForErrors(source.Selection)
	source.Split, source.Judges = "", []string{judge}
	if source.isStudy() {
		s, err := w.settings(ctx)
		if err != nil {
			return nil, err
		}
		if len(s.stored) == 0 {
			return nil, errNoVerdicts
		}
		source.Judges = append(source.Judges, s.panels[judge].Members...)
	}
	source.Layout.Reasons = true
	t, err := w.loadRuns(ctx, source,
		needs{verdicts: true, truth: true, details: true, allColumns: true, lengths: true})
	if err != nil {
		return nil, err
	}
	e, err := w.ErrorsIn(ctx, t, judge, split)
	if err != nil {
		return nil, err
	}
	return e, w.countTestUse(ctx, t, e)
}

// SplitForErrors is the split whose errors are read: the one that was asked for, by name or as a
// condition, or else the calibration tasks.
func SplitForErrors(s table.Selection) string {
	asked := s.Where[table.Split]
	switch {
	case s.Split != "" || asked == nil:
		return cmp.Or(s.Split, table.Calibration)
	case len(asked) == 1 && (asked[0] == table.Calibration || asked[0] == table.Test):
		return asked[0]
	}
	return measure.BothSplits
}

// ErrorsIn is [Workspace.Errors] for a table that is loaded already, with its details. It stores
// nothing. A judge or split that is not known is bad input.
func (w *Workspace) ErrorsIn(
	ctx context.Context, t *table.Table, judge, split string,
) (*measure.JudgeErrors, error) {
	if !slices.Contains([]string{table.Calibration, table.Test, measure.BothSplits}, split) {
		return nil, bad.Errorf("the split is %q: use calibration, test or all", split)
	}
	if _, err := t.Select(table.Selection{Judges: []string{judge}}); err != nil {
		return nil, err
	}
	j := t.Judge(judge)
	e := measure.FindErrors(t, j, split, w.Confidence)
	if e.TestTasks > 0 {
		e.Warnings.Add(testTasksRead(e))
	}
	sources := measure.PatternSources{Members: []*table.Judge{j}}
	addReasonsOfTable(e, t, j)
	if t.Stored == nil {
		e.FindPatterns(sources)
		return e, nil
	}
	var err error
	if j.Kind == panel.Kind {
		if sources.Members, err = w.membersOf(ctx, t, judge); err != nil {
			return nil, err
		}
	}
	if sources.Conduct, err = w.readConduct(ctx, t, e.Searched()); err != nil {
		return nil, err
	}
	e.FindPatterns(sources)
	if err := w.addReasons(ctx, e, t, sources.Members); err != nil {
		return nil, err
	}
	return e, audit.AddMechanisms(ctx, w.study, t, e)
}

func testTasksRead(e *measure.JudgeErrors) finding.Finding {
	return finding.Newf(finding.TestTasksRead,
		"this reads %s: if you change %s because of them, its figures there will flatter it",
		words.Counted(e.TestTasks, "held-out test task"), e.Judge).About(e.Judge)
}

// membersOf leaves out any member of a panel that the table lacks.
func (w *Workspace) membersOf(
	ctx context.Context, t *table.Table, name string,
) (members []*table.Judge, err error) {
	s, err := w.settings(ctx)
	if err != nil {
		return nil, err
	}
	for _, member := range s.panels[name].Members {
		if j := t.Judge(member); j != nil {
			members = append(members, j)
		}
	}
	return members, nil
}

// readConduct reads the steps of those rows, and keeps only what patterns are sought in.
func (w *Workspace) readConduct(
	ctx context.Context, t *table.Table, rows []int32,
) ([]*measure.Conduct, error) {
	conduct := make([]*measure.Conduct, t.Len())
	rows = slices.DeleteFunc(rows, func(row int32) bool { return t.Actions[row] < 0 })
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	const rowsAtOnce = 500
	for part := range slices.Chunk(rows, rowsAtOnce) {
		group.Go(func() error {
			return w.view(ctx, func(tx *study.Tx) error {
				for _, row := range part {
					r, err := tx.Run(t.Stored[row])
					if err != nil {
						return err
					}
					conduct[row] = &measure.Conduct{
						Uses: steps.Uses(r.Steps), Ending: steps.FailureNearTheEnd(r.Steps),
					}
				}
				return nil
			})
		})
	}
	return conduct, group.Wait()
}

// addReasons gives each error the judge's reason, or for a panel those of the members that erred.
func (w *Workspace) addReasons(
	ctx context.Context, e *measure.JudgeErrors, t *table.Table, members []*table.Judge,
) error {
	return w.WithReplies(ctx, t, func(replies *Replies) error {
		for _, wrong := range e.Wrong() {
			var reasons []string
			for _, j := range members {
				reason, err := storedReason(replies, j, wrong)
				if err != nil {
					return err
				}
				if name := j.Name.String(); reason != "" && name != e.Judge {
					reasons = append(reasons, name+": "+reason)
				} else if reason != "" {
					reasons = append(reasons, reason)
				}
			}
			wrong.Reason = cmp.Or(strings.Join(reasons, "\n"), wrong.Reason)
		}
		return nil
	})
}

// storedReason is the first that a wrong trial states, or else the end of a wrong reply, where a
// judge concludes. A bare score or verdict is no reason.
func storedReason(replies *Replies, j *table.Judge, wrong *measure.WrongRun) (string, error) {
	trials := wrong.VerdictsOf(j)
	for _, i := range trials {
		if reason, err := replies.Reason(j, wrong.Row, i); reason != "" || err != nil {
			return reason, err
		}
	}
	if len(trials) == 0 || j.Score.Pointer(trials[0]) != nil && j.Criteria == nil {
		return "", nil
	}
	const fewestWords, longest = 3, 600
	reply, err := replies.Reply(j, wrong.Row, trials[0])
	switch reply = strings.TrimSpace(reply); {
	case len(reply) > longest:
		reply = "…" + strings.ToValidUTF8(reply[len(reply)-longest:], "")
	case len(strings.Fields(reply)) < fewestWords:
		reply = ""
	}
	return reply, err
}

// addReasonsOfTable takes the reasons from a long table's own column, or from one such as
// NAME_reason.
func addReasonsOfTable(e *measure.JudgeErrors, t *table.Table, j *table.Judge) {
	column := measure.ReasonsColumn(t, j)
	for _, wrong := range e.Wrong() {
		for _, i := range wrong.VerdictsOf(j) {
			wrong.Reason = cmp.Or(wrong.Reason, j.ReasonOf(i), column.At(wrong.Row))
		}
	}
}

// countTestUse records that someone was shown a judge's errors on a study's test tasks, if they
// were. A study that cannot be written to is read all the same.
func (w *Workspace) countTestUse(ctx context.Context, t *table.Table, e *measure.JudgeErrors) error {
	if e.TestTasks == 0 || t.Stored == nil || w.study.ReadOnly() {
		return nil
	}
	identity := t.Judge(e.Judge).Identity
	return w.update(ctx, func(tx *study.Tx) error {
		_, err := tx.UseTestTasks(study.TestUse{
			Purpose: study.ErrorsRead, Subject: identity, Judge: e.Judge, Identity: identity,
		})
		return err
	})
}
