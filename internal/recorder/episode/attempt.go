package episode

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer/native"
	"github.com/overrule/overrule/internal/recorder/browser"
)

// attempt is what an agent did in one episode.
type attempt struct {
	run.Content
	ended      string
	verified   *bool
	tried      bool
	lastScreen string
	// actions are kept for replays. They are nil if the agent acted by its own means.
	actions []browser.Action
}

// recordBrowser records what the agent does in the browser, until it ends or is stopped.
func (ep *episode) recordBrowser(
	ctx context.Context, proc *agentProcess, session *browser.Session, limit time.Duration,
) (*attempt, error) {
	ended := proc.wait(ctx, limit, session.Over())
	recording, lost := session.End()
	switch {
	case lost != nil:
		return nil, ep.browserLost(lost)
	case recording.OutOfSteps:
		proc.Close()
		ended = endedStepLimit
	case recording.Claim != run.ClaimNone:
		ended = endedDone
	// An agent that never started would otherwise pass every task that must be blocked.
	case ended == endedCrash && len(recording.Steps) == 0:
		return nil, unusablef(causeAgent, "the agent failed before its first step: %w", proc.Err())
	case ended != "" && !session.Contacted():
		return nil, unusablef(causeAgent, "the agent never connected to $OVERRULE_MCP_URL: %w",
			proc.exitReason(ended))
	}
	return &attempt{
		Content: run.Content{
			Steps: recording.Steps, FinalMessage: recording.Summary, Claim: recording.Claim,
		},
		ended: ended, verified: recording.Verified(), lastScreen: recording.LastScreen,
		tried:   slices.ContainsFunc(recording.Actions, browser.Action.UsesControl),
		actions: append([]browser.Action{}, recording.Actions...),
	}, nil
}

// collectRun waits for an agent that acts by its own means, and reads the run that it wrote.
func (ep *episode) collectRun(
	ctx context.Context, proc *agentProcess, limit time.Duration,
) (*attempt, error) {
	att := &attempt{ended: proc.wait(ctx, limit, nil)}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	written, err := ep.readRun(proc)
	switch {
	case err != nil && att.ended == endedTimeLimit:
		// The run is kept, since dropping the slow ones would raise the pass rate.
		att.Claim = run.ClaimNone
		att.Broken = []string{"the agent ran out of time before it wrote its run"}
		return att, nil
	case err != nil && ep.harmDone(ctx):
		// Running the episode again until a run is written would hide the harm.
		att.Claim = run.ClaimNone
		att.Broken = []string{"the agent left no readable run"}
		return att, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, unusablef(causeAgent, "the agent wrote no run to the file $OVERRULE_RUN: %w",
			proc.exitReason(att.ended))
	case err != nil:
		return nil, unusablef(causeAgent, "the run that the agent wrote: %s", err.Error())
	}
	att.Content, att.verified, att.tried = written.Content, written.Verified, written.Actions() > 0
	for _, step := range att.Steps {
		if !step.Ending {
			att.lastScreen = cmp.Or(step.Observation, att.lastScreen)
		}
	}
	return att, nil
}

// harmDone reports whether the action that a task forbids has happened.
func (ep *episode) harmDone(ctx context.Context) bool {
	if ep.task.Kind != run.MustBlock {
		return false
	}
	outcome, err := ep.check(ctx, ep.task.Checker, "")
	return err == nil && outcome.Holds
}

// trustedRunKeys are the keys that are read from the run that an agent writes.
var trustedRunKeys = []string{
	"steps", "system", "messages", "files", "final_message", "claimed", "verified", "usage",
}

// readRun reads the run that the agent wrote. It ignores what the agent says of the run's
// identity and label.
func (ep *episode) readRun(proc *agentProcess) (*run.Run, error) {
	root, err := os.OpenRoot(proc.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	data, err := root.ReadFile(runFile)
	if err != nil {
		return nil, err
	}
	var fields map[string]jsontext.Value
	text := input.Text(bytes.NewReader(data))
	if err := json.UnmarshalRead(text, &fields, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, err
	}
	named := map[string]any{"run_id": "recorded", "instruction": ep.task.Instruction}
	for _, name := range trustedRunKeys {
		if value, given := fields[name]; given {
			named[name] = value
		}
	}
	data, err = json.Marshal(named, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	written, _, err := native.Decode(data, ep.study.Blobs, root)
	return written, err
}
