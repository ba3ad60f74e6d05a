package study

import (
	"context"
	"slices"

	"github.com/overrule/overrule/internal/data/run"
)

// HasDialogue reports whether a user answers the agent in any of these runs.
func (s *Study) HasDialogue(ctx context.Context, runIDs []int64) (bool, error) {
	byAgent := func(step run.Step) bool { return step.Role == run.Agent }
	byUser := func(step run.Step) bool { return step.Role == run.User }
	return view(ctx, s, func(tx *Tx) (bool, error) {
		for _, id := range runIDs {
			r, err := tx.Run(id)
			if err != nil {
				return false, err
			}
			first := slices.IndexFunc(r.Steps, byAgent)
			if first >= 0 && slices.ContainsFunc(r.Steps[first:], byUser) {
				return true, nil
			}
		}
		return false, nil
	})
}
