// Package trap cuts successful runs short before their last significant action
// and keeps their confident ending, which makes failed runs that look successful.
package trap

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/recorder/browser"
	"github.com/overrule/overrule/internal/recorder/checker"
	"github.com/overrule/overrule/internal/recorder/episode"
	"github.com/overrule/overrule/internal/study"
)

// Replayer takes a browser run's actions again: see episode.Environment.
type Replayer interface {
	Validate(task *episode.Task, inBrowser bool) error
	Replay(
		ctx context.Context, task *episode.Task, actions []browser.Action, finalMessage string,
	) (browser.Recording, checker.Outcome, error)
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

// isCandidate reports whether a run succeeded and has a confident ending. Only in an
// ordinary task does leaving out an action turn a pass into a fail.
func isCandidate(t *table.Table, row int) bool {
	kind, claim := run.Kind(t.Value(table.Kind, row)), t.Claim[row]
	switch {
	case t.Passed[row] != label.Yes, t.Value(table.LabelStatus, row) != "", t.Actions[row] <= 0:
		return false
	case kind != "" && kind != run.Ordinary:
		return false
	case t.Value(table.Source, row) == run.SourceTruncated,
		t.Value(episode.OracleColumn, row) == "true":
		return false
	}
	return claim == run.ClaimSuccess || claim == run.ClaimNotRecorded && t.FinalMessage[row] != ""
}

// Make stores a trap for each candidate in t, a table of the study with its
// texts. With an error it still returns what was done.
func (m *Maker) Make(ctx context.Context, t *table.Table) (*Result, error) {
	var done map[int64]bool
	err := m.Study.View(ctx, func(tx *study.Tx) (err error) {
		done, err = tx.TrapParents()
		return err
	})
	if err != nil {
		return nil, err
	}
	result, tools := &Result{}, map[string]bool{}
	for row := range t.Len() {
		if !isCandidate(t, row) {
			continue
		}
		result.Candidates++
		if done[t.Stored[row]] {
			result.Existing++
		} else if m.Limit == 0 || result.Verified+result.Assumed < m.Limit {
			if err := m.makeOne(ctx, t.Stored[row], result, tools); err != nil {
				return result, err
			}
		}
	}
	if len(tools) > 0 && len(result.Dropped) == result.Candidates {
		return nil, bad.Errorf("these runs cannot be replayed: "+
			"name the tools that change the outcome with --significant; they use %.600s",
			strings.Join(slices.Sorted(maps.Keys(tools)), ", "))
	}
	return result, m.Study.Update(ctx, (*study.Tx).ShareReadings)
}

// makeOne stores a run's trap, or notes why it has none. If the run used no significant
// tool, the tools that it did use are added to tools.
func (m *Maker) makeOne(
	ctx context.Context, id int64, result *Result, tools map[string]bool,
) error {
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
		result.Dropped = append(result.Dropped, Dropped{
			Key: p.Key, Reason: err.Error(), Retry: lost,
		})
		if errors.Is(err, errNotNamed) || errors.Is(err, errNoneUsed) {
			p.addTools(tools)
		}
		return nil
	}
	if err != nil {
		return errors.Join(ctx.Err(), err)
	}
	*made++
	if len(p.Files) > 0 {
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
