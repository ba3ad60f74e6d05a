package judge

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
)

// A judge of kind python is a function in the Python process that started this one. It is
// given what a command is given, and its answer is read as a command's.
func init() {
	kinds[config.KindPython] = kind{
		Traits:     Traits{Paid: true},
		newMethod:  newFunctionMethod,
		open:       openFunction,
		checkJudge: checkFunction,
	}
}

// Functions are those that a Python process offers, by their fingerprints.
type Functions interface {
	Offers(fingerprint string) bool
	// Call fails only if ctx ends or the process has gone.
	Call(ctx context.Context, fingerprint, evidence string) (FunctionAnswer, error)
}

// FunctionAnswer is what one call of a function gave.
type FunctionAnswer struct {
	// Reply is as a command would print it, and empty if the function returned None.
	Reply string `json:"reply"`
	// Traceback is set if it raised an exception.
	Traceback string `json:"traceback"`
}

func newFunctionMethod(_ context.Context, spec config.JudgeSpec, _ Env) (method, error) {
	return commandMethod{
		identity: map[string]string{"function": spec.Fingerprint, "version": spec.Version},
		criteria: spec.Criteria, reader: programReader(spec.Criteria),
	}, nil
}

// NeedsPython reports whether the judge is a function that this process cannot call.
func (j *Judge) NeedsPython() bool { return j.Kind == config.KindPython && !j.env.offers(j.Spec) }

func (env Env) offers(spec config.JudgeSpec) bool {
	return env.Functions != nil && env.Functions.Offers(spec.Fingerprint)
}

type functionAsker struct {
	functions   Functions
	fingerprint string
	timeout     time.Duration
	redact      func(string) string
}

func openFunction(_ context.Context, spec config.JudgeSpec, env Env) (ask.Asker, error) {
	if !env.offers(spec) {
		return nil, bad.Errorf("it is a Python function, and only a Python process that has " +
			"that very function can call it: there, pass the function to Study.judge")
	}
	timeout := spec.Timeout.Or(programTimeout)
	return functionAsker{env.Functions, spec.Fingerprint, timeout, ask.EnvironmentRedactor()}, nil
}

func (f functionAsker) Ask(ctx context.Context, packet ask.Packet) (ask.Reply, error) {
	timed, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	start := time.Now()
	answer, err := f.functions.Call(timed, f.fingerprint, packet.Parts[0].Text)
	reply, failure := printedReply(answer.Reply, answer.Traceback, f.redact)
	reply.Usage.LatencyMS = time.Since(start).Milliseconds()

	switch {
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
		reply.Cause, reply.Retry = verdict.Timeout, true
		reply.Detail = fmt.Sprintf("the function did not return within %s", f.timeout)
	case err != nil:
		return reply, err
	case failure != "":
		reply.Cause, reply.Retry = verdict.Error, true
		reply.Detail = fmt.Sprintf("%.300s", failure)
	case reply.Text == "":
		reply.Cause, reply.Detail = verdict.Blank, "the function returned None or NaN"
	}
	return reply, nil
}

func checkFunction(context.Context, verdict.Name, config.JudgeSpec, Env) (string, error) {
	return "not tried: it is a function, which only Python can call", nil
}
