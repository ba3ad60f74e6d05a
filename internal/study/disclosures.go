package study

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
)

// The codes of the warnings that an audit brings to any figure that rests on it.
const (
	FewFamilies     = "few_reviewer_families"
	ReviewerIsJudge = "reviewer_is_judge"
	AuditUnfinished = "audit_unfinished"
	UnruledDefects  = "unruled_defects"
	Unaudited       = "unaudited_candidates"
)

// disclose warns of what weakens the audit behind a table's runs.
func (tx *Tx) disclose(t *table.Table) error {
	// Only the latest count of votes matters: a further family may have been added.
	reviewed, ruled := map[int64]ledger.Outcome{}, map[int64]bool{}
	if err := tx.eachOutcome(`ORDER BY id`, nil, func(runID int64, o ledger.Outcome) {
		if o.Origin == label.Reviewed {
			reviewed[runID] = o
		} else {
			ruled[runID] = true
		}
	}); err != nil || len(reviewed) == 0 {
		return err
	}
	var few, defects int
	var reviewers []ledger.Reviewer
	for row, id := range t.Stored {
		o, has := reviewed[id]
		if has && !ruled[id] && o.Status != ledger.Split && ledger.Families(o.Votes) < ledger.LeastFamilies {
			few++
		}
		if o.Status == ledger.Defect && !ruled[id] && o.Passed == t.Passed[row] {
			defects++
		}
		for _, b := range o.Votes {
			if !slices.Contains(reviewers, b.Reviewer) {
				reviewers = append(reviewers, b.Reviewer)
			}
		}
	}
	if few > 0 {
		t.Warnings.Addf(FewFamilies, "%d of these labels were audited by fewer than three model families (--allow-few-families), so a blind spot that they share would go unseen", few)
	}
	if defects > 0 {
		t.Warnings.Addf(UnruledDefects, `every reviewer found %d of these labels wrong; they count as they are until a person rules: see "overrule audit queue"`, defects)
	}
	t.Warnings.Add(Overlaps(reviewers, t.Judges)...)
	return nil
}

// Overlaps discloses each reviewer that has a judge's name, model or program.
func Overlaps(reviewers []ledger.Reviewer, judges []*table.Judge) (warnings finding.List) {
	for _, r := range reviewers {
		var same []string
		for _, j := range judges {
			model := path.Base(cmp.Or(j.Model, j.Name.String()))
			if r.Name == j.Name.String() || r.Model != "" && strings.EqualFold(path.Base(r.Model), model) || r.Program != "" && r.Program == ProgramOf(j.JudgeInfo) {
				same = append(same, j.Name.String())
			}
		}
		if same != nil {
			warnings.Addf(ReviewerIsJudge, "the reviewer %s is also a scored judge (%s), which it may favour by finding fault with labels that it disagrees with", r.Name, strings.Join(same, ", "))
		}
	}
	return warnings
}

// ProgramOf stands for a command judge's arguments and script, and is empty for other judges.
func ProgramOf(j verdict.JudgeInfo) string {
	if j.Model != "" {
		return ""
	}
	return j.Settings["command"] + j.Settings["script"]
}
