package audit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/study"
)

// Disclosures says what weakens the audit behind the runs of a study's table.
func Disclosures(tx *study.Tx, t *table.Table) (warnings finding.List, err error) {
	// Only the latest count of votes matters: a further family may have been added.
	reviewed, ruled := map[int64]ledger.Outcome{}, map[int64]bool{}
	err = tx.EachOutcome(func(runID int64, o ledger.Outcome) {
		if o.Origin == label.Reviewed {
			reviewed[runID] = o
		} else {
			ruled[runID] = true
		}
	})
	if err != nil || len(reviewed) == 0 {
		return nil, err
	}
	var few, defects int
	var reviewers []ledger.Reviewer
	for row, id := range t.Stored {
		o, has := reviewed[id]
		unruled := has && !ruled[id]
		if unruled && o.Status != ledger.Split && ledger.Families(o.Votes) < ledger.LeastFamilies {
			few++
		}
		if unruled && o.Status == ledger.Defect && o.Passed == t.Passed[row] {
			defects++
		}
		for _, vote := range o.Votes {
			if !slices.Contains(reviewers, vote.Reviewer) {
				reviewers = append(reviewers, vote.Reviewer)
			}
		}
	}
	if few > 0 {
		warnings.Addf(finding.FewReviewerFamilies,
			"%d of these labels were audited by fewer than three model families "+
				"(--allow-few-families), so a blind spot that they share would go unseen", few)
	}
	if defects > 0 {
		warnings.Addf(finding.UnruledDefects, "every reviewer found %d of these labels wrong; "+
			`they count unchanged until a person decides: see "overrule audit queue"`, defects)
	}
	warnings.Add(overlaps(reviewers, t.Judges)...)
	return warnings, nil
}

// overlaps discloses each reviewer that has a judge's name, model or program.
func overlaps(reviewers []ledger.Reviewer, judges []*table.Judge) (warnings finding.List) {
	for _, r := range reviewers {
		var same []string
		for _, j := range judges {
			model := path.Base(cmp.Or(j.Model, j.Name.String()))
			sameModel := r.Model != "" && strings.EqualFold(path.Base(r.Model), model)
			sameProgram := r.Program != "" && r.Program == programOf(j.JudgeInfo)
			if r.Name == j.Name.String() || sameModel || sameProgram {
				same = append(same, j.Name.String())
			}
		}
		if same != nil {
			warnings.Addf(finding.ReviewerIsJudge, "the reviewer %s is also a scored judge (%s), "+
				"which it may favour by finding fault with labels that it disagrees with",
				r.Name, strings.Join(same, ", "))
		}
	}
	return warnings
}

// programOf stands for a command judge's arguments and script, and is empty for other judges.
func programOf(j verdict.JudgeInfo) string {
	if j.Model != "" {
		return ""
	}
	return j.Settings["command"] + j.Settings["script"]
}
