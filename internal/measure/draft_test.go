package measure

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// draft builds a table run by run.
type draft struct {
	t      table.Table
	judges []*table.JudgeBuilder
}

func newDraft(judges ...string) *draft {
	d := &draft{t: table.Table{Columns: map[string]*table.Column{}}}
	for _, name := range judges {
		d.judges = append(d.judges, &table.JudgeBuilder{Judge: table.Judge{JudgeInfo: verdict.JudgeInfo{Name: verdict.NameOf(name)}}})
	}
	return d
}

// noScore stands for a missing verdict.
const noScore = -1

// add appends a run with one score for each judge. A task of 0 is a task of its own.
func (d *draft) add(task int, split string, truth label.Truth, scores ...float64) (row int) {
	row = d.t.Len()
	d.t.ID.Append(strconv.AppendInt(nil, int64(row), 10))
	d.t.Passed = append(d.t.Passed, truth)
	d.set(table.Split, row, split)
	if task != 0 {
		d.set(table.TaskID, row, strconv.Itoa(task))
	}
	for i, score := range scores {
		d.trial(i, row, 1, score)
	}
	return row
}

func (d *draft) trial(judge, row, trial int, score float64) {
	v := verdict.Verdict{Outcome: verdict.Scored, Score: &score}
	if score == noScore {
		v = verdict.Absent(verdict.Timeout, "")
	}
	d.judges[judge].Add(row, trial, v)
}

func (d *draft) repeat(count int, split string, truth label.Truth, scores ...float64) *draft {
	for range count {
		d.add(0, split, truth, scores...)
	}
	return d
}

func (d *draft) set(column string, row int, text string) {
	if d.t.Columns[column] == nil {
		d.t.Columns[column] = &table.Column{}
	}
	d.t.Columns[column].Set(row, text)
}

func (d *draft) table() *table.Table {
	for _, column := range d.t.Columns {
		column.Grow(d.t.Len())
	}
	for _, b := range d.judges {
		d.t.Judges = append(d.t.Judges, b.Build(d.t.Len()))
	}
	return &d.t
}

func closeTo(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.6f, want %.6f", what, got, want)
	}
}

// taskNoise is a source of standard normal numbers with that correlation among them.
func taskNoise(random *rand.Rand, correlation float64) func() float64 {
	shared := math.Sqrt(correlation) * random.NormFloat64()
	return func() float64 { return shared + math.Sqrt(1-correlation)*random.NormFloat64() }
}

// happens is 1 with that probability, given standard normal noise.
func happens(noise, probability float64) float64 {
	hit, _ := hitOrMiss(distuv.UnitNormal.CDF(noise) < probability)
	return hit
}
