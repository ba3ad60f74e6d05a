package table

import (
	"crypto/sha256"
	"encoding/binary"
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
