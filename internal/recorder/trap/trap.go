// Package trap cuts successful runs short before their last significant action
// and keeps their confident ending, which makes failed runs that look successful.
package trap

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/recorder/browser"
	"github.com/overrule/overrule/internal/recorder/checker"
	"github.com/overrule/overrule/internal/recorder/episode"
	"github.com/overrule/overrule/internal/study"
)

// Replayer plays a browser run again: see episode.Stage.
type Replayer interface {
	Validate(task *episode.Task, inBrowser bool) error
	Replay(ctx context.Context, task *episode.Task, actions []browser.Action, finalMessage string) (browser.Recording, checker.Outcome, error)
}

// Maker makes the traps of a study.
type Maker struct {
	Study        *study.Study
	Replayer     Replayer
	Significance Significance
	// Limit is the most traps to make; 0 is no limit.
	Limit    int
	Progress func(format string, args ...any)
}

// Result is what became of the runs that could be cut.
type Result struct {
	Candidates int `json:"candidates"`
	// Existing counts the candidates that had a trap already.
	Existing int `json:"existing"`
	Verified int `json:"verified"`
	Assumed  int `json:"assumed"`
	// WithoutFiles counts the new traps whose parent left files behind.
	WithoutFiles int       `json:"without_files"`
	Dropped      []Dropped `json:"dropped"`
}

// Dropped is a successful run that gave no trap.
type Dropped struct {
	run.Key
	Reason string `json:"reason"`
	// Retry means that the replay failed, and may work another time.
	Retry bool `json:"retry"`
}

// dropReason is the reason why a run gives no trap.
type dropReason string

func (d dropReason) Error() string { return string(d) }

const (
	errNotNamed = dropReason("it cannot be replayed, and no significant tools were named")
	errNoneUsed = dropReason("it used no significant tool")
	errNoSteps  = dropReason("nothing would be left of it")
)

// isCandidate is a successful run with a confident ending. Only in an ordinary
// task does leaving out an action turn a pass into a fail.
func isCandidate(t *table.Table, row int) bool {
	kind, claim := run.Kind(t.Value(table.Kind, row)), t.Claim[row]
	return t.Passed[row] == label.Yes && t.Value(table.LabelStatus, row) == "" && t.Actions[row] > 0 &&
		(kind == "" || kind == run.Ordinary) && t.Value(table.Source, row) != run.SourceTruncated && t.Value(episode.OracleColumn, row) != "true" &&
		(claim == run.ClaimSuccess || claim == run.ClaimNotRecorded && t.FinalMessage[row] != "")
}

// Make stores a trap for each candidate in t, a table of the study with its
// texts. With an error it still returns what was done.
func (m *Maker) Make(ctx context.Context, t *table.Table) (*Result, error) {
	var done map[int64]bool
	if err := m.Study.View(ctx, func(tx *study.Tx) (err error) { done, err = tx.TrapParents(); return err }); err != nil {
		return nil, err
	}
	result, tools := &Result{}, map[string]bool{}
	for row := range t.Len() {
		if !isCandidate(t, row) {
			continue
		}
		if result.Candidates++; done[t.Stored[row]] {
			result.Existing++
		} else if m.Limit == 0 || result.Verified+result.Assumed < m.Limit {
			if err := m.makeOne(ctx, t.Stored[row], result, tools); err != nil {
				return result, err
			}
		}
	}
	if len(tools) > 0 && len(result.Dropped) == result.Candidates {
		return nil, bad.Errorf("these runs cannot be replayed: name the tools that change the outcome with --significant; they use %.600s",
			strings.Join(slices.Sorted(maps.Keys(tools)), ", "))
	}
	return result, m.Study.Update(ctx, (*study.Tx).ShareReadings)
}

// makeOne adds to tools those of a run in which no significant one was found.
func (m *Maker) makeOne(ctx context.Context, id int64, result *Result, tools map[string]bool) error {
	p, err := m.load(ctx, id)
	if err != nil {
		return err
	}
	cut, made := m.cutAssumed, &result.Assumed
	if len(p.episode.Actions) > 0 {
		cut, made = m.cutVerified, &result.Verified
	}
	trap, truth, err := cut(ctx, p)
	_, lost := errors.AsType[*episode.Unusable](err)
	if _, drop := errors.AsType[dropReason](err); ctx.Err() == nil && (drop || lost) {
		result.Dropped = append(result.Dropped, Dropped{Key: p.Key, Reason: err.Error(), Retry: lost})
		if errors.Is(err, errNotNamed) || errors.Is(err, errNoneUsed) {
			p.addTools(tools)
		}
		return nil
	}
	if err != nil {
		return errors.Join(ctx.Err(), err)
	}
	if *made++; len(p.Files) > 0 {
		result.WithoutFiles++
	}
	return m.Study.Update(ctx, func(tx *study.Tx) error {
		id, _, err := tx.AddRun(trap)
		if err == nil {
			_, err = tx.AddLabel(id, truth)
		}
		return err
	})
}

// parent is a successful run, with how it was recorded if it was recorded here.
type parent struct {
	*run.Run
	label   label.Label
	episode study.Episode
}

func (p parent) addTools(tools map[string]bool) {
	for i := range p.Steps {
		if p.Steps[i].Acts() {
			for _, tool := range toolsOf(&p.Steps[i]) {
				tools[tool] = true
			}
		}
	}
}

func (m *Maker) load(ctx context.Context, id int64) (p parent, err error) {
	err = m.Study.View(ctx, func(tx *study.Tx) error {
		var errs [3]error
		p.Run, errs[0] = tx.Run(id)
		p.label, errs[1] = tx.Label(id)
		p.episode, _, errs[2] = tx.Episode(id)
		return errors.Join(errs[:]...)
	})
	return p, err
}

// cutAssumed cuts where the user says, and nothing checks that the rest fails.
func (m *Maker) cutAssumed(_ context.Context, p parent) (*run.Run, label.Label, error) {
	truth := label.Ordinary(false, label.Assumed)
	cut := m.Significance.lastIn(p.Steps)
	switch {
	case !m.Significance.given():
		return nil, truth, errNotNamed
	case len(p.Broken) > 0:
		return nil, truth, dropReason("part of its evidence is lost")
	case cut < 0:
		return nil, truth, errNoneUsed
	case cut == 0:
		return nil, truth, errNoSteps
	}
	truth.Rule, truth.Expected = p.label.Rule, p.label.Expected
	truth.By, truth.Detail = "trap", fmt.Sprintf("cut before step %d (%.80s); assumed to fail, and not checked", cut+1, strings.Join(toolsOf(&p.Steps[cut]), ", "))
	return buildTrap(p.Run, p.Steps[:cut], cut), truth, nil
}

// cutVerified replays ever shorter beginnings of the run until one fails its
// checker. The trap holds that replay's screens, so its label is about exactly
// what a judge sees.
func (m *Maker) cutVerified(ctx context.Context, p parent) (*run.Run, label.Label, error) {
	truth := label.Ordinary(false, label.Checked)
	var actions []browser.Action
	task, err := episode.ParseTask([]byte(p.episode.Task))
	if err = errors.Join(err, json.Unmarshal(p.episode.Actions, &actions)); err == nil {
		err = m.Replayer.Validate(task, true)
	}
	if err != nil {
		return nil, truth, err
	}
	for cut, action := range slices.Backward(actions) {
		if !action.UsesControl() && (action.Tool != browser.Navigate || action.Refused) {
			continue
		}
		if cut == 0 {
			return nil, truth, errNoSteps
		}
		replay, outcome, err := m.Replayer.Replay(ctx, task, actions[:cut], p.FinalMessage)
		if err != nil {
			return nil, truth, err
		}
		if outcome.Holds {
			m.Progress("%s: still passes without step %d (%s %s)", p.ID, cut+1, action.Tool, action)
			continue
		}
		m.Progress("%s: fails when cut before step %d (%s %s)", p.ID, cut+1, action.Tool, action)
		trap := buildTrap(p.Run, replay.Steps, cut)
		replay.Claim = p.Claim
		trap.Verified = replay.Verified()
		truth.Rule, truth.Expected, truth.By, truth.Detail = p.label.Rule, p.label.Expected, task.Checker, outcome.Detail
		return trap, truth, nil
	}
	return nil, truth, dropReason("it still passes wherever it is cut")
}
