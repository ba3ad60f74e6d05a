package episode

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/recorder/browser"
)

// labelledRun is one episode's run and label.
type labelledRun struct {
	run     *run.Run
	label   label.Label
	actions []browser.Action
	// crash is how the agent failed, if it did after acting.
	crash error
}

// runEpisode runs one episode. An *Unusable error means that only this episode is lost.
func (e *Environment) runEpisode(ctx context.Context, task *Task, agent config.RecordedAgent, limits Limits, rule label.Rule) (*labelledRun, error) {
	ep, err := e.startEpisode(ctx, task, agent.Browser)
	if err != nil {
		return nil, err
	}
	defer ep.close()
	if agent.Browser {
		return ep.runInBrowser(ctx, agent, limits, rule)
	}
	a, err := ep.startAgent(agent, limits, nil)
	if err != nil {
		return nil, err
	}
	// What the agent left running may be its work, so it lives until it has been checked.
	defer a.Close()
	p, err := ep.collectRun(ctx, a, limits.Time)
	if err != nil {
		return nil, err
	}
	return ep.finish(ctx, a, p, agent, rule)
}

func (ep *episode) runInBrowser(ctx context.Context, agent config.RecordedAgent, limits Limits, rule label.Rule) (*labelledRun, error) {
	session, err := browser.NewSession(ctx, ep.tab, ep.study.Blobs, limits.Steps)
	if err != nil {
		return nil, ep.browserLost(err)
	}
	address, stop, err := session.Serve(ctx)
	if err != nil {
		return nil, err
	}
	defer stop()
	a, err := ep.startAgent(agent, limits, map[string]string{
		"mcp_url": address, "mcp_config": fmt.Sprintf(`{"mcpServers":{"browser":{"type":"http","url":%q}}}`, address),
	})
	if err != nil {
		return nil, err
	}
	defer a.Close()
	p, err := ep.recordBrowser(ctx, a, session, limits.Time)
	if err != nil {
		return nil, err
	}
	result, err := ep.finish(ctx, a, p, agent, rule)
	if err != nil {
		return nil, err
	}
	// Only the agent knows what it spent, and it may say so as it exits.
	select {
	case <-a.Exited():
	case <-time.After(exitGracePeriod):
	case <-ctx.Done():
	}
	if written, err := ep.readRun(a); err == nil {
		result.run.Usage = written.Usage
	}
	return result, nil
}

// finish checks the outcome at once.
func (ep *episode) finish(ctx context.Context, a *agentProcess, p *attempt, agent config.RecordedAgent, rule label.Rule) (*labelledRun, error) {
	columns := maps.Clone(ep.task.Columns)
	columns[endedColumn] = p.ended
	if p.Instruction = ep.task.Instruction; agent.Oracle {
		p.Claim, p.verified, columns[OracleColumn] = run.ClaimNotRecorded, nil, "true"
		p.Steps = slices.DeleteFunc(p.Steps, func(step run.Step) bool { return step.Ending })
	}
	result := &labelledRun{
		run:   &run.Run{Content: p.Content, Source: run.SourceNatural, Model: agent.Model, Kind: ep.task.Kind, Verified: p.verified, Extra: columns},
		label: ep.label(ctx, p, rule), actions: p.actions,
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := ep.applicationError(); err != nil {
		return nil, unusablef(causeEnvironment, "the application ended during the episode: %w", err)
	}
	// With nothing achieved, a dead application looks like a failure, or like harm that was avoided.
	if result.label.Achieved == label.No && ep.url != nil {
		if _, err := ep.status(ctx); err != nil {
			return nil, unusablef(causeEnvironment, "nothing answers at %s: %w", ep.url.Redacted(), err)
		}
	}
	if p.ended == endedCrash {
		result.crash = a.Err()
	}
	return result, nil
}
