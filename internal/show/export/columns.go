package export

import (
	"slices"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/importer/tabular"
)

// column gives a row's value: nil, a string, a bool, a number, a list or an object.
// It gives an error for a value that cannot be read.
type column struct {
	name  string
	value func(row) any
}

func columnsOf(t *table.Table, replies Replies) []column {
	text := func(role tabular.Role) column { return textColumn(t, role.Column(), role.Column()) }
	columns := []column{
		ofRun(tabular.Run, func(i int) any { return t.ID.At(i) }),
		text(tabular.Task), text(tabular.Agent), text(tabular.Batch), text(tabular.Source),
		truthColumn(tabular.Truth, t.Passed),
	}
	columns = append(columns, verdictColumns(t)...)
	splits := t.Splits()
	columns = append(columns,
		ofRun(tabular.Probability, func(i int) any { return entry(t.Probability, i, 1) }),
		ofRun(tabular.Split, func(i int) any { return splits.At(i) }),
		ofRun(tabular.SelectedBy, func(i int) any { return entry(t.SelectedBy, i, nil) }),
		ofRun(tabular.Claimed, func(i int) any {
			return claim(entry(t.Claim, i, run.ClaimNotRecorded))
		}),
		truthColumn(tabular.Achieved, t.Achieved),
		truthColumn(tabular.Verified, t.Verified),
		text(tabular.Kind),
		ofRun(tabular.Expected, func(i int) any { return expected(t, i) }),
		ofRun(tabular.FinalMessage, func(i int) any {
			return orNull(entry(t.FinalMessage, i, ""))
		}),
	)
	return slices.Concat(columns, optionalColumns(t), furtherColumns(t, replies != nil),
		lastColumns(t), replyColumns(replies))
}

// optionalColumns are written only for a table that has values for them.
func optionalColumns(t *table.Table) (columns []column) {
	if t.Parent != nil {
		columns = append(columns, ofRun(tabular.Parent, func(i int) any {
			return when(t.Parent[i] >= 0, t.Key(int(max(t.Parent[i], 0))))
		}))
	}
	if slices.ContainsFunc(t.Actions, func(n int32) bool { return n >= 0 }) {
		columns = append(columns, ofRun(tabular.Actions, func(i int) any {
			return when(t.Actions[i] >= 0, t.Actions[i])
		}))
	}
	if t.Set != "" {
		columns = append(columns, ofRun(tabular.Set, func(int) any { return t.Set }))
	}
	return columns
}

// lastColumns are optional too. They come last, so that they move no other column.
func lastColumns(t *table.Table) (columns []column) {
	if t.Grade.Any() {
		columns = append(columns, ofRun(tabular.Grade, func(i int) any {
			return number(t.Grade.At(i))
		}))
	}
	if slices.ContainsFunc(t.Judges, func(j *table.Judge) bool { return j.Outdated }) {
		columns = append(columns, ofJudge(tabular.Outdated, func(r row) any {
			return r.judge.Outdated
		}))
	}
	if slices.ContainsFunc(t.Judges, func(j *table.Judge) bool { return j.ServedBy != nil }) {
		columns = append(columns, ofVerdict(tabular.ServedBy, func(j *table.Judge, i int) any {
			return orNull(j.ServedBy.At(i))
		}))
	}
	if t.Length.Any() {
		columns = append(columns, ofRun(tabular.Length, func(i int) any {
			return number(t.Length.At(i))
		}))
	}
	if hasAnswers(t) {
		columns = append(columns, ofVerdict(tabular.Criteria, func(j *table.Judge, i int) any {
			return j.CriteriaOf(i).JSON()
		}))
	}
	return columns
}

func hasAnswers(t *table.Table) bool {
	return slices.ContainsFunc(t.Judges, func(j *table.Judge) bool { return j.Criteria != nil })
}

func verdictColumns(t *table.Table) []column {
	columns := []column{
		ofJudge(tabular.Judge, func(r row) any { return r.judge.Name.String() }),
		ofJudge(tabular.Identity, func(r row) any { return orNull(r.judge.Identity) }),
		ofVerdict(tabular.Trial, func(j *table.Judge, i int) any { return j.TrialOf(i) }),
		ofVerdict(tabular.Verdict, func(j *table.Judge, i int) any {
			return when(j.Outcome[i] != verdict.Missing, j.Outcome[i].String())
		}),
		ofVerdict(tabular.Score, func(j *table.Judge, i int) any { return number(j.Score.At(i)) }),
		ofJudge(tabular.Cause, cause),
		ofVerdict(tabular.Cost, func(j *table.Judge, i int) any { return number(j.Cost.At(i)) }),
	}
	if slices.ContainsFunc(t.Judges, func(j *table.Judge) bool { return j.Threshold != nil }) {
		columns = append(columns, ofJudge(tabular.Threshold, func(r row) any {
			if r.judge.Threshold == nil {
				return nil
			}
			return *r.judge.Threshold
		}))
	}
	if slices.ContainsFunc(t.Judges, func(j *table.Judge) bool { return j.Fit.Any() }) {
		columns = append(columns, ofJudge(tabular.LeftOut, func(r row) any {
			return r.judge.Fit.Saw(r.run)
		}))
	}
	if slices.ContainsFunc(t.Judges, func(j *table.Judge) bool { return j.Fit.Tuned != nil }) {
		columns = append(columns, ofJudge(tabular.Tuned, func(r row) any {
			return r.judge.Fit.TunedOn(r.run)
		}))
	}
	return columns
}

func ofRun(role tabular.Role, value func(run int) any) column {
	return column{role.Column(), func(r row) any { return value(r.run) }}
}

// ofJudge is null in a row that has no judge.
func ofJudge(role tabular.Role, value func(row) any) column {
	return column{role.Column(), func(r row) any {
		if r.judge == nil {
			return nil
		}
		return value(r)
	}}
}

// ofVerdict is null in a row that has no verdict.
func ofVerdict(role tabular.Role, value func(j *table.Judge, i int) any) column {
	return column{role.Column(), func(r row) any {
		if r.verdict == none {
			return nil
		}
		return value(r.judge, r.verdict)
	}}
}

func truthColumn(role tabular.Role, truths []label.Truth) column {
	return ofRun(role, func(run int) any {
		truth := entry(truths, run, label.Unknown)
		return when(truth != label.Unknown, truth == label.Yes)
	})
}

// furtherColumns renames a user's column that has the name of a role, such as
// a run's own "trial", since it would be read back as that role.
func furtherColumns(t *table.Table, withReplies bool) (columns []column) {
	written := []string{
		table.TaskID, table.Agent, table.Batch, table.Source, table.Kind, table.Split,
	}
	own := []string{
		table.LabelStatus, table.LabelOrigin, table.PassRule,
		table.ClaimReader, table.Stratum, table.FreshFor,
	}
	for _, name := range t.ColumnNames() {
		header := name
		if name == table.CriteriaLabels {
			columns = append(columns, ofRun(tabular.CriteriaLabels, func(i int) any {
				return verdict.Criteria(t.Value(name, i)).JSON()
			}))
			continue
		}
		if hasRole(t, name) && !slices.Contains(own, name) || passesForReply(t, name, withReplies) {
			for header == name || t.Columns[header] != nil {
				header = "extra_" + header
			}
		}
		if !slices.Contains(written, name) {
			columns = append(columns, textColumn(t, name, header))
		}
	}
	return columns
}

// hasRole reports whether a run's own column would be read back as something else.
func hasRole(t *table.Table, name string) bool {
	if object, _ := tabular.SplitCriterion(name); object == string(tabular.Criteria) {
		readsAsAnswers := func(text string) bool { return tabular.ReadsAsAnswers(name, text) }
		return hasAnswers(t) || slices.ContainsFunc(t.Columns[name].Values, readsAsAnswers)
	}
	_, isRole := tabular.RoleOf(name)
	return isRole
}

func textColumn(t *table.Table, name, header string) column {
	c := t.Columns[name]
	return column{header, func(r row) any { return orNull(c.At(r.run)) }}
}

func cause(r row) any {
	switch {
	case r.verdict == none:
		return string(verdict.NotJudged)
	case r.judge.Outcome[r.verdict] == verdict.Missing:
		return string(r.judge.CauseOf(r.verdict))
	}
	return nil
}

func claim(c run.Claim) any {
	if c == run.ClaimNotRecorded {
		return tabular.NotRecorded
	}
	return when(c != run.ClaimNone, c == run.ClaimSuccess)
}

// expected is null for a run with no outcome, since import would derive an outcome from it.
func expected(t *table.Table, run int) any {
	if entry(t.Achieved, run, label.Unknown) == label.Unknown {
		return nil
	}
	return orNull(entry(t.Expected, run, ""))
}

func orNull(text string) any { return when(text != "", text) }

func number(value float64, known bool) any { return when(known, value) }

func when[T any](known bool, value T) any {
	if !known {
		return nil
	}
	return value
}

// entry reads a column that the table may lack.
func entry[T any](column []T, run int, absent T) T {
	if column == nil {
		return absent
	}
	return column[run]
}
