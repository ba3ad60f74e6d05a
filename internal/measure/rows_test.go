package measure

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// line is some identical runs in a test's table.
type line struct {
	times int
	truth label.Truth
	// says has each judge's trials, with a space between judges: P passes, F fails,
	// E is an error, S is skipped, a digit is a score in tenths, and - is no trial.
	says string
	// task is empty for a task to each run.
	task        string
	probability float64
	columns     map[string]string
	selectedBy  []string
}

func failed(times int, says string) line { return line{times: times, truth: label.No, says: says} }

func successful(times int, says string) line { return line{times: times, truth: label.Yes, says: says} }

func (l line) in(task string) line {
	l.task = task
	return l
}

func (l line) drawnAt(probability float64) line {
	l.probability = probability
	return l
}

func (l line) with(column, value string) line {
	columns := map[string]string{column: value}
	maps.Copy(columns, l.columns)
	l.columns = columns
	return l
}

func (l line) missedBy(selectors ...string) line {
	l.selectedBy = selectors
	return l
}

// tableOf names the judges a, b, c and so on.
func tableOf(lines ...line) *table.Table {
	d := newDraft(strings.Split("abcdefgh"[:len(strings.Fields(lines[0].says))], "")...)
	weighted := slices.ContainsFunc(lines, func(l line) bool { return l.probability > 0 })
	hard := slices.ContainsFunc(lines, func(l line) bool { return l.selectedBy != nil })
	for _, l := range lines {
		for range l.times {
			row := d.add(0, "", l.truth)
			if d.set(table.TaskID, row, "own"+strconv.Itoa(row)); l.task != "" {
				d.set(table.TaskID, row, l.task)
			}
			for column, value := range l.columns {
				d.set(column, row, value)
			}
			if weighted {
				d.t.Probability = append(d.t.Probability, l.probability)
			}
			if hard {
				d.t.SelectedBy = append(d.t.SelectedBy, l.selectedBy)
			}
			for judge, trials := range strings.Fields(l.says) {
				for trial, letter := range strings.Trim(trials, "-") {
					d.judges[judge].Add(row, trial+1, verdictOf(letter))
				}
			}
		}
	}
	return d.table()
}

func verdictOf(letter rune) verdict.Verdict {
	switch letter {
	case 'P', 'F':
		return verdict.Verdict{Outcome: verdict.OutcomeOf(letter == 'P')}
	case 'E':
		return verdict.Absent(verdict.Error, "")
	case 'S':
		return verdict.Absent(verdict.Skipped, "")
	}
	return verdict.Verdict{Outcome: verdict.Scored, Score: new(float64(letter-'0') / 10)}
}

func scoresOf(t *testing.T, tb *table.Table, o ScoreOptions) *Scores {
	t.Helper()
	o.Confidence = 0.95
	s, err := Score(tb, o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// scoreOf is the score of a table's only judge.
func scoreOf(t *testing.T, lines ...line) *JudgeScore {
	t.Helper()
	return scoresOf(t, tableOf(lines...), ScoreOptions{}).Judges[0]
}

func expectEstimate(t *testing.T, what string, got *Estimate, value, low, high float64) {
	t.Helper()
	if got == nil {
		t.Fatalf("%s is undefined", what)
	}
	closeTo(t, what, got.Value, value, 1e-6)
	closeTo(t, what+", low end", got.Low, low, 1e-6)
	closeTo(t, what+", high end", got.High, high, 1e-6)
}
