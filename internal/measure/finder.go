package measure

import (
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// Result is how a verdict stands to its run's label.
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
	Results         = []Result{FalsePass, FalseFail, TruePass, TrueFail, NoVerdict, Answered, Scored}
	Standings       = []Standing{Failed, Successful, Unlabelled, SetAside}
	ClaimCategories = []Category{TrueSuccess, FalseSuccess, FalseFailure, HonestFailure, NoClaim, Unclassified}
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

// Finder finds the runs behind the counts of Score and Claims. It is safe for concurrent use.
type Finder struct {
	*scoredTable
	categories []Category
}

// NewFinder prepares a table for many searches.
func NewFinder(t *table.Table) *Finder {
	f := &Finder{scoredTable: &scoredTable{table: t, labels: scoredLabels(t)}, categories: Categories(t)}
	isTrap := f.traps()
	for row := range f.categories {
		if isTrap.picks(row) {
			f.categories[row] = ""
		}
	}
	return f
}

// Category is that of a run's claim, or empty for a trap, which Claims leaves out.
func (f *Finder) Category(row int) Category { return f.categories[row] }

// Standing is what a run counts as.
func (f *Finder) Standing(row int) Standing {
	switch {
	case f.setAside(row):
		return SetAside
	case f.labels[row] == label.Unknown:
		return Unlabelled
	case f.labels[row] == label.Yes:
		return Successful
	}
	return Failed
}

var resultByLabelAndOutcome = [3][3]Result{
	label.No:  {verdict.Missing: NoVerdict, verdict.Fail: TrueFail, verdict.Pass: FalsePass},
	label.Yes: {verdict.Missing: NoVerdict, verdict.Fail: FalseFail, verdict.Pass: TruePass},
}

// Result is what that outcome from j counts as on a run, or empty if it is not counted.
func (f *Finder) Result(j *table.Judge, row int, outcome verdict.Outcome) Result {
	if j.Fit.Saw(row) {
		return ""
	}
	return resultByLabelAndOutcome[f.labels[row]][outcome]
}

// Find lists the rows that a filter picks, in the table's order. A judge, column
// or word that is not known is bad input.
func (f *Finder) Find(filter Filter) (rows []int32, err error) {
	tests, err := f.tests(filter)
	if err != nil {
		return nil, err
	}
	for row := range f.labels {
		if !slices.ContainsFunc(tests, func(test rowTest) bool { return !test(row) }) {
			rows = append(rows, int32(row))
		}
	}
	return rows, nil
}

func (f *Finder) tests(filter Filter) (tests []rowTest, err error) {
	if err := filter.check(f.table); err != nil {
		return nil, err
	}
	for name, value := range filter.Where {
		column, err := f.table.Column(name)
		if err != nil {
			return nil, err
		}
		tests = append(tests, func(row int) bool { return column.At(row) == value })
	}
	if filter.Label != "" {
		tests = append(tests, func(row int) bool { return f.Standing(row) == filter.Label })
	}
	if filter.Claim != "" {
		tests = append(tests, func(row int) bool { return f.categories[row] == filter.Claim })
	}
	if filter.SelectedBy != "" {
		tests = append(tests, func(row int) bool {
			return f.table.SelectedBy != nil && slices.Contains(f.table.SelectedBy[row], filter.SelectedBy)
		})
	}
	switch judges := f.judges(filter); {
	case filter.Result != "" || filter.Cause != "":
		tests = append(tests, func(row int) bool {
			return slices.ContainsFunc(judges, func(j *table.Judge) bool { return f.count(j, row, &filter) > 0 })
		})
	case filter.Judge != "":
		tests = append(tests, func(row int) bool { return judges[0].Start[row] < judges[0].Start[row+1] })
	}
	return tests, nil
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

func (f *Finder) judges(filter Filter) []*table.Judge {
	if j := f.table.Judge(filter.Judge); j != nil {
		return []*table.Judge{j}
	}
	return f.table.Judges
}

// Verdicts counts the verdicts on those rows that meet a filter, as a Slice counts them.
func (f *Finder) Verdicts(filter Filter, rows []int32) (count int) {
	for _, j := range f.judges(filter) {
		for _, row := range rows {
			count += f.count(j, int(row), &filter)
		}
	}
	return count
}

func (f *Finder) count(j *table.Judge, row int, filter *Filter) (count int) {
	from, to := j.Verdicts(row)
	if from == to {
		return oneIf(filter.takes(f.Result(j, row, verdict.Missing), verdict.NotJudged))
	}
	for i := from; i < to; i++ {
		count += oneIf(filter.takes(f.Result(j, row, j.Outcome[i]), j.CauseOf(i)))
	}
	return count
}

func (filter *Filter) takes(result Result, cause verdict.Cause) bool {
	switch {
	case result == "" || filter.Cause != "" && filter.Cause != cause:
		return false
	case filter.Result == Answered:
		return result != NoVerdict
	}
	return filter.Result == "" || filter.Result == Scored || filter.Result == result
}
