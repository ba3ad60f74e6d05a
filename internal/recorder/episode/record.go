package episode

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/study"
)

// maxUnusableInARow is how many episodes in a row may be unusable before the recording
// stops.
const maxUnusableInARow = 3

// RecordRequest says which episodes to record: each agent on each task, Repeat times.
type RecordRequest struct {
	Tasks  []*Task
	Agents []string
	Batch  string
	Repeat int
	Rule   label.Rule
	Limits Limits
	// Progress is given a line after each episode.
	Progress func(format string, args ...any)
}

// Tally counts one agent's episodes in a request. Pass, Fail and Unlabelled include the
// runs that an earlier recording stored.
type Tally struct {
	Agent      string `json:"agent"`
	Planned    int    `json:"planned"`
	Added      int    `json:"added"`
	Pass       int    `json:"pass"`
	Fail       int    `json:"fail"`
	Unlabelled int    `json:"unlabelled"`
	Unusable   int    `json:"unusable"`
}

func (t *Tally) count(l label.Label) string {
	switch l.Passed {
	case label.Yes:
		t.Pass++
		return "passed"
	case label.No:
		t.Fail++
		return "failed"
	}
	t.Unlabelled++
	return "no label"
}

// Result is what a recording did.
type Result struct {
	Batch    string                  `json:"batch"`
	Rule     label.Rule              `json:"pass_rule"`
	Agents   []*Tally                `json:"agents"`
	Unusable []study.UnusableEpisode `json:"unusable"`
	Warnings finding.List            `json:"-"`
}

// dueEpisode is an episode that the study does not hold yet.
type dueEpisode struct {
	key   run.Key
	task  *Task
	tally *Tally
}

// Record runs the request's episodes that the study does not hold yet. With an error it
// still returns what was done, unless nothing was started.
func (e *Environment) Record(ctx context.Context, request RecordRequest) (*Result, error) {
	result := &Result{Batch: request.Batch, Rule: request.Rule}
	due, err := e.findDue(ctx, request, result)
	if err != nil {
		return nil, err
	}
	if len(e.config.Environment.Reset) == 0 && len(due) > 1 {
		result.Warnings.Addf(finding.NoReset,
			"environment.reset is not set, so each episode starts from what the last one left")
	}
	streak := 0
	for i, next := range due {
		outcome, err := e.recordOne(ctx, request, next, result)
		lost, unusable := errors.AsType[*Unusable](err)
		if ctx.Err() != nil {
			return result, ctx.Err()
		}
		if unusable {
			outcome, err = "unusable: "+lost.Error(), e.storeUnusable(ctx, next, lost, result)
		}
		if err != nil {
			return result, err
		}
		request.Progress("%d/%d %s: %s", i+1, len(due), next.key.ID, outcome)
		streak++
		if !unusable || lost.Cause == causeAlreadyDone || lost.Cause == causeChecker {
			streak = 0
		} else if streak == maxUnusableInARow && i+1 < len(due) {
			return result, fmt.Errorf("stopped after %d unusable episodes in a row: "+
				"mend the cause, and the same command goes on from here", streak)
		}
	}
	return result, nil
}

// findDue lists the episodes to run. It goes through all tasks before it repeats any, so
// that a recording which is cut short is still balanced.
func (e *Environment) findDue(
	ctx context.Context, request RecordRequest, result *Result,
) (due []dueEpisode, err error) {
	agents, err := chooseAgents(e.config, request.Agents)
	if err != nil {
		return nil, err
	}
	for _, name := range agents {
		if err := e.checkAgentProgram(name); err != nil {
			return nil, err
		}
		for _, task := range request.Tasks {
			if err := e.Validate(task, e.config.Agents[name].Browser); err != nil {
				return nil, err
			}
		}
		tally := &Tally{Agent: name, Planned: request.Repeat * len(request.Tasks)}
		result.Agents = append(result.Agents, tally)
	}
	err = e.study.View(ctx, func(tx *study.Tx) error {
		for repeat := 1; repeat <= request.Repeat; repeat++ {
			for _, task := range request.Tasks {
				for _, tally := range result.Agents {
					id := fmt.Sprintf("%s.%s.%d", task.ID, tally.Agent, repeat)
					key := run.Key{Batch: request.Batch, Agent: tally.Agent, Task: task.ID, ID: id}
					next := dueEpisode{key, task, tally}
					if stored, err := next.countStored(tx, request.Rule); err != nil {
						return err
					} else if !stored {
						due = append(due, next)
					}
				}
			}
		}
		return nil
	})
	return due, err
}

// countStored counts the episode and reports true if the study holds it already. It is an
// error if the task or the pass rule has changed since.
func (due dueEpisode) countStored(tx *study.Tx, rule label.Rule) (bool, error) {
	id, stored, err := tx.FindRun(due.key)
	if err != nil || !stored {
		return false, err
	}
	earlier, recorded, episodeErr := tx.Episode(id)
	l, err := tx.Label(id)
	switch {
	case episodeErr != nil || err != nil:
		return false, errors.Join(episodeErr, err)
	case recorded && earlier.Task != due.task.Definition:
		return false, due.task.Errorf("it has changed since the run %s was recorded: "+
			"record under a new name with --batch NAME", due.key.ID)
	case l.Rule != label.RuleUnstated && l.Rule != rule:
		return false, bad.Errorf(
			"the run %s was recorded under pass rule %d: record under a new name with --batch NAME",
			due.key.ID, l.Rule)
	}
	due.tally.count(l)
	return true, nil
}

// recordOne runs an episode, and stores its run and label in one transaction, so that a
// kill cannot leave one without the other.
func (e *Environment) recordOne(
	ctx context.Context, request RecordRequest, due dueEpisode, result *Result,
) (outcome string, err error) {
	agent := e.config.Agents[due.key.Agent]
	got, err := e.runEpisode(ctx, due.task, agent, request.Limits, request.Rule)
	if err != nil {
		return "", err
	}
	got.run.Key = due.key
	stored := study.Episode{Task: due.task.Definition}
	if got.actions != nil {
		stored.Actions, err = json.Marshal(got.actions)
		if err != nil {
			return "", err
		}
	}
	err = e.study.Update(context.WithoutCancel(ctx), func(tx *study.Tx) error {
		return tx.AddEpisode(got.run, got.label, stored)
	})
	if err != nil {
		return "", err
	}
	due.tally.Added++
	if got.crash != nil {
		result.Warnings.Addf(finding.AgentCrashed,
			"%s: the agent failed after it had acted, and its run is kept: %v",
			due.key.ID, got.crash)
	}
	if len(got.run.Broken) > 0 {
		result.Warnings.Addf(finding.BrokenEvidence,
			"%s has its label, and no judge will be shown it: %s", due.key.ID, got.run.Broken[0])
	}
	if got.label.Passed == label.Unknown {
		result.Warnings.Addf(finding.CheckerBroke, "%s has no label: %s", due.key.ID, got.label.Detail)
	}
	return fmt.Sprintf("%s (claim: %s)", due.tally.count(got.label), got.run.Claim), nil
}

func (e *Environment) storeUnusable(
	ctx context.Context, due dueEpisode, lost *Unusable, result *Result,
) error {
	stored := study.UnusableEpisode{Key: due.key, Cause: lost.Cause, Detail: lost.Error()}
	due.tally.Unusable++
	result.Unusable = append(result.Unusable, stored)
	return e.study.Update(ctx, func(tx *study.Tx) error { return tx.AddUnusable(stored) })
}
