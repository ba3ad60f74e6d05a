package measure

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// meetsTheGate draws failed tasks of three runs each. The earlier judge passes a fifth of the runs
// at random. The present one passes a fifth plus rise: the same runs and some whole tasks more,
// or if redrawn whole tasks alone, whatever the earlier one did.
func meetsTheGate(random *rand.Rand, tasks int, rise float64, redrawn bool) bool {
	t := &table.Table{Columns: map[string]*table.Column{}}
	var now, before table.JudgeBuilder
	for task := range tasks {
		draw := random.Float64()
		for range 3 {
			row := t.Len()
			t.ID.Append(fmt.Append(nil, row))
			t.Passed = append(t.Passed, label.No)
			t.SetValue(table.TaskID, row, fmt.Sprint(task))
			passed := random.Float64() < 0.2
			before.Add(row, 1, verdict.Verdict{Outcome: verdict.OutcomeOf(passed)})
			passes := passed || draw < rise/0.8
			if redrawn {
				passes = draw < 0.2+rise
			}
			now.Add(row, 1, verdict.Verdict{Outcome: verdict.OutcomeOf(passes)})
		}
	}
	g := Gate{Figure: FigureFPRRise, Limit: 0.05}
	return RunsOf(t).changeGate(g, now.Build(t.Len()), before.Build(t.Len()), 0.95).Passed
}

func TestTheGateOnAChangeKeepsItsLevel(t *testing.T) {
	const draws = 500
	random := rand.New(rand.NewPCG(1, 2))
	for _, redrawn := range []bool{false, true} {
		for _, tasks := range []int{30, 100, 300} {
			atTheLimit, unchanged := 0, 0
			for range draws {
				atTheLimit += oneIf(meetsTheGate(random, tasks, 0.05, redrawn))
				unchanged += oneIf(meetsTheGate(random, tasks, 0, redrawn))
			}
			t.Logf("redrawn %t, %d tasks: %d of %d pass with a rise at the limit, and %d with none",
				redrawn, tasks, atTheLimit, draws, unchanged)
			// 35 is two standard errors above 5% of the draws.
			if atTheLimit > 35 || tasks == 300 && unchanged < 4*atTheLimit {
				t.Error("the gate does not tell them apart")
			}
		}
	}
}
