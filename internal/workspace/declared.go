package workspace

import (
	"context"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
)

// ClaimMode says whether judges see the agent's claim.
type ClaimMode string

// The claim modes. Under ClaimBoth each judge is asked in both ways, as two judges.
const (
	ClaimShown  ClaimMode = "shown"
	ClaimHidden ClaimMode = "hidden"
	ClaimBoth   ClaimMode = "both"
)

// declaredJudges describes the judges of those names, or with none all in the config.
func (w *Workspace) declaredJudges(
	ctx context.Context, names []string, claim ClaimMode,
) (judges []*judge.Judge, err error) {
	c, err := w.Config()
	if err != nil {
		return nil, err
	}
	return w.judgesIn(ctx, c, names, claim)
}

// modelJudges describes a judge that flags declare. declare writes it into the config, and is nil
// if it is there already.
func (w *Workspace) modelJudges(
	ctx context.Context, m config.ModelJudge, claim ClaimMode,
) (judges []*judge.Judge, declare func() error, err error) {
	before, err := w.Config()
	if err != nil {
		return nil, nil, err
	}
	after, name, err := before.WithModel(m)
	if err != nil {
		return nil, nil, err
	}
	judges, err = w.judgesIn(ctx, after, []string{name}, claim)
	if err != nil || after == before {
		return judges, nil, err
	}
	m.Name = name
	added := "the judge " + name
	if _, declared := before.Judges[name]; declared {
		added = "the price of " + name
	}
	return judges, func() error {
		err := config.DeclareModel(w.Dir, m)
		if err == nil {
			w.Observer.Notef("Added %s to %s.", added, after.Path())
		}
		return err
	}, nil
}

func (w *Workspace) judgesIn(
	ctx context.Context, c *config.Config, names []string, claim ClaimMode,
) (judges []*judge.Judge, err error) {
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(c.Judges))
	}
	if len(names) == 0 {
		return nil, bad.At(c.Path(), 0,
			`no judge is declared: add an LLM judge with "overrule judge --model PROVIDER/NAME", `+
				`or take the agent at its word with "overrule judge %s", which needs no key`,
			verdict.SelfReport)
	}
	for _, name := range claim.variants(names) {
		j, err := judge.Named(ctx, c, name, w.JudgeEnv())
		if err != nil {
			return nil, err
		}
		judges = append(judges, j)
	}
	return judges, nil
}

// variants lists, without repeats, the judges that some names stand for in this mode.
func (mode ClaimMode) variants(names []string) (all []verdict.Name) {
	for _, text := range names {
		name := verdict.NameOf(text)
		variants := []verdict.Name{name, name.WithClaimHidden()}
		switch {
		case mode == ClaimShown || name.ClaimHidden() || mode == ClaimBoth && name.IsSelfReport():
			variants = variants[:1]
		case mode == ClaimHidden:
			variants = variants[1:]
		}
		for _, variant := range variants {
			if !slices.Contains(all, variant) {
				all = append(all, variant)
			}
		}
	}
	return all
}
