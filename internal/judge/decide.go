package judge

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/judge/evidence"
)

// maxReasonBytes bounds the stored reason. The whole reply is kept as a blob.
const maxReasonBytes = 2000

// declined says why a judge will never be asked about a run. The trial is then not due.
type declined struct {
	cause  verdict.Cause
	reason string
}

func (d declined) Error() string { return d.reason }

// Trial is what sets one trial apart from a lone one that is tried for the first time.
type Trial struct {
	// Repeats means that other trials on the same run are made within minutes.
	Repeats bool
	// First is the answer that the first of two calls has already had, if any.
	First *verdict.FirstAnswer
	// KeepFirst, if set, is given a new first answer before the second call is made.
	KeepFirst func(verdict.FirstAnswer)
}

// Decide judges one run, whose screenshots and files are in blobs, and puts the
// prompt and the reply there. Whatever goes wrong with this run alone is a
// missing verdict. An error means that ctx ended or that no later call will do
// better; the attempt then still holds what was spent.
func (j *Judge) Decide(
	ctx context.Context, content *run.Content, blobs blob.Store,
) (verdict.Attempt, error) {
	return j.DecideTrial(ctx, content, blobs, Trial{})
}

// DecideTrial is Decide, with less to pay where the trial allows it.
func (j *Judge) DecideTrial(
	ctx context.Context, content *run.Content, blobs blob.Store, trial Trial,
) (verdict.Attempt, error) {
	e, err := j.Evidence(content, blobs)
	if err != nil {
		return notAsked(err), nil
	}
	attempt, err := j.decide(ctx, e, blobs, trial)
	attempt.Evidence = e.Hash
	if e.Cut.Any() {
		attempt.Flags |= verdict.EvidenceCut
	}
	if f, ok := j.method.(flagger); ok {
		attempt.Flags |= f.flags(e)
	}
	if len(attempt.Reason) > maxReasonBytes {
		attempt.Reason = attempt.Reason[:maxReasonBytes] + "…"
	}
	attempt.Reason = strings.ToValidUTF8(attempt.Reason, "")
	return attempt, err
}

// Declines says why the judge will not be asked about a run, or is nil.
func (j *Judge) Declines(content *run.Content) error {
	switch {
	case j.SelfReports():
		return nil
	case len(content.Broken) > 0:
		lost := strings.Join(content.Broken, "; ")
		return declined{verdict.BrokenEvidence, "part of the run is lost: " + lost}
	case !content.Recorded():
		return declined{verdict.Skipped, "nothing is recorded of the run"}
	case !j.Spec.Sees() && content.Screenshots() > 0:
		return declined{verdict.Skipped, "the run has screenshots, and the judge has vision: false"}
	}
	return nil
}

// Evidence is what the judge may see of a run.
func (j *Judge) Evidence(content *run.Content, blobs blob.Getter) (*evidence.Evidence, error) {
	if err := j.Declines(content); err != nil {
		return nil, err
	}
	if j.SelfReports() {
		content = &run.Content{Claim: content.Claim}
	}
	return evidence.Build(content, blobs, j.options)
}

// notAsked is the attempt on a run that was declined, or whose evidence is broken.
func notAsked(err error) verdict.Attempt {
	if d, ok := errors.AsType[declined](err); ok {
		return freeAttempt(verdict.Absent(d.cause, d.reason))
	}
	return Lost(err)
}

// Lost is the attempt on a run whose evidence cannot be read. The trial stays
// due, since a lost blob can be put back.
func Lost(err error) verdict.Attempt {
	attempt := freeAttempt(verdict.Absent(verdict.BrokenEvidence, err.Error()))
	attempt.Retry = true
	return attempt
}

func freeAttempt(v verdict.Verdict) verdict.Attempt {
	return verdict.Attempt{Verdict: v, Usage: verdict.Free()}
}

func (j *Judge) decide(
	ctx context.Context, e *evidence.Evidence, blobs blob.Store, trial Trial,
) (verdict.Attempt, error) {
	if j.builtIn != nil {
		return freeAttempt(j.builtIn.decide(e)), nil
	}
	packet, err := j.method.packet(e)
	if err != nil {
		return notAsked(err), nil
	}
	packet, reply, err := j.send(ctx, e, packet, trial)
	attempt := j.AttemptOf(reply, err)
	if attempt.Cause == "" {
		attempt.Verdict = j.inRange(j.verdictIn(reply))
	}
	if failed := storeBlobs(&attempt, packet, reply, blobs); failed != nil {
		return attempt, fmt.Errorf("keeping the prompt and the reply: %w", failed)
	}
	return attempt, err
}

// verdictIn reads a program's answer as it was printed. A variable that only sounds like a secret
// may hold a criterion's name or a score's digits, and taking that out must not change the verdict.
func (j *Judge) verdictIn(reply ask.Reply) verdict.Verdict {
	redacted := j.method.read(reply.Text)
	if reply.Unredacted == "" {
		return redacted
	}
	v := j.method.read(reply.Unredacted)
	if v.Outcome == verdict.Missing || v.Outcome == redacted.Outcome {
		// A reason may quote only the start of a secret, which could not be found afterwards.
		v.Reason = redacted.Reason
	} else {
		v.Reason = ask.EnvironmentRedactor()(v.Reason)
	}
	return v
}

// inRange never clamps: a score outside the range means that the scale was misread.
func (j *Judge) inRange(v verdict.Verdict) verdict.Verdict {
	if r := j.Spec.Range; r != nil && v.Score != nil && (*v.Score < r[0] || *v.Score > r[1]) {
		reason := fmt.Sprintf("the score %v is outside the range %v to %v", *v.Score, r[0], r[1])
		return verdict.Absent(verdict.OutOfRange, reason)
	}
	return v
}
