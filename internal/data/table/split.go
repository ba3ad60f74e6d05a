package table

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"
)

// The two halves of a split.
const (
	Calibration = "calibration"
	Test        = "test"
)

// Splits says which half each run is in: as the split column has it, and
// otherwise by a hash of its task, so that new runs move no task.
func (t *Table) Splits() *Column {
	return t.derive(func(row int) string {
		given := strings.ToLower(t.Value(Split, row))
		if given == Calibration || given == Test {
			return given
		}
		return SplitOf(t.Seed, t.taskOf(row))
	})
}

// InFirstHalf halves the tasks again, by a hash that has nothing to do with their split. Among the
// calibration tasks, the first half is train and the second dev.
func (t *Table) InFirstHalf(row int) bool {
	return SplitOf(t.Seed, "halved again\x00"+t.taskOf(row)) == Calibration
}

// TaskNames lists the table's tasks as a [TaskSet] does, in alphabetical order.
func (t *Table) TaskNames() []string {
	names := make([]string, t.Len())
	for row := range names {
		names[row] = t.taskOf(row)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// taskOf is a run's task, or its id if it has none.
func (t *Table) taskOf(row int) string {
	if task := t.Value(TaskID, row); task != "" {
		return task
	}
	return t.ID.At(row)
}

// SplitOf assigns a task to a half. Stored thresholds depend on it, so it never changes.
func SplitOf(seed uint64, task string) string {
	sum := sha256.Sum256(append(binary.BigEndian.AppendUint64(nil, seed), task...))
	if sum[0] < 128 {
		return Calibration
	}
	return Test
}
