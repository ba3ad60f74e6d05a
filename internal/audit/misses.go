package audit

import (
	"context"
	"slices"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/study"
)

// independentJudges leaves out the agent's own word, and panels, which only repeat their members.
func independentJudges(t *table.Table) []*table.Judge {
	return slices.DeleteFunc(slices.Clone(t.Judges), func(j *table.Judge) bool {
		return j.Name.IsSelfReport() || j.Kind == panel.Kind
	})
}

// majority is what a judge said in most of its returned trials. A tie is Unknown.
func majority(j *table.Judge, row int) label.Truth {
	if passes, returned := j.Votes(row); 2*passes != returned {
		return label.TruthOf(2*passes > returned)
	}
	return label.Unknown
}

// missed reports whether a judge is wrong about a labelled run in a majority of its trials.
// The runs that its prompt was written from do not count.
func missed(t *table.Table, j *table.Judge, row int) bool {
	return t.Passed[row] != label.Unknown && !j.Fit.TunedOn(row) &&
		majority(j, row) == opposite(t.Passed[row])
}

// miss is a judge's wrong verdict on a run.
type miss struct {
	row   int
	judge string
	// attempt is the first wrong one that gives reasons; nil if none does.
	attempt *study.StoredAttempt
}

// confirmedMisses finds each judge that is wrong in a majority of its trials on a kept run.
func confirmedMisses(tx *study.Tx, t *table.Table) (misses []miss, err error) {
	outcomes, err := tx.Outcomes()
	if err != nil {
		return nil, err
	}
	for _, j := range independentJudges(t) {
		var rows []int
		for row, id := range t.Stored {
			if outcomes[id].Status == ledger.Kept && missed(t, j, row) {
				rows = append(rows, row)
			}
		}
		own, err := missesOn(tx, t, j, rows)
		if err != nil {
			return nil, err
		}
		misses = append(misses, own...)
	}
	return misses, nil
}

// missesOn has a miss for each of those rows, on which the judge is wrong.
func missesOn(tx *study.Tx, t *table.Table, j *table.Judge, rows []int) (misses []miss, err error) {
	judgeID, _, err := tx.FindJudge(j.Identity)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		attempts, err := tx.Attempts(t.Stored[row], judgeID)
		if err != nil {
			return nil, err
		}
		attempt := firstWrongWithReason(j, row, t.Passed[row], attempts)
		misses = append(misses, miss{row, j.Name.String(), attempt})
	}
	return misses, nil
}

// firstWrongWithReason is nil if no wrong trial gives reasons. A bare score is no reason.
func firstWrongWithReason(
	j *table.Judge, row int, passed label.Truth, attempts []study.StoredAttempt,
) *study.StoredAttempt {
	wrong := verdict.OutcomeOf(passed == label.No)
	for i, to := j.Verdicts(row); i < to; i++ {
		a := countedAttempt(attempts, j.TrialOf(i))
		if a == nil || j.Outcome[i] != wrong {
			continue
		}
		if a.Reason != "" || a.Reply != "" && a.Score == nil {
			return a
		}
	}
	return nil
}

// countedAttempt is the attempt that counts for a trial, or nil.
func countedAttempt(attempts []study.StoredAttempt, trial int) *study.StoredAttempt {
	for i, a := range slices.Backward(attempts) {
		if a.Trial == trial && a.InvalidatedFor == nil {
			return &attempts[i]
		}
	}
	return nil
}

// MissedRuns lists, by judge, the runs that Mechanisms counts as its misses, classified or not.
func MissedRuns(ctx context.Context, s *study.Study, t *table.Table) (map[string][]int64, error) {
	runs := map[string][]int64{}
	err := s.View(ctx, func(tx *study.Tx) error {
		misses, err := confirmedMisses(tx, t)
		for _, m := range misses {
			runs[m.judge] = append(runs[m.judge], t.Stored[m.row])
		}
		return err
	})
	return runs, err
}
