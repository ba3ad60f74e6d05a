package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/judge"
)

// Board is the reviewers of one audit.
type Board []*reviewer

// NewBoard describes the named reviewers, or all that are declared. Fewer than
// three families are bad input, unless that is allowed.
func NewBoard(
	ctx context.Context, c *config.Config, names []string, env judge.Env, allowFew bool,
) (board Board, err error) {
	declared := slices.Sorted(maps.Keys(c.Reviewers))
	if len(declared) == 0 {
		return nil, bad.At(c.Path(), 0, `no reviewer is declared: `+
			`add models of three families under "reviewers", as you would judges`)
	}
	if len(names) == 0 {
		names = declared
	}
	for _, name := range names {
		spec, known := c.Reviewers[name]
		if !known {
			return nil, bad.At(c.Path(), 0, "there is no reviewer %q; the reviewers are: %s",
				name, strings.Join(declared, ", "))
		}
		r, err := newReviewer(ctx, name, spec, env, prompt("review.md"))
		if err != nil {
			return nil, err
		}
		same := func(other *reviewer) bool { return other.Identity == r.Identity }
		if !slices.ContainsFunc(board, same) {
			board = append(board, r)
		}
	}
	if allowFew {
		return board, nil
	}
	return board, board.checkFamilies(c)
}

func (b Board) checkFamilies(c *config.Config) error {
	var ballots []ledger.Ballot
	var described []string
	for _, r := range b {
		ballots = append(ballots, ledger.Ballot{Reviewer: r.Reviewer, Vote: ledger.Genuine})
		described = append(described, r.Name+" is of "+cmp.Or(r.Family, "no known family"))
	}
	if ledger.Families(ballots) >= ledger.LeastFamilies {
		return nil
	}
	return c.Errorf([]string{"reviewers"},
		"an audit takes reviewers of three model families, and %s: "+
			"declare more, set family where the model's name does not show it, "+
			"or give --allow-few-families",
		strings.Join(described, ", "))
}
