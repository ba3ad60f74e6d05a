package release

import (
	"cmp"
	"math"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/measure/stats"
)

// sureness ranks a label by its origin, and then by whether every reviewer confirmed it.
func (it *item) sureness() int {
	rank := map[label.Origin]int{label.Checked: 2, label.Given: 1}[it.checked.Origin] * 2
	votes := it.outcome.Votes
	dissents := func(b ledger.Ballot) bool { return b.Vote != ledger.Genuine }
	if len(votes) > 0 && !slices.ContainsFunc(votes, dissents) {
		rank++
	}
	return rank
}

// ties are what a run must not share with a run of the other part.
func (it *item) ties(sharedFiles bool) (ties []string) {
	if it.run.Task != "" {
		ties = append(ties, "task "+it.run.Task)
	} else if it.run.Instruction != "" {
		ties = append(ties, "instruction "+it.run.Instruction)
	}
	ties = append(ties, "run "+it.run.String())
	if it.run.Parent != nil {
		ties = append(ties, "run "+it.run.Parent.String())
	}
	if it.run.Recorded() {
		ties = append(ties, "blob "+it.content)
	}
	if sharedFiles {
		return ties
	}
	for _, step := range it.run.Steps {
		for _, image := range step.Screenshots {
			ties = append(ties, "blob "+image.Hash)
		}
	}
	for _, file := range it.run.Files {
		if file.Size > 0 {
			ties = append(ties, "blob "+file.Hash)
		}
	}
	return ties
}

// group is runs that go to one part together. It is as sure as its least sure label.
type group struct {
	items    []*item
	sureness int
	// lot is a seeded draw, which orders the groups that are equally sure.
	lot uint64
}

func groupsOf(items []*item, o Options) (groups []*group) {
	tied := map[string][]*item{}
	for _, it := range items {
		for _, tie := range it.ties(o.SharedFiles) {
			tied[tie] = append(tied[tie], it)
		}
	}
	placed := map[*item]bool{}
	for _, first := range items {
		g := &group{sureness: math.MaxInt, lot: math.MaxUint64}
		for reached := []*item{first}; len(reached) > 0; reached = reached[1:] {
			it := reached[0]
			if placed[it] {
				continue
			}
			placed[it] = true
			g.items = append(g.items, it)
			g.sureness = min(g.sureness, it.sureness())
			g.lot = min(g.lot, stats.Lot(o.Seed, "release", cmp.Or(it.run.Task, it.run.ID)))
			for _, tie := range it.ties(o.SharedFiles) {
				reached = append(reached, tied[tie]...)
				delete(tied, tie)
			}
		}
		if g.items != nil {
			groups = append(groups, g)
		}
	}
	return groups
}

// split makes the surest groups public until they hold their share of the runs.
// It holds out at least one group, unless the share is 1.
func split(items []*item, o Options) (public, heldOut []*item, err error) {
	if o.PublicShare == 1 {
		return items, nil, nil
	}
	groups := groupsOf(items, o)
	if len(groups) < 2 {
		return nil, nil, bad.Errorf("the set cannot be split, " +
			"since a task, a screenshot or a file ties each of its runs to the others: " +
			"give --public 1 to hold nothing out, " +
			"or --allow-shared-files if what they share is no secret")
	}
	slices.SortStableFunc(groups, func(a, b *group) int {
		return cmp.Or(b.sureness-a.sureness, cmp.Compare(a.lot, b.lot))
	})
	for i, g := range groups {
		if float64(len(public)) < o.PublicShare*float64(len(items)) && i < len(groups)-1 {
			public = append(public, g.items...)
		} else {
			heldOut = append(heldOut, g.items...)
		}
	}
	inOrder := func(a, b *item) int { return a.row - b.row }
	slices.SortFunc(public, inOrder)
	slices.SortFunc(heldOut, inOrder)
	return public, heldOut, nil
}
