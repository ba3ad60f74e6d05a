package doctor

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask/sandbox"
)

// probeTimeout bounds a tiny call whose judge sets no timeout.
const probeTimeout = 2 * time.Minute

// declared is a judge or a reviewer in the config.
type declared struct {
	name     string
	spec     config.JudgeSpec
	reviewer bool
}

func (d declared) title() string {
	if d.reviewer {
		return "reviewer " + d.name
	}
	return "judge " + d.name
}

// declaredIn lists the judges and then the reviewers that need the sandbox, or those that do not.
func declaredIn(c *config.Config, sandboxed bool) (all []declared) {
	add := func(specs map[string]config.JudgeSpec, reviewer bool) {
		for _, name := range slices.Sorted(maps.Keys(specs)) {
			if judge.TraitsOf(specs[name]).Sandboxed == sandboxed {
				all = append(all, declared{name, specs[name], reviewer})
			}
		}
	}
	add(c.Judges, false)
	add(c.Reviewers, true)
	return all
}

// checkJudges tries, all at once, the judges and reviewers that need no sandbox.
func checkJudges(ctx context.Context, c *config.Config, env judge.Env) []Check {
	all := declaredIn(c, false)
	checks := make([]Check, len(all))
	var group sync.WaitGroup
	for i, d := range all {
		d.spec.Retries, d.spec.Timeout = new(0), config.Duration(d.spec.Timeout.Or(probeTimeout))
		group.Go(func() {
			found, err := d.try(ctx, env)
			checks[i] = checked(d.title(), found, err)
		})
	}
	group.Wait()
	return checks
}

func (d declared) try(ctx context.Context, env judge.Env) (string, error) {
	if d.reviewer {
		return judge.CheckReviewer(ctx, d.spec, env)
	}
	return judge.Check(ctx, verdict.NameOf(d.name), d.spec, env)
}

// checkSandboxed tries the sandbox, and then each agent in turn, since the CLIs are heavy.
func checkSandboxed(ctx context.Context, c *config.Config) []Check {
	agents := declaredIn(c, true)
	if len(agents) == 0 {
		return nil
	}
	const found = "bubblewrap starts, with no network and no capabilities"
	checks := []Check{checked("sandbox", found, sandbox.Check(ctx))}
	if !checks[0].OK {
		return checks
	}
	for _, d := range agents {
		found, err := judge.Check(ctx, verdict.NameOf(d.name), d.spec, judge.Env{Dir: c.Dir})
		checks = append(checks, checked(d.title(), found, err))
	}
	return checks
}
