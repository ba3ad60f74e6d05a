package judge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
)

// Asker opens a declared judge for packets of the caller's own.
func Asker(ctx context.Context, spec config.JudgeSpec, env Env) (ask.Asker, error) {
	k := kinds[spec.KindName()]
	switch {
	case !k.Reviews:
		return nil, errNoQuestions(spec)
	case k.openForQuestions != nil:
		return k.openForQuestions(ctx, spec, env)
	}
	return k.open(ctx, spec, env)
}

func errNoQuestions(spec config.JudgeSpec) error {
	return bad.Errorf("kind %s cannot be asked a question: use %s", spec.Kind, ReviewingKinds())
}

// ReviewingKinds names the kinds that have the trait Reviews, as "a, b or c".
func ReviewingKinds() string {
	names := slices.DeleteFunc(config.KindNames(), func(name string) bool {
		return !kinds[name].Reviews
	})
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// Guidance is the text of the judge's prompt file, and empty for a built-in prompt.
func (j *Judge) Guidance() (string, error) {
	p, err := loadPrompt(j.Spec.Prompt, j.env.Dir)
	return p.template, err
}

// Consult sends the packet that compose makes to an asker from Asker, and stores the
// prompt and the reply in blobs. If there is no answer, the attempt has a cause. An
// error means what it means from Decide.
func (j *Judge) Consult(
	ctx context.Context, asker ask.Asker, compose func() (ask.Packet, error), blobs blob.Putter,
) (answer string, _ verdict.Attempt, _ error) {
	packet, err := compose()
	if err != nil {
		return "", notAsked(err), nil
	}
	reply, err := asker.Ask(ctx, packet)
	attempt := j.AttemptOf(reply, err)
	if failed := storeBlobs(&attempt, packet, reply, blobs); failed != nil {
		return reply.Text, attempt, fmt.Errorf("keeping the prompt and the reply: %w", failed)
	}
	return reply.Text, attempt, err
}

// AttemptOf is what a call took, with the cause if it gave nothing to read.
func (j *Judge) AttemptOf(reply ask.Reply, err error) verdict.Attempt {
	attempt := verdict.Attempt{
		Usage: reply.Usage,
		Flags: reply.Flags,
		Retry: reply.Retry || err != nil,
	}
	if reply.Cause != "" {
		attempt.Verdict = verdict.Absent(reply.Cause, reply.Detail)
	} else if err != nil {
		attempt.Verdict = verdict.Absent(verdict.Error, err.Error())
	}
	price := j.Spec.PricePerCall
	if price != nil && attempt.Usage.CostUSD == nil && !attempt.Retry {
		attempt.Usage.CostUSD, attempt.Usage.UncachedCostUSD = price, price
	}
	return attempt
}
