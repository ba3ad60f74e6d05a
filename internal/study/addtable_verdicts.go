package study

import (
	"cmp"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

func (a *tableAdder) addVerdicts() error {
	judges, err := a.tx.Judges()
	if err != nil {
		return err
	}
	for _, j := range a.t.Judges {
		id, err := a.judgeID(judges, j.JudgeInfo)
		if err != nil {
			return err
		}
		var judged bool
		const query = `SELECT EXISTS (SELECT 1 FROM attempts WHERE judge = ?)`
		if _, err := a.tx.one(query, []any{id}, []any{&judged}); err != nil {
			return err
		}
		replaced := 0
		for row := range a.runs {
			n, err := a.addTrials(j, id, row, judged)
			if err != nil {
				return err
			}
			replaced += n
		}
		if replaced > 0 {
			a.Warnings.Addf(finding.VerdictsChanged,
				"%d of %s's verdicts differ from those stored for the same run and trial, "+
					"and count in their place; further trials need a trial column",
				replaced, j.Name)
		}
	}
	return nil
}

// judgeID gives a judge with no stated identity one that follows from its name.
// An identity that the name has had before keeps its description and its place.
func (a *tableAdder) judgeID(judges Judges, j verdict.JudgeInfo) (int64, error) {
	j.Identity = cmp.Or(j.Identity, verdict.ImportedIdentity(j.Name.String()))
	if known, err := judges.Resolve(j.Name.String()); err == nil && known.Identity == j.Identity {
		return known.ID, nil
	}
	for _, known := range judges.Of(j.Name) {
		if known.Identity == j.Identity {
			return known.ID, nil
		}
	}
	if judges.Of(j.Name) != nil {
		a.Warnings.Addf(finding.NewIdentity,
			"the table's %s is not the judge of that name in the study, which is now %s",
			j.Name, j.Name.Previous())
	}
	return a.tx.AddJudge(j)
}

// addTrials stores the verdicts on one run that are new, and counts those that replace an answer.
// Unless the judge has judged before there is nothing to look up, which is nearly half the work.
func (a *tableAdder) addTrials(
	j *table.Judge, judgeID int64, row int, judged bool,
) (replaced int, err error) {
	from, to := j.Verdicts(row)
	if from == to {
		return 0, nil
	}
	var stored []StoredAttempt
	if judged {
		stored, err = a.tx.Attempts(a.runs[row], judgeID)
		if err != nil {
			return 0, err
		}
	}
	for i := from; i < to; i++ {
		given := verdict.Verdict{
			Outcome:  j.Outcome[i],
			Score:    j.Score.Pointer(i),
			Cause:    j.CauseOf(i),
			Reason:   j.ReasonOf(i),
			Criteria: j.CriteriaOf(i),
		}
		// An outcome that the default threshold does not explain was decided
		// elsewhere, and is kept.
		if given.Score != nil && j.Threshold != nil && *j.Threshold == verdict.DefaultThreshold &&
			given.Outcome == verdict.OutcomeOf(*given.Score >= verdict.DefaultThreshold) {
			given.Outcome = verdict.Scored
		}
		known := given.Cause == verdict.NotJudged
		answered := false
		for _, earlier := range stored {
			if earlier.Trial == j.TrialOf(i) {
				// A gap in a table says nothing against an attempt that the study has.
				gap := given.Outcome == verdict.Missing
				known = known || gap || sameAnswer(earlier.Verdict, given) &&
					(given.Criteria == "" || given.Criteria == earlier.Criteria)
				answered = answered || earlier.Outcome != verdict.Missing
			}
		}
		if known {
			continue
		}
		attempt := verdict.Attempt{Verdict: given, Usage: verdict.Usage{CostUSD: j.Cost.Pointer(i)}}
		attempt.Usage.ServedBy = j.ServedBy.At(i)
		if err := a.tx.AddAttempt(a.runs[row], judgeID, j.TrialOf(i), attempt); err != nil {
			return 0, err
		}
		a.Verdicts++
		if answered {
			replaced++
		}
	}
	return replaced, nil
}

func sameAnswer(a, b verdict.Verdict) bool {
	if a.Score == nil || b.Score == nil {
		return a.Outcome == b.Outcome
	}
	undecided := a.Outcome == verdict.Scored || b.Outcome == verdict.Scored
	return *a.Score == *b.Score && (a.Outcome == b.Outcome || undecided)
}
