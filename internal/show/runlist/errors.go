package runlist

import "github.com/overrule/overrule/internal/measure"

// included is the value of Filter.RightVerdicts that adds the runs which were judged rightly.
const included = "included"

// OfErrors is the list of the runs behind a count on a page of errors.
func OfErrors(e *measure.JudgeErrors, runs measure.ErrorFilter) Filter {
	f := Filter{
		Filter:   measure.Filter{Judge: e.Judge},
		ErrorsOf: e.Judge, Split: e.Split, Direction: string(runs.Direction),
		With: runs.With, Without: runs.Without,
	}
	if runs.RightToo {
		f.RightVerdicts = included
	}
	return f
}

// ErrorFilter is what the filter asks for among the errors of ErrorsOf.
func (f Filter) ErrorFilter() measure.ErrorFilter {
	return measure.ErrorFilter{
		Direction: measure.Result(f.Direction), With: f.With, Without: f.Without,
		RightToo: f.RightVerdicts == included,
	}
}
