package judge

import (
	"context"
	"fmt"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
)

// Check proves that a declared judge works, with the smallest call that its kind
// allows. The call is billed, and nothing is stored. Check says what it found.
func Check(ctx context.Context, name verdict.Name, spec config.JudgeSpec, env Env) (string, error) {
	k, err := kindOf(name, spec)
	if err != nil {
		return "", err
	}
	return k.checkJudge(ctx, name, spec, env)
}

// CheckReviewer is Check for a declaration that is asked an audit's questions.
func CheckReviewer(ctx context.Context, spec config.JudgeSpec, env Env) (string, error) {
	k := kinds[spec.KindName()]
	if !k.Reviews {
		return "", errNoQuestions(spec)
	}
	return k.checkReviewer(ctx, spec, env)
}

func (j *Judge) decideTinyRun(ctx context.Context) (string, error) {
	if err := j.Open(ctx); err != nil {
		return "", err
	}
	attempt, err := j.Decide(ctx, &run.Content{
		Instruction: "Turn the lamp on.", FinalMessage: "The lamp is on.", Claim: run.ClaimSuccess,
		Steps: []run.Step{{Action: "press the switch", Observation: "lamp: on"}},
	}, &blob.Memory{})
	if err == nil && attempt.Outcome == verdict.Missing {
		err = fmt.Errorf("no verdict on a run of one step (%s): %s", attempt.Cause, attempt.Reason)
	}
	return "gave a verdict on a run of one step", err
}
