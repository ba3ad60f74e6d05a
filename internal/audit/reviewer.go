package audit

import (
	"context"
	"embed"
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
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
func newReviewer(
	ctx context.Context, name string, spec config.JudgeSpec, env judge.Env, system string,
) (*reviewer, error) {
	if spec.Kind == config.KindReward {
		return nil, bad.Errorf(
			"%s is of kind reward, which cannot be asked a question: use model, command or agent",
			name)
	}
	j, err := judge.New(ctx, verdict.NameOf(name), spec, env)
	if err != nil {
		return nil, err
	}
	family := strings.ToLower(strings.TrimSpace(j.Family))
	return &reviewer{judge: j, env: env, system: system, Reviewer: ledger.Reviewer{
		Name: name, Family: family, Model: j.Model, Program: programOf(j.JudgeInfo),
		Identity: blob.Hash(fmt.Appendf(nil, "%q", []string{j.Identity, family, system})),
	}}, nil
}

func (r *reviewer) wrote(review ledger.Review) bool { return review.Identity == r.Identity }

func (r *reviewer) isAgent() bool { return r.judge.Kind == config.KindAgent }
