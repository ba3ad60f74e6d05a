package measure

import (
	"slices"

	"github.com/overrule/overrule/internal/data/table"
)

// genericShare is the share of the task ids above which an instruction that they all have, such as
// "Resolve the ticket", is taken to say nothing of any one task.
const genericShare = 0.2

// twins finds runs that are of one task under several ids, or under none, by their instruction.
// A prompt that memorised one of them would seem to gain on the others.
type twins struct {
	// instructions has a key for each row, which is empty if the instruction tells nothing.
	instructions []string
}

func newTwins(t *table.Table, instructions []string) twins {
	tasks, tasksWith := map[string]bool{}, map[string]map[string]bool{}
	for row, instruction := range instructions {
		if task := t.Value(table.TaskID, row); task != "" {
			if tasksWith[instruction] == nil {
				tasksWith[instruction] = map[string]bool{}
			}
			tasks[task], tasksWith[instruction][task] = true, true
		}
	}
	telling := make([]string, t.Len())
	for row, instruction := range instructions {
		if float64(len(tasksWith[instruction])) <= max(1, genericShare*float64(len(tasks))) {
			telling[row] = instruction
		}
	}
	return twins{telling}
}

// without is the rows that have no twin among the others.
func (t twins) without(rows, others []int32) []int32 {
	taken := map[string]bool{}
	for _, row := range others {
		taken[t.instructions[row]] = true
	}
	delete(taken, "")
	return slices.DeleteFunc(rows, func(row int32) bool { return taken[t.instructions[row]] })
}
