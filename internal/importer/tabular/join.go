package tabular

import (
	"cmp"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/run"
)

const noMatch = -1

// join copies the columns of a labels file to the runs that its rows match.
func (s *builder) join(labels *builder) error {
	runOf, err := s.match(labels)
	if err != nil {
		return err
	}
	for part, role := range keyRoles {
		if !s.has(role) {
			s.copyColumn(s.key[part], labels.key[part], runOf)
		}
	}
	truth := labels.facts[Truth]
	for _, role := range []Role{Achieved, Grade} {
		if truth == nil || s.facts[Truth] == nil || s.facts[role] == nil {
			continue
		}
		// What a run achieved, and its grade, belong to the label that is being replaced.
		for from, to := range runOf {
			if to != noMatch && truth.at(from) != "" &&
				truth.at(from) != s.facts[Truth].at(int(to)) {
				s.facts[role].set(int(to), "")
			}
		}
	}
	for _, role := range factRoles {
		if c := labels.facts[role]; c != nil {
			s.copyColumn(s.fact(role), c, runOf)
		}
	}
	for _, key := range sortedKeys(labels.extras) {
		c := labels.extras[key]
		if s.extras[key] == nil || s.extras[key].varies {
			s.extras[key] = newColumn(c.name, "")
		}
		s.extras[key].varies = c.varies
		s.copyColumn(s.extras[key], c, runOf)
	}
	for from, is := range labels.hasClaimColumn {
		if to := runOf[from]; is && to != noMatch {
			s.hasClaimColumn = padded(s.hasClaimColumn, s.runs())
			s.hasClaimColumn[to] = true
		}
	}
	s.copyJudges(labels, runOf)
	s.files = append(s.files, labels.files...)
	return nil
}

// match returns, for each run of the labels, the index of its run in the table or noMatch.
// It compares the parts of the key that both have.
func (s *builder) match(labels *builder) ([]int32, error) {
	shared := slices.DeleteFunc([]Role{Run, Task, Agent, Batch}, func(role Role) bool {
		return !s.has(role) || !labels.has(role)
	})
	name := labels.files[0].name
	if len(shared) == 0 {
		return nil, bad.At(name, 0, "the labels share no run id or task with %s: "+
			"name the id with --col run=COLUMN; the columns are: %s",
			fileNames(s.files), columnList(labels.files...))
	}
	// A key has one run, or two where it is ambiguous.
	candidates := make(map[run.Key][2]int32, labels.runs())
	for row := range labels.runs() {
		key := project(labels.keyOf(row), shared)
		if found, known := candidates[key]; known {
			candidates[key] = [2]int32{found[0], int32(row)}
		} else {
			candidates[key] = [2]int32{int32(row), noMatch}
		}
	}
	runOf, matched := slices.Repeat([]int32{noMatch}, labels.runs()), 0
	for row := range s.runs() {
		found, known := candidates[project(s.keyOf(row), shared)]
		switch {
		case !known:
			continue
		case found[1] != noMatch:
			return nil, s.ambiguous(s.firstRow[row], shared, labels, int(found[0]), int(found[1]))
		case runOf[found[0]] != noMatch:
			return nil, s.ambiguous(labels.firstRow[found[0]], shared, s, int(runOf[found[0]]), row)
		}
		runOf[found[0]] = int32(row)
		matched++
	}
	if matched == 0 {
		return nil, bad.At(name, 0,
			"no row matches a run of %s by %s: the first here is %s, and the first there %s",
			fileNames(s.files), joinRoles(shared), labels.keyOf(0), s.keyOf(0))
	}
	if matched < labels.runs() {
		s.warnings.Addf(finding.LabelsUnmatched,
			"%d of the %d runs in %s are not in the table, such as %s",
			labels.runs()-matched, labels.runs(), name, labels.keyOf(slices.Index(runOf, noMatch)))
	}
	return runOf, nil
}

func project(key run.Key, parts []Role) (projected run.Key) {
	for _, part := range parts {
		switch part {
		case Run:
			projected.ID = key.ID
		case Task:
			projected.Task = key.Task
		case Agent:
			projected.Agent = key.Agent
		case Batch:
			projected.Batch = key.Batch
		}
	}
	return projected
}

func (s *builder) ambiguous(here position, shared []Role, other *builder, a, b int) error {
	return s.fileAt(here).errorAt(here, "", "joined by %s, the row matches two runs of %s, "+
		"%s and %s: give both files the column that tells them apart",
		joinRoles(shared), fileNames(other.files), other.keyOf(a), other.keyOf(b))
}

// copyColumn copies the labels' values. They replace the table's, since the user asked for
// them.
func (s *builder) copyColumn(to, from *column, runOf []int32) {
	replaced := 0
	for row, run := range runOf {
		value := from.at(row)
		switch {
		case run == noMatch || value == "":
		case to.role == CriteriaLabels:
			if to.addCriteria(int(run), value) != "" {
				replaced++
			}
		default:
			if earlier := to.at(int(run)); earlier != "" && earlier != value {
				replaced++
			}
			to.set(int(run), value)
		}
	}
	if replaced > 0 {
		s.warnings.Addf(finding.LabelsReplaced,
			"%s and the table disagree about %s on %d of the runs; the values in %[1]s are used",
			s.Labels, to.name, replaced)
	}
}

func (s *builder) copyJudges(labels *builder, runOf []int32) {
	for key, from := range labels.judges {
		if s.judges[key] == nil {
			s.judges[key] = &judgeAnswers{judgeKey: key, threshold: from.threshold}
		}
		to := s.judges[key]
		to.Threshold = cmp.Or(to.Threshold, from.Threshold)
		for i, row := range from.Rows() {
			if runOf[row] != noMatch {
				to.add(runOf[row], from.positions[i], new(from.verdictAt(i)))
			}
		}
	}
	for key := range labels.judgeColumns {
		s.judgeColumns[key] = true
	}
}
