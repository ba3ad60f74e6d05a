package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// The causes of a miss that no reader was asked about.
const (
	noReasoning = "no_reasoning"
	notRead     = "not_read"
)

// Mechanisms sums up why the judges of a study's table missed its kept runs, by
// the reader and taxonomy that were used last. It makes no call.
func Mechanisms(
	ctx context.Context, s *study.Study, t *table.Table, confidence float64,
) (*result.Mix, error) {
	return mechanismsBy(ctx, s, t, confirmedMisses, ledger.Reviewer{}, confidence)
}

// mechanismsBy takes the zero reader for the one that was used last.
func mechanismsBy(
	ctx context.Context, s *study.Study, t *table.Table, find missFinder, reader ledger.Reviewer,
	confidence float64,
) (mix *result.Mix, err error) {
	err = s.View(ctx, func(tx *study.Tx) error {
		readings, err := tx.Mechanisms()
		if err != nil {
			return err
		}
		misses, err := find(tx, t)
		if reader.Identity == "" {
			reader = lastReader(readings, misses)
		}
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

// lastReader is the last to have read any of the misses, or else the last of all. Another's
// reading of other errors must not hide what is known of these.
func lastReader(readings []ledger.Reading, misses []miss) (reader ledger.Reviewer) {
	attempts := map[int64]bool{}
	for _, m := range misses {
		if m.attempt != nil {
			attempts[m.attempt.ID] = true
		}
	}
	for _, r := range slices.Backward(readings) {
		if attempts[r.Attempt] {
			return r.Reviewer
		}
	}
	if len(readings) > 0 {
		reader = readings[len(readings)-1].Reviewer
	}
	return reader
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
	mix := &result.Mix{ModelLabelled: true}
	totals := map[string]int{}
	for _, m := range misses {
		if n := len(mix.Judges); n == 0 || mix.Judges[n-1].Name != m.judge {
			mix.Judges = append(mix.Judges, result.JudgeMix{
				Name: m.judge, Counts: map[string]int{}, Unclassified: map[string]int{},
			})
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
			mix.Misses = append(mix.Misses, result.Miss{
				Key: t.Key(m.row), Run: t.Stored[m.row], Judge: m.judge,
				Mechanism: r.Mechanism, Quote: r.Quote,
			})
		}
	}
	mix.Mechanisms = slices.SortedFunc(maps.Keys(totals), func(a, b string) int {
		return cmp.Or(totals[b]-totals[a], strings.Compare(a, b))
	})
	return mix
}

// compareReasons estimates how often judges that missed the same run did so for different reasons.
func compareReasons(mix *result.Mix, t *table.Table, confidence float64) {
	byRun := map[int64][]string{}
	for _, m := range mix.Misses {
		byRun[m.Run] = append(byRun[m.Run], m.Mechanism)
	}
	differs := measure.RunsOf(t).Rate(func(row int) (hit, miss float64) {
		found := byRun[t.Stored[row]]
		if len(found) < 2 {
			return 0, 0
		}
		mix.SharedRuns++
		if slices.Min(found) == slices.Max(found) {
			return 0, 1
		}
		mix.DifferentRuns++
		return 1, 0
	})
	mix.DifferentReasons = measure.EstimateOf(differs, confidence)
}
