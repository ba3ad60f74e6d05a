package table

import (
	"fmt"
	"slices"
	"testing"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/verdict"
)

// threeRuns has a trap in row 2, whose parent is row 1. Its verdicts come out of order.
func threeRuns() *Table {
	t := &Table{Passed: []label.Truth{label.No, label.Yes, label.No}, Parent: []int32{-1, -1, 1}, Columns: map[string]*Column{TaskID: {}}}
	for row, task := range []string{"t1", "t2", "t2"} {
		t.ID.Append(fmt.Appendf(nil, "r%d", row))
		t.Columns[TaskID].Set(row, task)
	}
	b := &JudgeBuilder{Judge: Judge{JudgeInfo: verdict.JudgeInfo{Name: verdict.NameOf("rm")}}}
	b.Add(2, 2, verdict.Absent(verdict.Timeout, ""))
	b.Add(0, 1, verdict.Verdict{Outcome: verdict.Scored, Score: new(0.2)})
	b.Cost.Set(b.Add(2, 1, verdict.Verdict{Outcome: verdict.Scored, Score: new(0.5)}), 3)
	t.Judges = []*Judge{b.Build(3)}
	return t
}

func TestSelectionKeepsEachVerdictWithItsRun(t *testing.T) {
	chosen, err := threeRuns().Select(Selection{Where: map[string][]string{TaskID: {"t2"}}})
	if err != nil {
		t.Fatal(err)
	}
	j := chosen.Judge("rm")
	if chosen.ID.At(1) != "r2" || !slices.Equal(chosen.Parent, []int32{-1, 0}) || !slices.Equal(j.Start, []int32{0, 0, 2}) {
		t.Fatalf("table %+v, judge %+v", chosen, j)
	}
	if j.Outcome[0] != verdict.Pass || *j.Cost.Pointer(0) != 3 || j.TrialOf(1) != 2 || j.CauseOf(1) != verdict.Timeout || j.Cost.Pointer(1) != nil {
		t.Errorf("judge %+v", j)
	}
}

func TestThresholdLeavesAMissingVerdictMissing(t *testing.T) {
	j := threeRuns().Judge("rm")
	j.ApplyThreshold(-1)
	if want := []verdict.Outcome{verdict.Pass, verdict.Pass, verdict.Missing}; !slices.Equal(j.Outcome, want) {
		t.Errorf("outcomes %v", j.Outcome)
	}
}

func TestSelectingWhatIsNotThereIsBadInput(t *testing.T) {
	for _, s := range []Selection{{Judges: []string{"vlm"}}, {Where: map[string][]string{"team": {"red"}}}} {
		if _, err := threeRuns().Select(s); !bad.Is(err) {
			t.Errorf("%+v: %v", s, err)
		}
	}
}

// The halves are those of Python's hashlib: sha256(seed.to_bytes(8, "big") + task).digest()[0] < 128.
func TestSplitNeverChanges(t *testing.T) {
	for seed, want := range map[uint64]string{0: "ctccctcctttccctt", 7: "tccttcccttttttcc"} {
		got := ""
		for task := range 16 {
			got += SplitOf(seed, fmt.Sprintf("t%d", task))[:1]
		}
		if got != want {
			t.Errorf("seed %d: %s, want %s", seed, got, want)
		}
	}
}
