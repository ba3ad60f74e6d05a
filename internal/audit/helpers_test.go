package audit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/must"
)

// fixture is a study of runs that are all labelled as failures, and are called r1, r2 and so on.
// A run's number in the study is the one in its name.
type fixture struct {
	t     *testing.T
	study *study.Study
}

func newFixture(t *testing.T, runs int) *fixture {
	t.Helper()
	s, err := study.Create(t.Context(), t.TempDir(), 0)
	must.Succeed(t, err)
	t.Cleanup(func() { _ = s.Close() })
	f := &fixture{t, s}
	for n := 1; n <= runs; n++ {
		f.update(func(tx *study.Tx) error {
			content := run.Content{Instruction: fmt.Sprintf("Save form %d.", n)}
			id, _, err := tx.AddRun(&run.Run{Key: run.Key{ID: fmt.Sprint("r", n)}, Content: content})
			if err == nil {
				_, err = tx.AddLabel(id, label.Ordinary(false, label.Given))
			}
			return err
		})
	}
	return f
}

func (f *fixture) update(change func(*study.Tx) error) {
	f.t.Helper()
	must.Succeed(f.t, f.study.Update(f.t.Context(), change))
}

// addVerdicts takes one text for each run, with p or f for each trial.
func (f *fixture) addVerdicts(name string, trials ...string) {
	f.t.Helper()
	f.update(func(tx *study.Tx) error {
		id, err := tx.AddJudge(verdict.JudgeInfo{Name: verdict.NameOf(name), Identity: name})
		for row, letters := range trials {
			for i, letter := range letters {
				v := verdict.Verdict{Outcome: verdict.OutcomeOf(letter == 'p'), Reason: "it says that it saved"}
				err = errors.Join(err, tx.AddAttempt(int64(row+1), id, i+1, verdict.Attempt{Verdict: v}))
			}
		}
		return err
	})
}

func (f *fixture) table() *table.Table {
	f.t.Helper()
	t, err := f.study.RawTable(f.t.Context(), study.Query{Verdicts: true})
	must.Succeed(f.t, err)
	return t
}

func (f *fixture) label(runID int64) label.Label {
	f.t.Helper()
	l, err := f.study.Label(f.t.Context(), runID)
	must.Succeed(f.t, err)
	return l
}

func (f *fixture) outcomes(runID int64) (statuses []ledger.Status) {
	f.t.Helper()
	history, err := HistoryOf(f.t.Context(), f.study, runID)
	must.Succeed(f.t, err)
	for _, o := range history.Outcomes {
		statuses = append(statuses, o.Status)
	}
	return statuses
}

func (f *fixture) rule(runID int64, d Decision) (changed bool) {
	f.t.Helper()
	f.update(func(tx *study.Tx) (err error) {
		_, changed, err = Rule(tx, Ruling{Run: runID, Decision: d, By: "ann", Reason: "I looked"})
		return err
	})
	return changed
}

// reviewer is a scripted model of a family of its own. Each call costs a cent.
func (f *fixture) reviewer(name string, script modeltest.Script) (*reviewer, *modeltest.Server) {
	f.t.Helper()
	server := modeltest.Start(f.t, script)
	var spec config.JudgeSpec
	spec.Model, spec.BaseURL, spec.Family = "openai/"+name, server.BaseURL(), name
	spec.Price = &config.Price{Input: new(100.0), Output: new(0.0)}
	env := judge.Env{Dir: f.study.Dir, Providers: modeltest.Providers()}
	r, err := newReviewer(f.t.Context(), name, spec, env, prompt("review.md"))
	must.Succeed(f.t, err)
	return r, server
}

// board has one reviewer for each vote, who casts it on every run.
func (f *fixture) board(votes ...string) (b Board) {
	f.t.Helper()
	for i, vote := range votes {
		r, _ := f.reviewer(fmt.Sprint(vote, i), modeltest.Say("VOTE: "+vote))
		b = append(b, r)
	}
	return b
}

func (f *fixture) review(b Board, spending Spending) result.Calls {
	f.t.Helper()
	spending.Width = 4
	calls, _, err := b.Review(f.t.Context(), f.study, f.table(), spending)
	must.Succeed(f.t, err)
	return calls
}

func (f *fixture) file(name, text string) string {
	f.t.Helper()
	path := filepath.Join(f.t.TempDir(), name)
	must.Succeed(f.t, os.WriteFile(path, []byte(text), 0o644))
	return path
}
