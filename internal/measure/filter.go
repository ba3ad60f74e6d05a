package measure

import (
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// Result says whether a verdict matches its run's label.
type Result string

// The results. A verdict has none on a run that its judge is not scored on.
const (
	FalsePass Result = "false_pass"
	FalseFail Result = "false_fail"
	TruePass  Result = "true_pass"
	TrueFail  Result = "true_fail"
	NoVerdict Result = "missing"
	// These two are for a Filter: any of the first four, and any of all five.
	Answered Result = "answered"
	Scored   Result = "scored"
)

// Standing is what a run counts as, as in a Basis.
type Standing string

// The standings.
const (
	Failed     Standing = "failed"
	Successful Standing = "successful"
	Unlabelled Standing = "unlabelled"
	SetAside   Standing = "set_aside"
)

// These list the values that a Filter takes.
var (
	Results = []Result{
		FalsePass, FalseFail, TruePass, TrueFail, NoVerdict, Answered, Scored,
	}
	Standings       = []Standing{Failed, Successful, Unlabelled, SetAside}
	ClaimCategories = []Category{
		TrueSuccess, FalseSuccess, FalseFailure, HonestFailure, NoClaim, Unclassified,
	}
)

// Filter picks the runs behind a count. A run must meet every field that is set.
type Filter struct {
	// Judge is whose verdicts Result and Cause are about; without it they are
	// about any judge's. Alone, it picks the runs that the judge was asked about.
	Judge  string
	Result Result
	Cause  verdict.Cause

	Label      Standing
	Claim      Category
	SelectedBy string
	Where      map[string]string
}

func (filter *Filter) check(t *table.Table) error {
	switch {
	case filter.Result != "" && !slices.Contains(Results, filter.Result):
		return bad.Errorf("the result %q is not one of %v", filter.Result, Results)
	case filter.Label != "" && !slices.Contains(Standings, filter.Label):
		return bad.Errorf("the label %q is not one of %v", filter.Label, Standings)
	case filter.Claim != "" && !slices.Contains(ClaimCategories, filter.Claim):
		return bad.Errorf("the claim category %q is not one of %v", filter.Claim, ClaimCategories)
	case filter.Judge != "":
		_, err := t.Select(table.Selection{Judges: []string{filter.Judge}})
		return err
	}
	return nil
}

func (filter *Filter) accepts(result Result, cause verdict.Cause) bool {
	switch {
	case result == "" || filter.Cause != "" && filter.Cause != cause:
		return false
	case filter.Result == Answered:
		return result != NoVerdict
	}
	return filter.Result == "" || filter.Result == Scored || filter.Result == result
}
