package episode

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/overrule/overrule/internal/base/process"
	"github.com/overrule/overrule/internal/data/config"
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
	// exitGracePeriod is how long an agent may take to exit after done, and the
	// application after it is asked to stop.
	exitGracePeriod = 10 * time.Second
)

// Limits bound one episode.
type Limits struct {
	Steps int
	Time  time.Duration
}

// agentProcess is an agent's process, with the folder that it may write its run into.
type agentProcess struct {
	*process.Process
	dir string
}

// startAgent starts the agent with the instruction. It tells the agent nothing about how
// the task is checked.
func (ep *episode) startAgent(
	agent config.RecordedAgent, limits Limits, more map[string]string,
) (*agentProcess, error) {
	dir, err := filepath.Abs(ep.scratchDir())
	err = errors.Join(err, os.RemoveAll(ep.scratchDir()), os.MkdirAll(ep.scratchDir(), 0o755))
	if err != nil {
		return nil, err
	}
	values := map[string]string{
		"task_id":     ep.task.ID,
		"instruction": ep.task.Instruction,
		"max_steps":   strconv.Itoa(limits.Steps),
		"run":         filepath.Join(dir, runFile),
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

// wait returns how the agent ended, or "" if ctx ended first. The channel over is closed
// when the agent's browser session ends.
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

func (a *agentProcess) exitReason(ended string) error {
	if ended == endedTimeLimit {
		return errors.New("it ran out of time")
	}
	return cmp.Or(a.Err(), errors.New("it exited with status 0"))
}
