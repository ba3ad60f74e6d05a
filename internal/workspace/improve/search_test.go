package improve

import (
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
)

// simulated is a study in which a prompt errs on a run where a normal variable is low. The variable
// has a part that all prompts share, and one of each prompt's own, which a task's runs share too.
type simulated struct {
	seed           uint64
	shared         []float64
	oldFPR, newFPR float64
	correlation    float64
}

const original = "original"

func (s *simulated) Verdicts(_ context.Context, prompt string, runs *table.Table) (*table.Judge, error) {
	b := &table.JudgeBuilder{Judge: table.Judge{JudgeInfo: verdict.JudgeInfo{Name: verdict.NameOf(prompt)}}}
	for row, id := range runs.Stored {
		truth := runs.Passed[row]
		hash := fnv.New64()
		fmt.Fprint(hash, prompt, runs.Value(table.TaskID, row), truth)
		own := rand.New(rand.NewPCG(s.seed, hash.Sum64())).NormFloat64()
		rate := s.newFPR
		if truth == label.Yes {
			rate = 0.02
		} else if prompt == original {
			rate = s.oldFPR
		}
		errs := math.Sqrt(s.correlation)*s.shared[id]+math.Sqrt(1-s.correlation)*own < distuv.UnitNormal.Quantile(rate)
		b.Add(row, 1, verdict.Verdict{Outcome: verdict.OutcomeOf(errs == (truth == label.No))})
	}
	return b.Build(runs.Len()), nil
}

func (*simulated) Rewrite(_ context.Context, r Request) (string, string, error) {
	return fmt.Sprint("rewrite ", r.Round), "", nil
}

func (*simulated) BeginTest(context.Context, string) error { return nil }

// shareBetter runs so many seeded studies, whose tasks have a successful run and some failed ones.
func shareBetter(t *testing.T, studies, testTasks, failedRuns int, s simulated) (better, tested float64) {
	for seed := range uint64(studies) {
		runs := &table.Table{Columns: map[string]*table.Column{}, Seed: seed}
		random := rand.New(rand.NewPCG(seed, 1))
		s.seed, s.shared = seed, nil
		for row := range 2 * testTasks * (failedRuns + 1) {
			task := row / (failedRuns + 1)
			runs.ID.Append(fmt.Append(nil, row))
			runs.Passed = append(runs.Passed, label.TruthOf(row%(failedRuns+1) == 0))
			runs.Stored = append(runs.Stored, int64(row))
			runs.SetValue(table.TaskID, row, fmt.Sprint(task))
			runs.SetValue(table.Split, row, []string{table.Calibration, table.Test}[task%2])
			s.shared = append(s.shared, random.NormFloat64())
		}
		parts, err := measure.SplitForTuning(runs, table.Fit{}, nil)
		search := Search{Original: original, Parts: parts, MaxRounds: 8, MaxTPRDrop: 0.05, Confidence: 0.95, Seed: seed}
		if err == nil {
			err = search.Run(t.Context(), &s)
		}
		if err != nil {
			t.Fatal(err)
		}
		if search.Test != nil {
			tested++
			if search.Test.Outcome == measure.Better {
				better++
			}
		}
	}
	return better / float64(studies), tested / float64(studies)
}

func TestRewritesThatChangeOnlyNoiseAreSeldomBetter(t *testing.T) {
	for _, c := range []struct {
		tasks, failedRuns int
		correlation       float64
	}{{40, 1, 0.8}, {40, 3, 0}, {160, 1, 0.8}, {160, 1, 0}} {
		better, tested := shareBetter(t, 500, c.tasks, c.failedRuns, simulated{oldFPR: 0.4, newFPR: 0.4, correlation: c.correlation})
		t.Logf("%+v: better in %.1f%% of 500 studies; %.0f%% reached the test", c, 100*better, 100*tested)
		if better > 0.05 || tested < 0.5 {
			t.Errorf("%+v: better in %v of the studies, of which %v reached the test", c, better, tested)
		}
	}
}

func TestARealGainIsFound(t *testing.T) {
	better, _ := shareBetter(t, 200, 80, 1, simulated{oldFPR: 0.4, newFPR: 0.2, correlation: 0.8})
	t.Logf("better in %.1f%% of 200 studies", 100*better)
	if better < 0.8 {
		t.Errorf("a fall from 40%% to 20%% on 80 tasks was found in %v of the studies", better)
	}
}
