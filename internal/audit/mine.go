package audit

import (
	"context"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/study"
)

// Mine stores, as a hard set, the runs of a study's table that a screening judge
// gets wrong in a majority of its trials. The screeners are the judges that from
// names, or else all. A set that was mined in the same way is returned unchanged.
// With no candidates, nothing is stored.
func Mine(
	ctx context.Context, s *study.Study, t *table.Table, from table.Selection, name string,
) (h *result.HardSet, err error) {
	screeners := t.Judges
	if len(from.Judges) == 0 {
		screeners = independentJudges(t)
	}
	if len(screeners) == 0 {
		return nil, bad.Errorf(`there are no verdicts to screen with: ` +
			`get some with "overrule judge", or import a table of them`)
	}
	if err := checkSetName(name); err != nil {
		return nil, err
	}
	from.Judges = nil
	d, members := screen(t, screeners)
	d.From = from
	err = s.Update(ctx, func(tx *study.Tx) error {
		set, known, err := minedBefore(tx, d, name)
		if err == nil && !known {
			set, err = storeMined(tx, d, members, name)
		}
		if err != nil {
			return err
		}
		h, err = set.report(tx)
		if err == nil && !slices.EqualFunc(set.members, members, sameMember) {
			h.Warnings.Addf(finding.SetFrozen,
				"%s keeps the %d candidates that it was made with; "+
					"the labels and verdicts as they are now give %d, which --name NEW stores",
				set.Name, len(set.members), len(members))
		}
		return err
	})
	return h, err
}

// screen finds the runs that any of the screeners gets wrong.
func screen(t *table.Table, screeners []*table.Judge) (d miningDesign, members []study.Member) {
	d.Screeners = map[string]string{}
	for _, j := range screeners {
		d.Screeners[j.Name.String()] = j.Identity
	}
	for row, id := range t.Stored {
		m := study.Member{Run: id, Passed: t.Passed[row]}
		answered := false
		for _, j := range screeners {
			_, returned := j.Votes(row)
			answered = answered || returned > 0
			if missed(t, j, row) {
				m.SelectedBy = append(m.SelectedBy, j.Name.String())
			}
		}
		if answered && m.Passed != label.Unknown {
			d.Screened++
		}
		slices.Sort(m.SelectedBy)
		if m.SelectedBy != nil {
			members = append(members, m)
		}
	}
	return d, members
}

// minedBefore finds the set that was mined from the same selection with the same screeners.
func minedBefore(tx *study.Tx, d miningDesign, name string) (storedSet, bool, error) {
	sets, err := hardSets(tx)
	for _, set := range sets {
		a, b := set.design.From, d.From
		sameRuns := a.Set == b.Set && a.Split == b.Split &&
			maps.EqualFunc(a.Where, b.Where, slices.Equal)
		sameName := name == "" || name == set.Name
		if sameName && sameRuns && maps.Equal(set.design.Screeners, d.Screeners) {
			return set, true, err
		}
	}
	return storedSet{}, false, err
}

func storeMined(
	tx *study.Tx, d miningDesign, members []study.Member, name string,
) (storedSet, error) {
	set := storedSet{Set: study.Set{Kind: study.HardSet}, design: d, members: members}
	if len(members) == 0 {
		return set, nil
	}
	text, err := json.Marshal(d, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return set, err
	}
	set.Design, set.Name = string(text), name
	return addSet(tx, set, "hard")
}
