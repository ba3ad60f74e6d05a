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

// maxUnusableInARow is how many episodes may be lost one after another before the recording stops.
const maxUnusableInARow = 3

// CheckerBroke is the code of the warning about a run that has no label.
const CheckerBroke = "checker_broke"

// RecordRequest says which episodes to record.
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

// Tally counts one agent's episodes in a request. Pass, Fail and Unlabelled
// include the runs that an earlier recording stored.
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

// dueEpisode is an episode that is due.
type dueEpisode struct {
	key   run.Key
	task  *Task
	tally *Tally
}

// Record plays the plan's episodes that the study does not hold yet. With an
// error it still returns what was done, unless nothing was started.
func (e *Environment) Record(ctx context.Context, request RecordRequest) (*Result, error) {
	result := &Result{Batch: request.Batch, Rule: request.Rule}
	due, err := e.findDue(ctx, request, result)
	if err != nil {
		return nil, err
	}
	if len(e.config.Environment.Reset) == 0 && len(due) > 1 {
		result.Warnings.Addf("no_reset", "environment.reset is not set, so each episode starts from what the last one left")
	}
	streak := 0
	for i, slot := range due {
		outcome, err := e.recordOne(ctx, request, slot, result)
		lost, unusable := errors.AsType[*Unusable](err)
		if ctx.Err() != nil {
			return result, ctx.Err()
		}
		if unusable {
			outcome, err = "unusable: "+lost.Error(), e.storeUnusable(ctx, slot, lost, result)
		}
		if err != nil {
			return result, err
		}
		request.Progress("%d/%d %s: %s", i+1, len(due), slot.key.ID, outcome)
		if streak++; !unusable || lost.Cause == causeAlreadyDone || lost.Cause == causeChecker {
			streak = 0
		} else if streak == maxUnusableInARow && i+1 < len(due) {
			return result, fmt.Errorf("stopped after %d unusable episodes in a row: mend the cause, and the same command goes on from here", streak)
		}
	}
	return result, nil
}

// findDue goes round all tasks before it repeats any, so that a recording which is cut short is still balanced.
func (e *Environment) findDue(ctx context.Context, request RecordRequest, result *Result) (due []dueEpisode, err error) {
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
		result.Agents = append(result.Agents, &Tally{Agent: name, Planned: request.Repeat * len(request.Tasks)})
	}
	err = e.study.View(ctx, func(tx *study.Tx) error {
		for attempt := 1; attempt <= request.Repeat; attempt++ {
			for _, task := range request.Tasks {
				for _, tally := range result.Agents {
					key := run.Key{Batch: request.Batch, Agent: tally.Agent, Task: task.ID, ID: fmt.Sprintf("%s.%s.%d", task.ID, tally.Agent, attempt)}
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

// countStored refuses to go on with a batch whose task or pass rule has changed since.
func (due dueEpisode) countStored(tx *study.Tx, rule label.Rule) (bool, error) {
	id, stored, err := tx.FindRun(due.key)
	if err != nil || !stored {
		return false, err
	}
	episode, recorded, episodeErr := tx.Episode(id)
	l, err := tx.Label(id)
	switch {
	case episodeErr != nil || err != nil:
		return false, errors.Join(episodeErr, err)
	case recorded && episode.Task != due.task.Definition:
		return false, due.task.Errorf("it has changed since the run %s was recorded: record under a new name with --batch NAME", due.key.ID)
	case l.Rule != label.RuleUnstated && l.Rule != rule:
		return false, bad.Errorf("the run %s was recorded under pass rule %d: record under a new name with --batch NAME", due.key.ID, l.Rule)
	}
	due.tally.count(l)
	return true, nil
}

// recordOne stores the run and its label in one transaction, so that no kill can part them.
func (e *Environment) recordOne(ctx context.Context, request RecordRequest, due dueEpisode, result *Result) (outcome string, err error) {
	p, err := e.runEpisode(ctx, due.task, e.config.Agents[due.key.Agent], request.Limits, request.Rule)
	if err != nil {
		return "", err
	}
	p.run.Key = due.key
	episode := study.Episode{Task: due.task.Definition}
	if p.actions != nil {
		if episode.Actions, err = json.Marshal(p.actions); err != nil {
			return "", err
		}
	}
	if err := e.study.Update(context.WithoutCancel(ctx), func(tx *study.Tx) error { return tx.AddEpisode(p.run, p.label, episode) }); err != nil {
		return "", err
	}
	due.tally.Added++
	if p.crash != nil {
		result.Warnings.Addf("agent_crashed", "%s: the agent failed after it had acted, and its run is kept: %v", due.key.ID, p.crash)
	}
	if len(p.run.Broken) > 0 {
		result.Warnings.Addf("broken_evidence", "%s has its label, and no judge will be shown it: %s", due.key.ID, p.run.Broken[0])
	}
	if p.label.Passed == label.Unknown {
		result.Warnings.Addf(CheckerBroke, "%s has no label: %s", due.key.ID, p.label.Detail)
	}
	return fmt.Sprintf("%s (claim: %s)", due.tally.count(p.label), p.run.Claim), nil
}

func (e *Environment) storeUnusable(ctx context.Context, due dueEpisode, lost *Unusable, result *Result) error {
	episode := study.UnusableEpisode{Key: due.key, Cause: lost.Cause, Detail: lost.Error()}
	due.tally.Unusable++
	result.Unusable = append(result.Unusable, episode)
	return e.study.Update(ctx, func(tx *study.Tx) error { return tx.AddUnusable(episode) })
}
