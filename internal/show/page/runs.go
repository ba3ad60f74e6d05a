package page

import (
	"net/url"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
)

// Runs says which runs a list in the viewer holds. All of it is kept in the list's URL.
type Runs struct {
	measure.Filter
	// Set is the sample or hard set that is being looked at.
	Set string
	// Source and Task are short for those columns in Where.
	Source, Task string
	// Text is looked for in a run's key, instruction and final message.
	Text string
	// Funnel names a hard set. Stage, DecidedBy and Outcome pick among its candidates.
	Funnel, Stage, DecidedBy, Outcome string
	// Miss picks among Judge's confirmed misses, and Mechanism is a way in which it missed.
	Miss, Mechanism string
	// Paired names a judge, for the runs on which it is compared with the claim shown and hidden.
	Paired string
}

func (r *Runs) parameters() map[string]*string {
	return map[string]*string{
		"set": &r.Set, "judge": &r.Judge, "result": (*string)(&r.Result), "cause": (*string)(&r.Cause),
		"label": (*string)(&r.Label), "claim": (*string)(&r.Claim), "selected_by": &r.SelectedBy,
		"source": &r.Source, "task": &r.Task, "text": &r.Text, "funnel": &r.Funnel, "stage": &r.Stage, "mechanism": &r.Mechanism,
		"decided_by": &r.DecidedBy, "outcome": &r.Outcome, "miss": &r.Miss, "paired": &r.Paired,
	}
}

// ParseRuns reads what Query wrote. An empty parameter, as a form sends it, is no filter.
func ParseRuns(query url.Values) (r Runs) {
	for name, value := range r.parameters() {
		*value = query.Get(name)
	}
	if column := query.Get("column"); column != "" {
		r.Where = map[string]string{column: query.Get("value")}
	}
	return r
}

// Query is the parameters of the list. It has room for one column in Where.
func (r Runs) Query() url.Values {
	query := url.Values{}
	for name, value := range r.parameters() {
		if *value != "" {
			query.Set(name, *value)
		}
	}
	for column, value := range r.Where {
		if short := map[string]string{table.Source: "source", table.TaskID: "task"}[column]; short != "" && value != "" && !query.Has(short) {
			query.Set(short, value)
		} else {
			query["column"], query["value"] = []string{column}, []string{value}
		}
	}
	return query
}

// URL is the address of the list.
func (r Runs) URL() string {
	return (&url.URL{Path: "/runs", RawQuery: r.Query().Encode()}).String()
}
