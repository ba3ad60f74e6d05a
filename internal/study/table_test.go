package study

import (
	"errors"
	"slices"
	"testing"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

func answer(outcome verdict.Outcome, cost float64) verdict.Attempt {
	return verdict.Attempt{Verdict: verdict.Verdict{Outcome: outcome}, Usage: verdict.Usage{CostUSD: &cost}}
}

func TestLatestAttemptCountsAndAllArePaidFor(t *testing.T) {
	s := newStudy(t)
	id := addRun(t, s, run.Key{ID: "r1"})
	lost := verdict.Attempt{Verdict: verdict.Absent(verdict.Timeout, ""), Retry: true}
	update(t, s, func(tx *Tx) error {
		j, err := tx.AddJudge(verdict.JudgeInfo{Name: verdict.NameOf("strict"), Identity: "aa"})
		err = errors.Join(err,
			tx.AddAttempt(id, j, 2, lost), tx.AddAttempt(id, j, 2, answer(verdict.Pass, 4)),
			tx.AddAttempt(id, j, 1, lost), tx.AddAttempt(id, j, 1, answer(verdict.Pass, 1)), tx.AddAttempt(id, j, 1, answer(verdict.Fail, 2)))
		_, invalidated := tx.sql.Exec(`INSERT INTO invalidations VALUES (1, 'no screenshots', 0, NULL); INSERT INTO invalidated_attempts VALUES (2, 1), (4, 1)`)
		return errors.Join(err, invalidated)
	})
	j := fill(t, s, Query{Details: true}).Judge("strict")
	if !slices.Equal(j.Outcome, []verdict.Outcome{verdict.Fail, verdict.Missing}) || j.CauseOf(1) != verdict.Invalidated {
		t.Errorf("outcomes %v, cause %q", j.Outcome, j.CauseOf(1))
	}
	if first, second := j.Cost.Pointer(0), j.Cost.Pointer(1); *first != 3 || *second != 4 {
		t.Errorf("costs %v and %v", *first, *second)
	}
}

func TestIdentitiesAreNeverPooled(t *testing.T) {
	s := newStudy(t)
	id := addRun(t, s, run.Key{ID: "r1"})
	for i, outcome := range []verdict.Outcome{verdict.Pass, verdict.Fail} {
		update(t, s, func(tx *Tx) error {
			j, err := tx.AddJudge(verdict.JudgeInfo{Name: verdict.NameOf("strict"), Identity: []string{"0ld", "fee"}[i]})
			return errors.Join(err, tx.AddAttempt(id, j, 1, answer(outcome, 0)))
		})
	}
	for name, want := range map[string]verdict.Outcome{"strict": verdict.Fail, "strict@previous": verdict.Pass, "strict@0l": verdict.Pass} {
		j := fill(t, s, Query{Judges: []string{name}}).Judge(name)
		if j == nil || !slices.Equal(j.Outcome, []verdict.Outcome{want}) {
			t.Errorf("%s: %+v", name, j)
		}
	}
}

// failedRuns is a table of failed runs, all of which one judge passed.
func failedRuns(ids ...string) *table.Table {
	t := &table.Table{Passed: slices.Repeat([]label.Truth{label.No}, len(ids))}
	b := &table.JudgeBuilder{Judge: table.Judge{JudgeInfo: verdict.JudgeInfo{Name: verdict.NameOf("vlm")}}}
	for row, id := range ids {
		t.ID.Append([]byte(id))
		b.Add(row, 1, verdict.Verdict{Outcome: verdict.Pass})
	}
	t.Judges = []*table.Judge{b.Build(len(ids))}
	return t
}

func addTable(t *testing.T, s *Study, given *table.Table) (added *Added, err error) {
	t.Helper()
	err = s.Update(t.Context(), func(tx *Tx) error {
		added, err = tx.AddTable(given, "")
		return err
	})
	return added, err
}

func TestTableJoinsRunsInEitherOrderAndIsAddedOnce(t *testing.T) {
	s := newStudy(t)
	addRun(t, s, run.Key{Agent: "a", Task: "t1", ID: "early"})
	given := failedRuns("early", "late")
	given.Probability = []float64{0.5, 1}
	for _, want := range [][3]int{{1, 2, 2}, {0, 0, 0}} {
		added, err := addTable(t, s, given)
		if err != nil || [3]int{added.Runs, added.Labels, added.Verdicts} != want {
			t.Fatalf("added %+v, %v; want %v", added, err, want)
		}
	}
	addRun(t, s, run.Key{Agent: "a", Task: "t2", ID: "late"})
	filled := fill(t, s, Query{})
	if filled.Len() != 2 || filled.Key(1).Task != "t2" || len(filled.Judge("vlm").Outcome) != 2 {
		t.Errorf("got %+v", filled)
	}
}

func TestRowThatMatchesTwoRunsIsRefused(t *testing.T) {
	s := newStudy(t)
	addRun(t, s, run.Key{Task: "t1", ID: "0"})
	addRun(t, s, run.Key{Task: "t2", ID: "0"})
	if _, err := addTable(t, s, failedRuns("0")); !bad.Is(err) {
		t.Errorf("got %v", err)
	}
}

func TestPackedAttemptsReadAsTheRowsDo(t *testing.T) {
	s := newStudy(t)
	id := addRun(t, s, run.Key{ID: "r1"})
	const trials = digestEvery + 3
	update(t, s, func(tx *Tx) error {
		j, err := tx.AddJudge(verdict.JudgeInfo{Name: verdict.NameOf("rm"), Identity: "aa"})
		for trial := trials; trial > 0 && err == nil; trial-- {
			a := verdict.Attempt{Verdict: verdict.Absent(verdict.Refused, ""), Flags: verdict.EvidenceCut}
			if trial%2 == 0 {
				a = verdict.Attempt{Verdict: verdict.Verdict{Outcome: verdict.Scored, Score: new(0.0)}, Usage: verdict.Usage{CostUSD: new(0.0)}}
			}
			err = tx.AddAttempt(id, j, trial, a)
		}
		return err
	})
	for _, packed := range []int64{1, 0} {
		j := fill(t, s, Query{Details: true}).Judge("rm")
		for i := range trials {
			scored := j.Outcome[i] == verdict.Fail && j.Score.Pointer(i) != nil && j.Cost.Pointer(i) != nil
			refused := j.CauseOf(i) == verdict.Refused && j.Flags[i] == verdict.EvidenceCut && j.Score.Pointer(i) == nil && j.Cost.Pointer(i) == nil
			if j.TrialOf(i) != i+1 || scored != (i%2 == 1) || refused == scored {
				t.Fatalf("with %d digests, trial %d is wrong", packed, i+1)
			}
		}
		emptied, err := s.db.Exec(`DELETE FROM attempt_digests`)
		if err != nil {
			t.Fatal(err)
		}
		if n, err := emptied.RowsAffected(); n != packed {
			t.Fatalf("%d digests, %v", n, err)
		}
	}
}
