package table

import "slices"

// TaskSet names some tasks: a half of the split, those that are listed, or both.
type TaskSet struct {
	Split string
	Tasks []string
}

// Fit says which runs are of the tasks that are used to choose a judge's threshold, members or
// prompt, whenever they came. Such runs may flatter the judge, so they are neither scored nor
// counted as missing. The zero Fit is that of a judge that was fitted on nothing.
type Fit struct {
	// Runs has an entry for each run, or is nil.
	Runs []bool
	// Tuned marks those of them that its prompt was written from, or is nil. Nothing further may be
	// chosen on those.
	Tuned []bool
	// Threshold is the one that calibration chose, if any. Another may be in force.
	Threshold *float64
}

// Any reports whether the judge was fitted at all.
func (f Fit) Any() bool { return f.Runs != nil }

// Saw reports whether the judge was fitted on a run.
func (f Fit) Saw(row int) bool { return f.Runs != nil && f.Runs[row] }

// TunedOn reports whether the judge's prompt was written from a run.
func (f Fit) TunedOn(row int) bool { return f.Tuned != nil && f.Tuned[row] }

// Include adds the runs that another judge of the same table was fitted on.
func (f *Fit) Include(other Fit) {
	f.Runs, f.Tuned = either(f.Runs, other.Runs), either(f.Tuned, other.Tuned)
}

func either(a, b []bool) []bool {
	if b == nil {
		return a
	}
	marks := slices.Clone(b)
	for row, marked := range a {
		marks[row] = marks[row] || marked
	}
	return marks
}

func (f Fit) take(rows []int32) Fit {
	return Fit{Runs: take(f.Runs, rows), Tuned: take(f.Tuned, rows), Threshold: f.Threshold}
}

// FitOn is the fit of a judge that was chosen on those tasks.
// A run with no task is named by its id.
func (t *Table) FitOn(tasks TaskSet) Fit {
	listed := make(map[string]bool, len(tasks.Tasks))
	for _, task := range tasks.Tasks {
		listed[task] = true
	}
	splits := t.Splits()
	runs := make([]bool, t.Len())
	for row := range runs {
		runs[row] = splits.At(row) == tasks.Split || len(listed) > 0 && listed[t.taskOf(row)]
	}
	return Fit{Runs: runs}
}

// AtCalibratedThreshold reports whether the threshold in force is the one that calibration chose.
func (j *Judge) AtCalibratedThreshold() bool {
	return j.Threshold != nil && j.Fit.Threshold != nil && *j.Threshold == *j.Fit.Threshold
}
