// Package runlist says which runs a list in the viewer holds. A report writes a
// Filter into the link of a count, and the viewer reads it back.
package runlist

import (
	"net/url"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
)

// Filter chooses runs. All of it is kept in the list's URL.
type Filter struct {
	measure.Filter
	// Set is the sample or hard set that is being looked at.
	Set string
	// Source and Task are short for those columns in Where. Task may be a part of an id.
	Source, Task string
	// Text has words that are looked for in a run's key, instruction and final message.
	Text string
	// Funnel names a hard set. Stage, DecidedBy and Outcome pick among its candidates.
	Funnel, Stage, DecidedBy, Outcome string
	// Miss picks among Judge's confirmed misses, and Mechanism is a way in which it missed.
	Miss, Mechanism string
	// Paired names a judge, for the runs on which it is compared with the claim shown and hidden.
	Paired string
	// ErrorsOf names a judge, for its errors on the tasks of Split. The rest are as in a
	// [measure.ErrorFilter].
	ErrorsOf, Split, Direction, With, Without, RightVerdicts string
}

func (f *Filter) parameters() map[string]*string {
	return map[string]*string{
		"set":         &f.Set,
		"judge":       &f.Judge,
		"result":      (*string)(&f.Result),
		"cause":       (*string)(&f.Cause),
		"verdict":     (*string)(&f.Verdict),
		"judges":      (*string)(&f.Agreement),
		"passed_by":   &f.PassedBy,
		"failed_by":   &f.FailedBy,
		"label":       (*string)(&f.Label),
		"claim":       (*string)(&f.Claim),
		"selected_by": &f.SelectedBy,
		"source":      &f.Source,
		"task":        &f.Task,
		"text":        &f.Text,
		"funnel":      &f.Funnel,
		"stage":       &f.Stage,
		"mechanism":   &f.Mechanism,
		"decided_by":  &f.DecidedBy,
		"outcome":     &f.Outcome,
		"miss":        &f.Miss,
		"paired":      &f.Paired,

		"errors_of":      &f.ErrorsOf,
		"split":          &f.Split,
		"direction":      &f.Direction,
		"with":           &f.With,
		"without":        &f.Without,
		"right_verdicts": &f.RightVerdicts,
	}
}

// Parse reads what Query wrote. An empty parameter, as a form sends it, is no filter.
func Parse(query url.Values) (f Filter) {
	for name, value := range f.parameters() {
		*value = query.Get(name)
	}
	if column := query.Get("column"); column != "" {
		f.Where = map[string]string{column: query.Get("value")}
	}
	return f
}

// shortParameters has the columns that have a parameter of their own.
var shortParameters = map[string]string{table.Source: "source", table.TaskID: "task"}

// Query is the parameters of the list. It has room for one column in Where.
func (f Filter) Query() url.Values {
	query := url.Values{}
	for name, value := range f.parameters() {
		if *value != "" {
			query.Set(name, *value)
		}
	}
	for column, value := range f.Where {
		short := shortParameters[column]
		if short != "" && value != "" && !query.Has(short) {
			query.Set(short, value)
		} else {
			query.Set("column", column)
			query.Set("value", value)
		}
	}
	return query
}

// URL is the address of the list.
func (f Filter) URL() string {
	return (&url.URL{Path: "/runs", RawQuery: f.Query().Encode()}).String()
}
