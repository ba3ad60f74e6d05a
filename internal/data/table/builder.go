package table

import (
	"cmp"
	"slices"

	"github.com/overrule/overrule/internal/data/verdict"
)

// JudgeBuilder gathers a judge's verdicts in any order. After Add, the caller
// may set the entry's other columns, such as Cost, by the index that it returned.
type JudgeBuilder struct {
	Judge
	rows []int32
}

// Rows has the row of each verdict so far, which the caller must not change.
func (b *JudgeBuilder) Rows() []int32 { return b.rows }

// Add appends a verdict on the run in row, and returns its index. A bare score
// is decided at the judge's default threshold.
func (b *JudgeBuilder) Add(row, trial int, v verdict.Verdict) int {
	i := len(b.rows)
	b.rows = append(b.rows, int32(row))
	if trial != 1 && b.Trial == nil {
		b.Trial = slices.Repeat([]int32{1}, i)
	}
	if b.Trial != nil {
		b.Trial = append(b.Trial, int32(trial))
	}
	if v.Score != nil {
		b.Score.Set(i, *v.Score)
	}
	if v.Outcome == verdict.Scored {
		if b.Threshold == nil {
			b.Threshold, b.Defaulted = new(b.DefaultThreshold()), true
		}
		v.Outcome = verdict.OutcomeOf(*v.Score >= *b.Threshold)
	}
	if v.Outcome == verdict.Missing {
		if b.Cause == nil {
			b.Cause = &Column{}
		}
		b.Cause.Set(i, string(cmp.Or(v.Cause, verdict.Blank)))
	}
	if v.Criteria != "" {
		if b.Criteria == nil {
			b.Criteria = &Column{}
		}
		b.Criteria.Set(i, string(v.Criteria))
	}
	b.Outcome = append(b.Outcome, v.Outcome)
	return i
}

// SetServedBy notes who gave verdict i, if that is known.
func (b *JudgeBuilder) SetServedBy(i int, servedBy string) {
	if servedBy == "" {
		return
	}
	if b.ServedBy == nil {
		b.ServedBy = &Column{}
	}
	b.ServedBy.Set(i, servedBy)
}

// SetReason notes the reason for verdict i, if there is one.
func (b *JudgeBuilder) SetReason(i int, reason string) {
	if reason == "" {
		return
	}
	if b.Reason == nil {
		b.Reason = &Column{}
	}
	b.Reason.Set(i, reason)
}

// Build orders the verdicts for a table of that many runs. The builder must not be used again.
func (b *JudgeBuilder) Build(runs int) *Judge {
	for _, column := range []*Column{b.Cause, b.Evidence, b.ServedBy, b.Criteria, b.Reason} {
		if column != nil {
			column.Grow(len(b.rows))
		}
	}
	start := make([]int32, runs+1)
	ordered := true
	for i, row := range b.rows {
		start[row+1]++
		if i > 0 && (b.rows[i-1] > row || b.rows[i-1] == row && b.TrialOf(i-1) > b.TrialOf(i)) {
			ordered = false
		}
	}
	for row := range runs {
		start[row+1] += start[row]
	}
	if ordered {
		built := b.Judge
		built.Start = start
		return &built
	}
	entries, next := make([]int32, len(b.rows)), slices.Clone(start)
	for i, row := range b.rows {
		entries[next[row]] = int32(i)
		next[row]++
	}
	if b.Trial != nil {
		byTrial := func(x, y int32) int { return cmp.Compare(b.Trial[x], b.Trial[y]) }
		for row := range runs {
			slices.SortStableFunc(entries[start[row]:start[row+1]], byTrial)
		}
	}
	return b.rearrange(start, entries)
}
