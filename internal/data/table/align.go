package table

// Absent stands for a run that a table does not have.
const Absent = -1

// Aligned gives the judge for another table, whose runs are in those rows of its own table.
// It has no verdict on a run that is Absent, and no fit.
func (j *Judge) Aligned(rows []int32) *Judge {
	start := make([]int32, 1, len(rows)+1)
	var entries []int32
	for _, row := range rows {
		if row != Absent {
			for i := j.Start[row]; i < j.Start[row+1]; i++ {
				entries = append(entries, i)
			}
		}
		start = append(start, int32(len(entries)))
	}
	aligned := j.rearrange(start, entries)
	aligned.Fit = Fit{}
	return aligned
}
