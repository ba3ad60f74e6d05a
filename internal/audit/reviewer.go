package audit

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/study"
)

//go:embed prompts
var prompts embed.FS

func prompt(name string) string {
	text, _ := prompts.ReadFile("prompts/" + name) // embedded
	return strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n"))
}

// reviewer is a declared model, command or agent that an audit puts questions to.
type reviewer struct {
	ledger.Reviewer
	judge *judge.Judge
	env   judge.Env
	// system is what it is told before every question.
	system string
}

// newReviewer needs no key.
func newReviewer(ctx context.Context, name string, spec config.JudgeSpec, env judge.Env, system string) (*reviewer, error) {
	if spec.Kind == config.KindReward {
		return nil, bad.Errorf("%s is of kind reward, which cannot be asked a question: use model, command or agent", name)
	}
	j, err := judge.New(ctx, verdict.NameOf(name), spec, env)
	if err != nil {
		return nil, err
	}
	family := strings.ToLower(strings.TrimSpace(j.Family))
	return &reviewer{judge: j, env: env, system: system, Reviewer: ledger.Reviewer{
		Name: name, Family: family, Model: j.Model, Program: study.ProgramOf(j.JudgeInfo),
		Identity: blob.Hash(fmt.Appendf(nil, "%q", []string{j.Identity, family, system})),
	}}, nil
}

func (c *reviewer) isAgent() bool { return c.judge.Kind == config.KindAgent }

// Board is the reviewers of one audit.
type Board []*reviewer

// NewBoard describes the named reviewers, or all that are declared. Fewer than
// three families are bad input, unless that is allowed.
func NewBoard(ctx context.Context, c *config.Config, names []string, env judge.Env, allowFew bool) (board Board, err error) {
	declared := slices.Sorted(maps.Keys(c.Reviewers))
	if len(declared) == 0 {
		return nil, bad.At(c.Path(), 0, `no reviewer is declared: add models of three families under "reviewers", as you would judges`)
	}
	if len(names) == 0 {
		names = declared
	}
	for _, name := range names {
		spec, known := c.Reviewers[name]
		if !known {
			return nil, bad.At(c.Path(), 0, "there is no reviewer %q; the reviewers are: %s", name, strings.Join(declared, ", "))
		}
		r, err := newReviewer(ctx, name, spec, env, prompt("review.md"))
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(board, func(other *reviewer) bool { return other.Identity == r.Identity }) {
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
	return c.Errorf([]string{"reviewers"}, "an audit takes reviewers of three model families, and %s: declare more, set family where the model's name does not show it, or give --allow-few-families",
		strings.Join(described, ", "))
}
