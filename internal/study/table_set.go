package study

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
)

// applySet limits a table of all runs to a set, with its weights and selectors.
// Of a hard set it gives the runs that an audit kept.
func (tx *Tx) applySet(t *table.Table, name string, shown []string) (limited *table.Table, err error) {
	if name == "" {
		limited, err = tx.withoutSet(t, shown)
	} else {
		limited, err = tx.withSet(t, name)
	}
	if err != nil {
		return nil, err
	}
	return limited, tx.disclose(limited)
}

// freshTrialsOf leaves the trials that count in a set, or in the whole study.
// It may be done ahead of applySet, for judges that are derived from others, such as panels.
func (tx *Tx) freshTrialsOf(t *table.Table, name string) error {
	if name == "" {
		return tx.dropFreshTrials(t)
	}
	set, err := tx.Set(strings.TrimSuffix(name, AllCandidates))
	if err != nil {
		return err
	}
	members, err := tx.membersIn(t, set)
	if err != nil {
		return err
	}
	if !set.IsHard(members) {
		err = tx.dropFreshTrials(t)
	}
	useFreshTrials(t, set, members)
	return err
}

func (tx *Tx) withSet(t *table.Table, name string) (*table.Table, error) {
	set, err := tx.Set(strings.TrimSuffix(name, AllCandidates))
	if err != nil {
		return nil, err
	}
	members, err := tx.membersIn(t, set)
	if err != nil {
		return nil, err
	}
	switch {
	case !set.IsHard(members):
		name, err = set.Name, tx.dropFreshTrials(t)
	case name != set.Name:
		t.Warnings.Addf(Unaudited, "these are all the candidates of %s, whatever an audit made of them: many an apparent judge error is a wrong label", set.Name)
	default:
		members, err = tx.keptMembers(set, members, &t.Warnings)
	}
	if err != nil {
		return nil, err
	}
	t = limitTo(t, set, members)
	t.Set = name
	return t, nil
}

// withoutSet keeps every run. Where tables brought weights, or else selectors,
// for all of them, those apply, so that the study scores as the tables did.
func (tx *Tx) withoutSet(t *table.Table, shown []string) (*table.Table, error) {
	sets, err := tx.Sets()
	if err != nil {
		return nil, err
	}
	if err := tx.dropFreshTrials(t); err != nil {
		return nil, err
	}
	warned, pools := map[string]bool{}, map[bool]*pool{true: {}, false: {}}
	for _, j := range t.Judges {
		warned[j.Name.String()] = len(shown) > 0 && !slices.Contains(shown, j.Name.String())
	}
	var unapplied finding.List
	for _, set := range slices.Backward(sets) {
		members, err := tx.membersIn(t, set)
		if err != nil {
			return nil, err
		}
		if set.Kind == HardSet || set.Kind == Sample {
			warnOfJudgesWithin(t, set, members, warned)
			continue
		}
		if !slices.ContainsFunc(members, func(m Member) bool { return m.Probability != nil || m.SelectedBy != nil }) {
			continue
		}
		if len(members) == t.Len() {
			t.Warnings.Add(unapplied...)
			return limitTo(t, set, members), nil
		}
		if p := pools[set.IsHard(members)]; p.add(members) == t.Len() {
			return limitTo(t, set, p.members(&t.Warnings)), nil
		}
		unapplied.Addf("set_not_applied", "%d of the %d runs were imported with weights or selectors, which apply only with --set %s", len(members), t.Len(), set.Name)
	}
	t.Warnings.Add(unapplied...)
	return t, nil
}

// pool joins imported sets, the latest first.
type pool struct {
	byRun     map[int64]Member
	reweighed map[int64]bool
}

// add returns how many runs the pool now holds.
func (p *pool) add(members []Member) int {
	if p.byRun == nil {
		p.byRun, p.reweighed = map[int64]Member{}, map[int64]bool{}
	}
	for _, m := range members {
		if later, has := p.byRun[m.Run]; !has {
			p.byRun[m.Run] = m
		} else if later.Probability != nil && m.Probability != nil && *later.Probability != *m.Probability {
			p.reweighed[m.Run] = true
		}
	}
	return len(p.byRun)
}

func (p *pool) members(warnings *finding.List) []Member {
	if len(p.reweighed) > 0 {
		warnings.Addf("weights_differ", "%d of the runs were imported with more than one inclusion probability; the latest counts", len(p.reweighed))
	}
	return slices.SortedFunc(maps.Values(p.byRun), func(a, b Member) int { return cmp.Compare(a.Run, b.Run) })
}

func warnOfJudgesWithin(t *table.Table, set Set, members []Member, warned map[string]bool) {
	for _, j := range t.Judges {
		if len(members) < t.Len() && !warned[j.Name.String()] && judgedOnly(j, members) {
			warned[j.Name.String()] = true
			t.Warnings.Addf("set_not_applied", "%s has judged only runs of the set %q, so its rates here are not those of all runs: add --set %s", j.Name, set.Name, set.Name)
		}
	}
}

// membersIn leaves out any run that was stored after t was read.
func (tx *Tx) membersIn(t *table.Table, set Set) ([]Member, error) {
	members, err := tx.Members(set.ID)
	return slices.DeleteFunc(members, func(m Member) bool { return rowOf(m.Run) >= t.Len() }), err
}

func judgedOnly(j *table.Judge, members []Member) bool {
	inside := 0
	for _, m := range members {
		from, to := j.Verdicts(rowOf(m.Run))
		inside += to - from
	}
	return inside > 0 && inside == len(j.Outcome)
}

func limitTo(all *table.Table, set Set, members []Member) *table.Table {
	useFreshTrials(all, set, members)
	rows := make([]int32, len(members))
	for i, m := range members {
		rows[i] = int32(rowOf(m.Run))
	}
	t := all.Take(rows)
	delete(t.Columns, table.Stratum)
	for row, m := range members {
		if m.Probability != nil {
			if t.Probability == nil {
				t.Probability = slices.Repeat([]float64{1}, t.Len())
			}
			t.Probability[row] = *m.Probability
		}
		if m.SelectedBy != nil {
			if t.SelectedBy == nil {
				t.SelectedBy = make([][]string, t.Len())
			}
			t.SelectedBy[row] = m.SelectedBy
		}
		setText(t, table.Stratum, row, m.Stratum)
	}
	return t
}
