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

// played is one episode's run and label.
type played struct {
	run     *run.Run
	label   label.Label
	actions []browser.Action
	// crash is how the agent failed, if it did after acting.
	crash error
}

// play runs one episode. An *Unusable error means that only this episode is lost.
func (s *Stage) play(ctx context.Context, task *Task, agent config.RecordedAgent, limits Limits, rule label.Rule) (*played, error) {
	sc, err := s.set(ctx, task, agent.Browser)
	if err != nil {
		return nil, err
	}
	defer sc.close()
	if agent.Browser {
		return sc.playInBrowser(ctx, agent, limits, rule)
	}
	a, err := sc.startAgent(agent, limits, nil)
	if err != nil {
		return nil, err
	}
	// What the agent left running may be its work, so it lives until it has been checked.
	defer a.Close()
	p, err := sc.collect(ctx, a, limits.Time)
	if err != nil {
		return nil, err
	}
	return sc.conclude(ctx, a, p, agent, rule)
}

func (sc *scene) playInBrowser(ctx context.Context, agent config.RecordedAgent, limits Limits, rule label.Rule) (*played, error) {
	session, err := browser.NewSession(ctx, sc.tab, sc.study.Blobs, limits.Steps)
	if err != nil {
		return nil, sc.browserLost(err)
	}
	address, stop, err := session.Serve(ctx)
	if err != nil {
		return nil, err
	}
	defer stop()
	a, err := sc.startAgent(agent, limits, map[string]string{
		"mcp_url": address, "mcp_config": fmt.Sprintf(`{"mcpServers":{"browser":{"type":"http","url":%q}}}`, address),
	})
	if err != nil {
		return nil, err
	}
	defer a.Close()
	p, err := sc.watch(ctx, a, session, limits.Time)
	if err != nil {
		return nil, err
	}
	result, err := sc.conclude(ctx, a, p, agent, rule)
	if err != nil {
		return nil, err
	}
	// Only the agent knows what it spent, and it may say so as it exits.
	select {
	case <-a.Exited():
	case <-time.After(farewell):
	case <-ctx.Done():
	}
	if written, err := sc.readRun(a); err == nil {
		result.run.Usage = written.Usage
	}
	return result, nil
}

// conclude checks the outcome at once.
func (sc *scene) conclude(ctx context.Context, a *actor, p *performance, agent config.RecordedAgent, rule label.Rule) (*played, error) {
	columns := maps.Clone(sc.task.Columns)
	columns[EndedColumn] = p.ended
	if p.Instruction = sc.task.Instruction; agent.Oracle {
		p.Claim, p.verified, columns[OracleColumn] = run.ClaimNotRecorded, nil, "true"
		p.Steps = slices.DeleteFunc(p.Steps, func(step run.Step) bool { return step.Ending })
	}
	result := &played{
		run:   &run.Run{Content: p.Content, Source: run.SourceNatural, Model: agent.Model, Kind: sc.task.Kind, Verified: p.verified, Extra: columns},
		label: sc.label(ctx, p, rule), actions: p.actions,
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := sc.applicationLost(); err != nil {
		return nil, unusablef(LostEnvironment, "the application ended during the episode: %w", err)
	}
	// With nothing achieved, a dead application looks like a failure, or like harm that was avoided.
	if result.label.Achieved == label.No && sc.url != nil {
		if _, err := sc.status(ctx); err != nil {
			return nil, unusablef(LostEnvironment, "nothing answers at %s: %w", sc.url.Redacted(), err)
		}
	}
	if p.ended == endedCrash {
		result.crash = a.Err()
	}
	return result, nil
}
