package measure

import (
	"slices"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// Baseline says how some earlier verdicts line up with the present ones. Its counts are of
// labelled runs.
type Baseline struct {
	File   string           `json:"file"`
	Judges []*BaselineJudge `json:"judges"`
	// JudgesGone are only in the baseline, and JudgesNew are not in it.
	JudgesGone []string `json:"judges_gone"`
	JudgesNew  []string `json:"judges_new"`
	// RunsGone are in the table, with no present verdict. RunsNew are left out of it.
	RunsGone int `json:"runs_gone"`
	RunsNew  int `json:"runs_new"`
	// LabelsTaken counts the runs that only the baseline has a label for.
	LabelsChanged int `json:"labels_changed"`
	LabelsTaken   int `json:"labels_taken"`
}

// BaselineJudge is a present judge beside its earlier self.
type BaselineJudge struct {
	Name         string `json:"name"`
	Was          string `json:"was"`
	SameIdentity bool   `json:"same_identity"`
	// Untracked means that the present verdicts may be from before an edit to the judge's script.
	Untracked bool `json:"-"`
	// Left out are the runs that either was Fitted on, those that the earlier one was not asked,
	// and those on which neither can give a verdict.
	Fitted       int `json:"fitted_runs"`
	Unasked      int `json:"unasked_runs"`
	Unanswerable int `json:"unanswerable_runs"`
	// Selecting counts the runs that are in a hard set for the earlier one's errors on them.
	Selecting int `json:"selecting_runs,omitzero"`

	// These are on the runs that both answered, so their differences are the pair's.
	FPRBefore *Estimate `json:"fpr_before"`
	FPRNow    *Estimate `json:"fpr_now"`
	TPRBefore *Estimate `json:"tpr_before"`
	TPRNow    *Estimate `json:"tpr_now"`

	// Now and Before are judges of the table, and both have the runs that are left out as their fit.
	Now    *table.Judge `json:"-"`
	Before *table.Judge `json:"-"`
}

// holds reports whether a judge is one of the earlier ones. The baseline may be nil.
func (b *Baseline) holds(j *table.Judge) bool {
	return b != nil &&
		slices.ContainsFunc(b.Judges, func(paired *BaselineJudge) bool { return paired.Before == j })
}

// Unanswered is a run that has a verdict in the baseline and none now.
type Unanswered struct {
	run.Key
	Successful bool          `json:"gt_success"`
	Cause      verdict.Cause `json:"cause"`
}

// pairWithBaseline pairs each judge with its earlier self, and with no other.
func (c *Comparison) pairWithBaseline(p *pairing, o CompareOptions) {
	compared := map[*table.Judge]*ComparedJudge{}
	for _, j := range c.Judges {
		compared[j.judge] = j
	}
	for _, j := range c.Baseline.Judges {
		now, before := compared[j.Now], compared[j.Before]
		runs := p.Unseen(j.Now)
		pair := p.differences(now, before, nil)
		pair.Relation, pair.New = RelationEarlier, now.Name
		pair.Changed = p.changes(pair, now, before)
		pair.Unanswered = runs.unanswered(j.Now, j.Before)
		c.Pairs = append(c.Pairs, pair)

		answeredNow, answeredBefore := answeredBy(j.Now), answeredBy(j.Before)
		both := runs.Keep(func(row int) bool { return answeredNow(row) && answeredBefore(row) })
		earlier, present := both.Slice(j.Before, o.Confidence), both.Slice(j.Now, o.Confidence)
		j.FPRBefore, j.TPRBefore = earlier.FPR, earlier.TPR
		j.FPRNow, j.TPRNow = present.FPR, present.TPR
		c.Gates = append(c.Gates, runs.changeGates(j, now.slice, o)...)
	}
	for _, name := range c.Baseline.JudgesGone {
		c.Gates = append(c.Gates, gatesOfGoneJudge(name, o)...)
	}
}

func (r *Runs) unanswered(now, before *table.Judge) (runs []Unanswered) {
	answeredNow, answeredBefore := answeredBy(now), answeredBy(before)
	for row := range r.each() {
		if !r.hasLabel(row) || answeredNow(row) || !answeredBefore(row) {
			continue
		}
		cause := verdict.NotJudged
		if from, to := now.Verdicts(row); from < to {
			cause = now.CauseOf(from)
		}
		runs = append(runs, Unanswered{r.table.Key(row), r.labels[row] == label.Yes, cause})
	}
	return runs
}
