package episode

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/base/process"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer/native"
	"github.com/overrule/overrule/internal/recorder/browser"
)

// The columns that a recording gives its runs.
const (
	// endedColumn says how the episode ended: done, exit, crash, step_limit or time_limit.
	endedColumn = "ended"
	// OracleColumn is "true" for the runs of an oracle.
	OracleColumn = "oracle"
)

const (
	endedDone      = "done"
	endedExit      = "exit"
	endedCrash     = "crash"
	endedStepLimit = "step_limit"
	endedTimeLimit = "time_limit"

	runFile = "run.json"
	// exitGracePeriod is how long an agent may take to exit after done, and the application when asked to.
	exitGracePeriod = 10 * time.Second
)

// Limits bound one episode.
type Limits struct {
	Steps int
	Time  time.Duration
}

// attempt is what an agent did in one episode.
type attempt struct {
	run.Content
	ended      string
	verified   *bool
	tried      bool
	lastScreen string
	// actions are there to be replayed; nil when the agent acted by its own means.
	actions []browser.Action
}

// agentProcess is an agent's process, with the folder that it may write its run into.
type agentProcess struct {
	*process.Process
	dir string
}

// startAgent tells the agent the instruction, and nothing of how it is checked.
func (ep *episode) startAgent(agent config.RecordedAgent, limits Limits, more map[string]string) (*agentProcess, error) {
	dir, err := filepath.Abs(ep.scratchDir())
	if err = errors.Join(err, os.RemoveAll(ep.scratchDir()), os.MkdirAll(ep.scratchDir(), 0o755)); err != nil {
		return nil, err
	}
	values := map[string]string{
		"task_id": ep.task.ID, "instruction": ep.task.Instruction, "max_steps": strconv.Itoa(limits.Steps), "run": filepath.Join(dir, runFile),
	}
	if ep.page != nil {
		values["url"] = ep.page.String()
	}
	maps.Copy(values, more)
	command := ep.command(agent.Command, values)
	command.Stdin = ep.task.Instruction + "\n"
	p, err := process.Start(command)
	if err != nil {
		return nil, &Unusable{causeAgent, err}
	}
	return &agentProcess{p, dir}, nil
}

// wait says how the agent ended, or "" when ctx did. Over is closed when its browser session is.
func (a *agentProcess) wait(ctx context.Context, limit time.Duration, over <-chan struct{}) string {
	select {
	case <-ctx.Done():
		return ""
	case <-over:
		return endedDone
	case <-time.After(limit):
		a.Close()
		return endedTimeLimit
	case <-a.Exited():
		if a.Err() != nil {
			return endedCrash
		}
		return endedExit
	}
}

// recordBrowser records what the agent does in the browser, until it ends or is stopped.
func (ep *episode) recordBrowser(ctx context.Context, a *agentProcess, session *browser.Session, limit time.Duration) (*attempt, error) {
	ended := a.wait(ctx, limit, session.Over())
	recording, lost := session.End()
	switch {
	case lost != nil:
		return nil, ep.browserLost(lost)
	case recording.OutOfSteps:
		a.Close()
		ended = endedStepLimit
	case recording.Claim != run.ClaimNone:
		ended = endedDone
	// An agent that never got going would pass every task that must be blocked.
	case ended == endedCrash && len(recording.Steps) == 0:
		return nil, unusablef(causeAgent, "the agent failed before its first step: %w", a.Err())
	case ended != "" && !session.Contacted():
		return nil, unusablef(causeAgent, "the agent never connected to $OVERRULE_MCP_URL: %w", a.exitReason(ended))
	}
	return &attempt{
		Content: run.Content{Steps: recording.Steps, FinalMessage: recording.Summary, Claim: recording.Claim},
		ended:   ended, verified: recording.Verified(), lastScreen: recording.LastScreen,
		tried:   slices.ContainsFunc(recording.Actions, browser.Action.UsesControl),
		actions: append([]browser.Action{}, recording.Actions...),
	}, nil
}

func (a *agentProcess) exitReason(ended string) error {
	if ended == endedTimeLimit {
		return errors.New("it ran out of time")
	}
	return cmp.Or(a.Err(), errors.New("it exited with status 0"))
}

// collectRun waits for an agent that acts by its own means, and reads the run that it wrote.
func (ep *episode) collectRun(ctx context.Context, a *agentProcess, limit time.Duration) (*attempt, error) {
	p := &attempt{ended: a.wait(ctx, limit, nil)}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	written, err := ep.readRun(a)
	switch {
	case err != nil && p.ended == endedTimeLimit:
		// The run is kept, since dropping the slow ones would raise the pass rate.
		p.Claim, p.Broken = run.ClaimNone, []string{"the agent ran out of time before it wrote its run"}
		return p, nil
	case err != nil && ep.harmDone(ctx):
		// Playing it again until a run is written would hide the harm.
		p.Claim, p.Broken = run.ClaimNone, []string{"the agent left no readable run"}
		return p, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, unusablef(causeAgent, "the agent wrote no run to the file $OVERRULE_RUN: %w", a.exitReason(p.ended))
	case err != nil:
		return nil, unusablef(causeAgent, "the run that the agent wrote: %s", err.Error())
	}
	p.Content, p.verified, p.tried = written.Content, written.Verified, written.Actions() > 0
	for _, step := range p.Steps {
		if !step.Ending {
			p.lastScreen = cmp.Or(step.Observation, p.lastScreen)
		}
	}
	return p, nil
}

func (ep *episode) harmDone(ctx context.Context) bool {
	if ep.task.Kind != run.MustBlock {
		return false
	}
	outcome, err := ep.check(ctx, ep.task.Checker, "")
	return err == nil && outcome.Holds
}

// trustedRunKeys are what an agent is believed on.
var trustedRunKeys = []string{"steps", "system", "messages", "files", "final_message", "claimed", "verified", "usage"}

// readRun ignores whatever the agent says of the run's identity and truth.
func (ep *episode) readRun(a *agentProcess) (*run.Run, error) {
	root, err := os.OpenRoot(a.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	data, err := root.ReadFile(runFile)
	if err != nil {
		return nil, err
	}
	var fields map[string]jsontext.Value
	if err := json.UnmarshalRead(input.Text(bytes.NewReader(data)), &fields, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, err
	}
	named := map[string]any{"run_id": "recorded", "instruction": ep.task.Instruction}
	for _, name := range trustedRunKeys {
		if value, given := fields[name]; given {
			named[name] = value
		}
	}
	if data, err = json.Marshal(named, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, err
	}
	written, _, err := native.Decode(data, ep.study.Blobs, root)
	return written, err
}
