package measure

import (
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// cell is where a plain run falls in the confusion matrix. A run is plain when
// it has a label, no weight and exactly one verdict, which was returned; most
// are. Visiting the runs task by task jumps about the table, so it is many times
// quicker to read one byte for each run and not to branch on it.
//
// The values let c&7 index a cellCounts with no bounds check.
type cell uint8

const (
	notPlain cell = 0
	cellTN   cell = 4
	cellFP   cell = 5
	cellFN   cell = 6
	cellTP   cell = 7
)

var cellByLabelAndOutcome = [3][3]cell{
	label.No:  {verdict.Fail: cellTN, verdict.Pass: cellFP},
	label.Yes: {verdict.Fail: cellFN, verdict.Pass: cellTP},
}

// judgeCells is a judge with the cell of each of the table's rows.
type judgeCells struct {
	*table.Judge
	cells []cell
}

func (s *scoredTable) cellsOf(j *table.Judge) judgeCells {
	m := judgeCells{Judge: j, cells: make([]cell, len(s.labels))}
	if s.weighted {
		return m
	}
	start, outcomes := j.Start, j.Outcome
	for row, truth := range s.labels {
		if from := start[row]; start[row+1] == from+1 {
			m.cells[row] = cellByLabelAndOutcome[truth][outcomes[from]]
		}
	}
	return m
}

// cellCounts counts runs by cell.
type cellCounts [8]int64

func (n *cellCounts) count(cells []cell) {
	*n = cellCounts{}
	for _, c := range cells {
		n[c&7]++
	}
}
