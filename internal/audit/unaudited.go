package audit

import (
	"context"
	"slices"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// missFinder lists the misses in a study's table that are to be explained.
type missFinder func(*study.Tx, *table.Table) ([]miss, error)

// missesAmong finds the errors that were listed, whether or not an audit has confirmed them.
func missesAmong(all []*measure.JudgeErrors) missFinder {
	return func(tx *study.Tx, t *table.Table) (misses []miss, err error) {
		for _, e := range all {
			var rows []int
			for _, wrong := range e.Wrong() {
				rows = append(rows, wrong.Row)
			}
			own, err := missesOn(tx, t, t.Judge(e.Judge), rows)
			if err != nil {
				return nil, err
			}
			misses = append(misses, own...)
		}
		return misses, nil
	}
}

// ReadErrors has the classifier read its table's errors on the tasks of a split, in place of the
// misses that an audit confirmed. It returns them, for each judge that has reasons of its own.
func (c *Classifier) ReadErrors(
	t *table.Table, split string, confidence float64,
) (all []*measure.JudgeErrors) {
	for _, j := range independentJudges(t) {
		all = append(all, measure.FindErrors(t, j, split, confidence))
	}
	c.misses = missesAmong(all)
	return all
}

// AddMechanisms gives a judge's errors the mechanisms that a model has named. It makes no call.
func AddMechanisms(
	ctx context.Context, s *study.Study, t *table.Table, e *measure.JudgeErrors,
) error {
	if !slices.Contains(independentJudges(t), t.Judge(e.Judge)) {
		return nil
	}
	return s.View(ctx, func(tx *study.Tx) error {
		readings, err := tx.Mechanisms()
		if err != nil || len(readings) == 0 {
			return err
		}
		misses, err := missesAmong([]*measure.JudgeErrors{e})(tx, t)
		if err != nil {
			return err
		}
		read := readBy(readings, lastReader(readings, misses))
		for i, wrong := range e.Wrong() {
			if attempt := misses[i].attempt; attempt != nil {
				wrong.Mechanism = read[attempt.ID].Mechanism
			}
		}
		return nil
	})
}
