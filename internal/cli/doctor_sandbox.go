package cli

import (
	"context"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask/sandbox"
)

func init() { registerCheck(checkAgents) }

// checkAgents tries the sandbox, and then each agent in turn, since the CLIs are heavy.
func checkAgents(ctx context.Context, _ *app, c *config.Config) (found []checkup) {
	agents := map[string]config.JudgeSpec{}
	for role, declared := range map[string]map[string]config.JudgeSpec{"judge ": c.Judges, "reviewer ": c.Reviewers} {
		for name, spec := range declared {
			if judge.TraitsOf(spec).Sandboxed {
				agents[role+name] = spec
			}
		}
	}
	if len(agents) == 0 {
		return nil
	}
	found = append(found, checkup{Name: "sandbox", Detail: "bubblewrap starts, with no network and no capabilities", Err: sandbox.Check(ctx)})
	if found[0].Err != nil {
		return found
	}
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		detail, err := judge.Check(ctx, verdict.NameOf(name), agents[name], judge.Env{Dir: c.Dir})
		found = append(found, checkup{Name: name, Detail: detail, Err: err})
	}
	return found
}
