package cli

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
)

// probeTimeout bounds a tiny call whose judge sets no timeout.
const probeTimeout = 2 * time.Minute

// checkJudges tries all judges and reviewers at once. Agents are checked with their sandbox.
func checkJudges(ctx context.Context, a *app, c *config.Config) []checkup {
	found := make([]checkup, 0, len(c.Judges)+len(c.Reviewers))
	var group sync.WaitGroup
	try := func(role string, declared map[string]config.JudgeSpec, probe func(context.Context, string, config.JudgeSpec) (string, error)) {
		for _, name := range slices.Sorted(maps.Keys(declared)) {
			spec := declared[name]
			if judge.TraitsOf(spec).Sandboxed {
				continue
			}
			spec.Retries, spec.Timeout = new(0), config.Duration(spec.Timeout.Or(probeTimeout))
			found = append(found, checkup{Name: role + " " + name})
			one := &found[len(found)-1]
			group.Go(func() { one.Detail, one.Err = probe(ctx, name, spec) })
		}
	}
	try("judge", c.Judges, func(ctx context.Context, name string, spec config.JudgeSpec) (string, error) {
		return judge.Check(ctx, verdict.NameOf(name), spec, a.judgeEnv())
	})
	try("reviewer", c.Reviewers, func(ctx context.Context, _ string, spec config.JudgeSpec) (string, error) {
		return judge.CheckReviewer(ctx, spec, a.judgeEnv())
	})
	group.Wait()
	return found
}
