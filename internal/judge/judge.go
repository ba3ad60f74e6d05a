package judge

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/judge/evidence"
)

// Env is what a judge needs beside its declaration.
type Env struct {
	// Dir is the study's folder, which paths in the declaration are relative to.
	Dir       string
	Providers ask.Providers
	// Functions is nil unless this process was started by the Python package.
	Functions Functions

	// measured is the settings of the judge's stored verdicts, when only those are looked at.
	measured map[string]string
}

// Judge is a judge with its identity. After Open it can decide, and is then safe for
// concurrent use.
type Judge struct {
	verdict.JudgeInfo
	Spec   config.JudgeSpec
	Traits Traits
	// Warnings are about the declaration.
	Warnings finding.List

	env     Env
	options evidence.Options
	// Exactly one of method and builtIn is set.
	method  method
	builtIn *builtIn
	asker   ask.Asker
}

// New describes a declared judge, with the claim hidden if its name says so. It needs no key.
func New(ctx context.Context, name verdict.Name, spec config.JudgeSpec, env Env) (*Judge, error) {
	k, err := kindOf(name, spec)
	if err != nil {
		return nil, err
	}
	if spec.Criteria != nil {
		spec.Range = []float64{0, 1}
	}
	m, err := k.newMethod(ctx, spec, env)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name.Declared(), err)
	}
	j := &Judge{Spec: spec, Traits: k.Traits, env: env, method: m}
	j.options = evidence.Options{HideClaim: name.ClaimHidden(), Budget: budgetOf(spec)}
	if w, warns := m.(warner); warns {
		j.Warnings = w.warnings()
	}
	return j, j.describe(name, spec.KindName(), m.settings())
}

// Named describes the judge that a user names: one that the file declares or a built-in one.
func Named(ctx context.Context, c *config.Config, name verdict.Name, env Env) (*Judge, error) {
	if spec, declared := c.Judges[name.Declared()]; declared {
		return New(ctx, name, spec, env)
	}
	if b, known := builtIns[name.Declared()]; known {
		return b.judge(name)
	}
	names := slices.Concat(slices.Sorted(maps.Keys(c.Judges)), slices.Sorted(maps.Keys(builtIns)))
	return nil, bad.At(c.Path(), 0, "there is no judge %q; the judges are: %s",
		name.Declared(), strings.Join(names, ", "))
}

// Open reads the judge's key and finds its program. It makes no call.
func (j *Judge) Open(ctx context.Context) error {
	if j.builtIn != nil || j.asker != nil {
		return nil
	}
	asker, err := kinds[j.Kind].open(ctx, j.Spec, j.env)
	if err != nil {
		return fmt.Errorf("%s: %w", j.Name, err)
	}
	j.asker = asker
	return nil
}

// CheckEffort finds, with no key, an effort that Open would refuse. An agent's harness makes
// its own use of one.
func (j *Judge) CheckEffort() error {
	if err := j.Spec.CheckEffort(); err != nil && !j.Traits.Agentic {
		return bad.Errorf("%s: %w", j.Name, err)
	}
	return nil
}

func budgetOf(spec config.JudgeSpec) evidence.Budget {
	given := func(limit *int) int {
		if limit == nil {
			return 0
		}
		return *limit
	}
	e := spec.Evidence
	return evidence.Budget{
		TextBytes:   given(e.TextBytes),
		Screenshots: given(e.Screenshots),
		ImageSide:   given(e.ImageSide),
	}.WithDefaults()
}

// Redeclared describes the judge anew, from spec and from its files as they are now.
func (j *Judge) Redeclared(ctx context.Context, spec config.JudgeSpec) (*Judge, error) {
	return New(ctx, j.Name, spec, j.env)
}
