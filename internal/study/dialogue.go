package study

import (
	"context"
	"slices"

	"github.com/overrule/overrule/internal/data/run"
)

// HasDialogue reports whether a user answers the agent in any of these runs.
func (s *Study) HasDialogue(ctx context.Context, runIDs []int64) (bool, error) {
	return view(ctx, s, func(tx *Tx) (bool, error) {
		for _, id := range runIDs {
			r, err := tx.Run(id)
			if err != nil {
				return false, err
			}
			first := slices.IndexFunc(r.Steps, func(step run.Step) bool { return step.Role == run.Agent })
			if first >= 0 && slices.ContainsFunc(r.Steps[first:], func(step run.Step) bool { return step.Role == run.User }) {
				return true, nil
			}
		}
		return false, nil
	})
}
