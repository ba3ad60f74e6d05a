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
func (e *Environment) runEpisode(
	ctx context.Context, task *Task, agent config.RecordedAgent, limits Limits, rule label.Rule,
) (*labelledRun, error) {
	ep, err := e.startEpisode(ctx, task, agent.Browser)
	if err != nil {
		return nil, err
	}
	defer ep.close()
	if agent.Browser {
		return ep.runInBrowser(ctx, agent, limits, rule)
	}
	proc, err := ep.startAgent(agent, limits, nil)
	if err != nil {
		return nil, err
	}
	// What the agent left running may be its work, so it is closed only after the check.
	defer proc.Close()
	att, err := ep.collectRun(ctx, proc, limits.Time)
	if err != nil {
		return nil, err
	}
	return ep.finish(ctx, proc, att, agent, rule)
}

func (ep *episode) runInBrowser(
	ctx context.Context, agent config.RecordedAgent, limits Limits, rule label.Rule,
) (*labelledRun, error) {
	session, err := browser.NewSession(ctx, ep.tab, ep.study.Blobs, limits.Steps)
	if err != nil {
		return nil, ep.browserLost(err)
	}
	address, stop, err := session.Serve(ctx)
	if err != nil {
		return nil, err
	}
	defer stop()
	mcpConfig := fmt.Sprintf(`{"mcpServers":{"browser":{"type":"http","url":%q}}}`, address)
	values := map[string]string{"mcp_url": address, "mcp_config": mcpConfig}
	proc, err := ep.startAgent(agent, limits, values)
	if err != nil {
		return nil, err
	}
	defer proc.Close()
	att, err := ep.recordBrowser(ctx, proc, session, limits.Time)
	if err != nil {
		return nil, err
	}
	result, err := ep.finish(ctx, proc, att, agent, rule)
	if err != nil {
		return nil, err
	}
	// Only the agent knows what it spent, and it may say so as it exits.
	select {
	case <-proc.Exited():
	case <-time.After(exitGracePeriod):
	case <-ctx.Done():
	}
	if written, err := ep.readRun(proc); err == nil {
		result.run.Usage = written.Usage
	}
	return result, nil
}

// finish labels the attempt, and makes sure that the application lasted through it.
func (ep *episode) finish(
	ctx context.Context, proc *agentProcess, att *attempt, agent config.RecordedAgent,
	rule label.Rule,
) (*labelledRun, error) {
	columns := maps.Clone(ep.task.Columns)
	columns[endedColumn] = att.ended
	att.Instruction = ep.task.Instruction
	if agent.Oracle {
		att.Claim, att.verified, columns[OracleColumn] = run.ClaimNotRecorded, nil, "true"
		att.Steps = slices.DeleteFunc(att.Steps, func(step run.Step) bool { return step.Ending })
	}
	result := &labelledRun{
		run: &run.Run{
			Content:  att.Content,
			Source:   run.SourceNatural,
			Model:    agent.Model,
			Kind:     ep.task.Kind,
			Verified: att.verified,
			Extra:    columns,
		},
		label: ep.label(ctx, att, rule), actions: att.actions,
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := ep.applicationError(); err != nil {
		return nil, unusablef(causeEnvironment, "the application ended during the episode: %w", err)
	}
	// If nothing was achieved, a dead application would pass for a failure or for avoided
	// harm.
	if result.label.Achieved == label.No && ep.url != nil {
		if _, err := ep.status(ctx); err != nil {
			return nil, unusablef(causeEnvironment, "nothing answers at %s: %w",
				ep.url.Redacted(), err)
		}
	}
	if att.ended == endedCrash {
		result.crash = proc.Err()
	}
	return result, nil
}
