package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask"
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
			if spec.Kind == config.KindAgent {
				continue
			}
			spec.Retries, spec.Timeout = new(0), config.Duration(spec.Timeout.Or(probeTimeout))
			found = append(found, checkup{Name: role + " " + name})
			one := &found[len(found)-1]
			group.Go(func() { one.Detail, one.Err = probe(ctx, name, spec) })
		}
	}
	try("judge", c.Judges, a.probeJudge)
	try("reviewer", c.Reviewers, a.probeReviewer)
	group.Wait()
	return found
}

func (a *app) probeJudge(ctx context.Context, name string, spec config.JudgeSpec) (string, error) {
	j, err := judge.New(ctx, verdict.NameOf(name), spec, a.judgeEnv())
	if err != nil {
		return "", err
	}
	if spec.KindName() == config.KindModel {
		return a.probeModel(ctx, spec.Endpoint)
	}
	if spec.Kind == config.KindReward && spec.URL == "" && spec.Sees() {
		// A score cannot show that the image was read, and an answer in words can.
		endpoint := spec.Endpoint
		endpoint.MaxOutputTokens = 0
		if _, err := a.probeModel(ctx, endpoint); err != nil {
			return "", err
		}
	}
	return judgeTinyRun(ctx, j)
}

// probeReviewer only finds a command, which expects a question about a real run.
func (a *app) probeReviewer(ctx context.Context, _ string, spec config.JudgeSpec) (string, error) {
	if spec.KindName() == config.KindModel {
		return a.probeModel(ctx, spec.Endpoint)
	}
	_, err := judge.Asker(ctx, spec, a.judgeEnv())
	return "its program is there", err
}

func (a *app) probeModel(ctx context.Context, endpoint config.Endpoint) (string, error) {
	asker, err := ask.New(endpoint, a.plugs.Providers)
	if err != nil {
		return "", err
	}
	reply, err := ask.Probe(ctx, asker, endpoint.Sees())
	did := "answered"
	if endpoint.Sees() {
		did = "read an image"
	}
	detail := fmt.Sprintf("%s %s in %d ms", endpoint.Model, did, reply.Usage.LatencyMS)
	switch {
	case reply.Usage.Tokens.Input == 0:
		detail += "; its cost is unknown, since the server reports no usage"
	case reply.Usage.CostUSD == nil:
		detail += "; its cost is unknown until price is set"
	}
	return detail, err
}

func judgeTinyRun(ctx context.Context, j *judge.Judge) (string, error) {
	if err := j.Open(ctx); err != nil {
		return "", err
	}
	attempt, err := j.Decide(ctx, &run.Content{
		Instruction: "Turn the lamp on.", FinalMessage: "The lamp is on.", Claim: run.ClaimSuccess,
		Steps: []run.Step{{Action: "press the switch", Observation: "lamp: on"}},
	}, &blob.Memory{})
	if err == nil && attempt.Outcome == verdict.Missing {
		err = fmt.Errorf("no verdict on a run of one step (%s): %s", attempt.Cause, attempt.Reason)
	}
	return "gave a verdict on a run of one step", err
}
