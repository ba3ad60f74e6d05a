package audit

import (
	"errors"
	"slices"
	"testing"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/testutil/must"
)

func TestTheQueueListsEachOpenRunOnceWithTheMostUrgentFirst(t *testing.T) {
	f := newFixture(t, 6)
	// The judges both miss r1, r4 and r5, differ on r2 and r3, and are right about r6.
	f.addVerdicts("lax", "p", "p", "p", "p", "p", "f")
	f.addVerdicts("other", "p", "f", "f", "p", "p", "f")
	f.update(func(tx *study.Tx) error {
		return errors.Join(
			tx.AddOutcome(3, ledger.Outcome{Status: ledger.Defect, Origin: label.Reviewed, Passed: label.No}),
			tx.AddOutcome(4, ledger.Outcome{Status: ledger.Split, Origin: label.Reviewed, Passed: label.No}))
	})
	f.rule(5, Keep)
	q, err := Queue(t.Context(), f.study, f.table(), QueueOptions{Sample: 5})
	must.Succeed(t, err)
	var got []string
	for _, item := range q.Items {
		got = append(got, item.ID+" "+string(item.Why))
	}
	want := []string{"r4 split_vote", "r3 defect", "r2 families_disagree", "r1 sampled_disagreement"}
	if !slices.Equal(got, want) {
		t.Errorf("the queue is %q", got)
	}
}
