package campaign

import (
	"context"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/study"
)

// Uncollected warns of results that wait in any bucket but the one given.
func Uncollected(
	ctx context.Context, s *study.Study, bucket string,
) (warnings finding.List, err error) {
	elsewhere := map[string]int{}
	err = s.View(ctx, func(tx *study.Tx) error {
		tickets, err := tx.Tickets()
		for _, ticket := range tickets {
			elsewhere[ticket.Bucket]++
		}
		return err
	})
	delete(elsewhere, bucket)
	for _, other := range slices.Sorted(maps.Keys(elsewhere)) {
		warnings.Addf(finding.Uncollected, "workers were handed %d of the trials, "+
			"and judging those here may pay for them again; "+
			"judge with --temporal and --bucket %s collects them", elsewhere[other], other)
	}
	return warnings, err
}
