package audit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/study"
)

var setName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.+:-]*$`)

// Mine stores, as a hard set, the runs of a study's table that a screening judge
// gets wrong in a majority of its trials. The screeners are the judges that from
// names, or else all. A set that was mined in the same way is given as it is.
// With no candidates, nothing is stored.
func Mine(ctx context.Context, s *study.Study, t *table.Table, from table.Selection, name string) (h *result.HardSet, err error) {
	screeners := t.Judges
	if len(from.Judges) == 0 {
		screeners = independentJudges(t)
	}
	if err := checkMining(name, screeners); err != nil {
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
		if h, err = set.report(tx); err == nil && !slices.EqualFunc(set.members, members, sameMember) {
			h.Warnings.Addf("set_frozen", "%s keeps the %d candidates that it was mined with; the labels and verdicts as they are now give %d, which --name NEW stores", set.Name, len(set.members), len(members))
		}
		return err
	})
	return h, err
}

func checkMining(name string, screeners []*table.Judge) error {
	if len(screeners) == 0 {
		return bad.Errorf(`there are no verdicts to screen with: get some with "overrule judge", or import a table of them`)
	}
	return checkSetName(name)
}

func checkSetName(name string) error {
	if name != "" && !setName.MatchString(name) {
		return bad.Errorf("%q cannot name a set: use letters, digits and _ . + : -", name)
	}
	return nil
}

func screen(t *table.Table, screeners []*table.Judge) (d miningDesign, members []study.Member) {
	d.Screeners = map[string]string{}
	for _, j := range screeners {
		d.Screeners[j.Name.String()] = j.Identity
	}
	for row, id := range t.Stored {
		m, answered := study.Member{Run: id, Passed: t.Passed[row]}, false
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
		if slices.Sort(m.SelectedBy); m.SelectedBy != nil {
			members = append(members, m)
		}
	}
	return d, members
}

func sameMember(a, b study.Member) bool {
	return a.Run == b.Run && slices.Equal(a.SelectedBy, b.SelectedBy)
}

func minedBefore(tx *study.Tx, d miningDesign, name string) (storedSet, bool, error) {
	sets, err := hardSets(tx)
	for _, set := range sets {
		a, b := set.design.From, d.From
		sameRuns := a.Set == b.Set && a.Split == b.Split && maps.EqualFunc(a.Where, b.Where, slices.Equal)
		if cmp.Or(name, set.Name) == set.Name && sameRuns && maps.Equal(set.design.Screeners, d.Screeners) {
			return set, true, err
		}
	}
	return storedSet{}, false, err
}

func storeMined(tx *study.Tx, d miningDesign, members []study.Member, name string) (set storedSet, err error) {
	set = storedSet{Set: study.Set{Kind: study.HardSet}, design: d, members: members}
	if len(members) == 0 {
		return set, nil
	}
	text, err := json.Marshal(d, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return set, err
	}
	if set.Design, set.Name = string(text), name; name == "" {
		if set.Name, err = freeName(tx, "hard"); err != nil {
			return set, err
		}
	}
	set.ID, err = tx.AddSet(set.Set, members)
	return set, err
}

// freeName is stem, or stem-2 and so on if that is taken.
func freeName(tx *study.Tx, stem string) (string, error) {
	sets, err := tx.Sets()
	name := stem
	for n := 2; slices.ContainsFunc(sets, func(set study.Set) bool { return set.Name == name }); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name, err
}
