package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// The causes of a miss that no reader was asked about.
const (
	noReasoning = "no_reasoning"
	notRead     = "not_read"
)

// miss is a judge's wrong verdict on a run whose label an audit kept.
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
		judgeID, _, err := tx.FindJudge(j.Identity)
		if err != nil {
			return nil, err
		}
		for row, id := range t.Stored {
			if outcomes[id].Status != ledger.Kept || !missed(t, j, row) {
				continue
			}
			attempts, err := tx.Attempts(id, judgeID)
			if err != nil {
				return nil, err
			}
			misses = append(misses, miss{row, j.Name.String(), firstWrongWithReason(j, row, t.Passed[row], attempts)})
		}
	}
	return misses, nil
}

func firstWrongWithReason(j *table.Judge, row int, passed label.Truth, attempts []study.StoredAttempt) *study.StoredAttempt {
	for i, to := j.Verdicts(row); i < to; i++ {
		a := countedAttempt(attempts, j.TrialOf(i))
		if a != nil && j.Outcome[i] == verdict.OutcomeOf(passed == label.No) && (a.Reason != "" || a.Reply != "" && a.Score == nil) {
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

// Mechanisms sums up why the judges of a study's table missed its kept runs, by
// the reader and taxonomy that were used last. It makes no call.
func Mechanisms(ctx context.Context, s *study.Study, t *table.Table, confidence float64) (*result.Mix, error) {
	return mechanismsBy(ctx, s, t, ledger.Reviewer{}, confidence)
}

func mechanismsBy(ctx context.Context, s *study.Study, t *table.Table, reader ledger.Reviewer, confidence float64) (mix *result.Mix, err error) {
	err = s.View(ctx, func(tx *study.Tx) error {
		readings, err := tx.Mechanisms()
		if err != nil {
			return err
		}
		if reader.Identity == "" && len(readings) > 0 {
			reader = readings[len(readings)-1].Reviewer
		}
		misses, err := confirmedMisses(tx, t)
		mix = tallyMisses(t, misses, readBy(readings, reader))
		return err
	})
	if err != nil {
		return nil, err
	}
	mix.Reader = reader.Name
	compareReasons(mix, t, confidence)
	return mix, nil
}

// readBy gives one reader's answers by attempt.
func readBy(readings []ledger.Reading, reader ledger.Reviewer) map[int64]ledger.Reading {
	byAttempt := map[int64]ledger.Reading{}
	for _, r := range readings {
		if r.Identity == reader.Identity && !r.Retry {
			byAttempt[r.Attempt] = r
		}
	}
	return byAttempt
}

func tallyMisses(t *table.Table, misses []miss, readings map[int64]ledger.Reading) *result.Mix {
	mix, totals := &result.Mix{ModelLabelled: true}, map[string]int{}
	for _, m := range misses {
		if n := len(mix.Judges); n == 0 || mix.Judges[n-1].Name != m.judge {
			mix.Judges = append(mix.Judges, result.JudgeMix{Name: m.judge, Counts: map[string]int{}, Unclassified: map[string]int{}})
		}
		j := &mix.Judges[len(mix.Judges)-1]
		j.Misses++
		if m.attempt == nil {
			j.Unclassified[noReasoning]++
		} else if r := readings[m.attempt.ID]; r.Mechanism == "" {
			j.Unclassified[cmp.Or(string(r.Cause), notRead)]++
		} else {
			j.Counts[r.Mechanism]++
			totals[r.Mechanism]++
			mix.Misses = append(mix.Misses, result.Miss{Key: t.Key(m.row), Run: t.Stored[m.row], Judge: m.judge, Mechanism: r.Mechanism, Quote: r.Quote})
		}
	}
	mix.Mechanisms = slices.SortedFunc(maps.Keys(totals), func(a, b string) int { return cmp.Or(totals[b]-totals[a], strings.Compare(a, b)) })
	return mix
}

func compareReasons(mix *result.Mix, t *table.Table, confidence float64) {
	byRun := map[int64][]string{}
	for _, m := range mix.Misses {
		byRun[m.Run] = append(byRun[m.Run], m.Mechanism)
	}
	mix.DifferentReasons = measure.EstimateOf(measure.RunsOf(t).Rate(func(row int) (hit, miss float64) {
		found := byRun[t.Stored[row]]
		if len(found) < 2 {
			return 0, 0
		}
		if mix.SharedRuns++; slices.Min(found) == slices.Max(found) {
			return 0, 1
		}
		mix.DifferentRuns++
		return 1, 0
	}), confidence)
}
