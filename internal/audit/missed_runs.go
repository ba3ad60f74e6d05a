package audit

import (
	"context"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/study"
)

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
