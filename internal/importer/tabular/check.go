package tabular

import (
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
)

// checkMapping refuses a --col that names a column which no file has.
func (r *inputState) checkMapping() error {
	for _, role := range allRoles {
		for _, column := range r.Columns[role] {
			lacks := func(f *file) bool { return !f.keys[normalise(column)] }
			// Part of a key would join or pool what the whole tells apart.
			if i := slices.IndexFunc(r.files, func(f *file) bool { return lacks(f) && f.has(role) }); i >= 0 && len(r.Columns[role]) > 1 {
				return noColumn(r.files[i:i+1], column, " for --col "+string(role))
			}
			if !slices.ContainsFunc(r.files, func(f *file) bool { return !lacks(f) }) {
				return noColumn(r.files, column, " for --col "+string(role))
			}
		}
	}
	return nil
}

func noColumn(files []*file, column, purpose string) error {
	return bad.At(fileNames(files), 0, "there is no column %s%s; the columns are: %s", quote(strings.TrimSpace(column)), purpose, columnList(files...))
}

// checkKeys finds a run that seems to be there twice, with and without a part
// of its key. Between files with different columns that is an error.
func (s *builder) checkKeys() error {
	if lacking := slices.IndexFunc(s.files, func(f *file) bool { return !f.has(Run) }); lacking >= 0 && s.has(Run) {
		return noColumn(s.files[lacking:lacking+1], Run.Column(), ", which the other files have")
	}
	for part, role := range keyRoles {
		with, without, found := s.sameIDWithAndWithout(s.key[part])
		if !found {
			continue
		}
		here := s.firstRow[without]
		if f := s.fileAt(here); !f.has(role) {
			return f.errorAt(here, "", "the file has no column %s, so run %s may or may not be %s of %s: add the column, or join the files with --labels",
				role.Column(), s.keyOf(without), s.keyOf(with), s.fileAt(s.firstRow[with]).name)
		}
		s.warnings.Addf("partial_key", "some run ids appear both with and without a value in %s, and count as different runs", role.Column())
	}
	return nil
}

func (s *builder) sameIDWithAndWithout(c *column) (with, without int, found bool) {
	if len(c.codes) == 0 {
		return 0, 0, false
	}
	lacking := map[string]int{}
	for run := range s.runs() {
		if c.codeAt(run) == 0 {
			lacking[s.ids.At(run)] = run
		}
	}
	for run := 0; len(lacking) > 0 && run < s.runs(); run++ {
		if other, known := lacking[string(s.ids.Bytes(run))]; known && c.codeAt(run) != 0 {
			return run, other, true
		}
	}
	return 0, 0, false
}

// checkNeeds refuses a table that lacks what the caller needs.
func (s *builder) checkNeeds() error {
	switch {
	case s.NeedTruth && !s.has(Truth):
		return noColumn(s.files, Truth.Column(), " for the labels: name theirs with --col truth=COLUMN, or give --labels FILE")
	case s.NeedClaims && !s.has(Truth) && !s.has(Achieved) && !s.has(Expected):
		return noColumn(s.files, Truth.Column(), `, "achieved" or "expected": name the labels with --col truth=COLUMN, or give --labels FILE`)
	case s.NeedClaims && !s.has(Truth) && !s.has(Achieved) && !s.has(FinalMessage):
		return noColumn(s.files, FinalMessage.Column(), " to find the expected answer in: name it with --col final_message=COLUMN")
	case s.NeedVerdicts && len(s.judges) == 0:
		return bad.At(fileNames(s.files), 0, "there are no verdicts: they go in columns NAME_verdict or NAME_score, or in judge and verdict (see --col); the columns are: %s", columnList(s.files...))
	case s.has(Judge) && len(s.judgeColumns) == 0 && s.NeedVerdicts && !s.has(Verdict) && !s.has(Score) && !s.has(Cause):
		return noColumn(s.files, Verdict.Column(), ` or "score" beside the judge: name it with --col verdict=COLUMN`)
	}
	return nil
}

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }
