package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/judge/evidence"
)

// maxReasonBytes is in bytes. The whole reply is kept as a blob.
const maxReasonBytes = 2000

// declined is a reason for which a judge will never rule on a run.
type declined struct {
	cause  verdict.Cause
	reason string
}

func (u declined) Error() string { return u.reason }

// Decide judges one run, whose screenshots and files are in blobs, and puts the
// prompt and the reply there. Whatever goes wrong with this run alone is a
// missing verdict. An error means that ctx ended or that no later call will do
// better; the attempt then still holds what was spent.
func (j *Judge) Decide(ctx context.Context, content *run.Content, blobs blob.Store) (verdict.Attempt, error) {
	e, err := j.evidence(content, blobs)
	if err != nil {
		return notAsked(err), nil
	}
	attempt := freeAttempt(verdict.Verdict{})
	if j.builtIn != nil {
		attempt.Verdict = j.builtIn.decide(e)
	} else if packet, unusable := j.method.packet(e); unusable != nil {
		attempt = notAsked(unusable)
	} else {
		attempt, err = j.ask(ctx, e, packet, blobs)
	}
	attempt.Evidence = e.Hash
	if e.Cut.Any() {
		attempt.Flags |= verdict.EvidenceCut
	}
	if f, flags := j.method.(flagger); flags {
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
		return declined{verdict.BrokenEvidence, "part of the run is lost: " + strings.Join(content.Broken, "; ")}
	case !content.Recorded():
		return declined{verdict.Skipped, "nothing is recorded of the run"}
	case !j.Spec.Sees() && content.Screenshots() > 0:
		return declined{verdict.Skipped, "the run has screenshots, and the judge has vision: false"}
	}
	return nil
}

func (j *Judge) evidence(content *run.Content, blobs blob.Getter) (*evidence.Evidence, error) {
	if err := j.Declines(content); err != nil {
		return nil, err
	}
	if j.SelfReports() {
		content = &run.Content{Claim: content.Claim}
	}
	return evidence.Build(content, blobs, j.options)
}

func notAsked(err error) verdict.Attempt {
	if u, final := errors.AsType[declined](err); final {
		return freeAttempt(verdict.Absent(u.cause, u.reason))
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
	return verdict.Attempt{Verdict: v, Usage: verdict.Usage{CostUSD: new(0.0), UncachedCostUSD: new(0.0)}}
}

func (j *Judge) ask(ctx context.Context, e *evidence.Evidence, packet ask.Packet, blobs blob.Store) (verdict.Attempt, error) {
	packet, reply, err := j.send(ctx, e, packet)
	attempt := j.AttemptOf(reply, err)
	if attempt.Cause == "" {
		attempt.Verdict = j.inRange(j.method.read(reply.Text))
	}
	if failed := storeBlobs(&attempt, packet, reply, blobs); failed != nil {
		return attempt, fmt.Errorf("keeping the prompt and the reply: %w", failed)
	}
	return attempt, err
}

// send returns the last packet that it sent, and one reply for all calls.
func (j *Judge) send(ctx context.Context, e *evidence.Evidence, packet ask.Packet) (ask.Packet, ask.Reply, error) {
	question := j.firstPacket(e)
	if question == nil {
		reply, err := j.asker.Ask(ctx, packet)
		return packet, reply, err
	}
	first, err := j.asker.Ask(ctx, *question)
	if err == nil && first.Cause == "" && strings.TrimSpace(first.Text) == "" {
		first.Cause, first.Detail = verdict.Unparsed, "the model wrote down nothing of what success requires"
	}
	if err != nil || first.Cause != "" {
		return *question, first, err
	}
	packet = withFirstAnswer(packet, first.Text)
	reply, err := j.asker.Ask(ctx, packet)
	reply.Usage = addUsage(first.Usage, reply.Usage)
	if reply.Logs == nil {
		reply.Logs = map[string][]byte{}
	}
	reply.Logs["first-prompt.txt"] = Transcribe(*question)
	return packet, reply, err
}

func (j *Judge) firstPacket(e *evidence.Evidence) *ask.Packet {
	if p, prefaces := j.method.(twoStep); prefaces {
		return p.firstPacket(e)
	}
	return nil
}

func withFirstAnswer(packet ask.Packet, notes string) ask.Packet {
	packet.Parts = slices.Clone(packet.Parts)
	packet.Parts[0].Text = "What you wrote down before you saw the run:\n\n" + strings.TrimSpace(notes) + "\n\n" + packet.Parts[0].Text
	return packet
}

func addUsage(first, last verdict.Usage) verdict.Usage {
	sum := func(a, b *float64) *float64 {
		if a == nil || b == nil {
			return nil
		}
		return new(*a + *b)
	}
	if last.CostUSD == nil && last.Tokens == (verdict.Tokens{}) && last.Finish == "" {
		// The second call was never answered, and the first is still paid for.
		last.CostUSD, last.UncachedCostUSD = new(0.0), new(0.0)
	}
	last.CostUSD, last.UncachedCostUSD = sum(first.CostUSD, last.CostUSD), sum(first.UncachedCostUSD, last.UncachedCostUSD)
	last.LatencyMS, last.Requests = first.LatencyMS+last.LatencyMS, first.Requests+last.Requests
	last.Tokens = first.Tokens.Plus(last.Tokens)
	return last
}

// inRange never clamps: a score outside the range means that the scale was misread.
func (j *Judge) inRange(v verdict.Verdict) verdict.Verdict {
	if r := j.Spec.Range; r != nil && v.Score != nil && (*v.Score < r[0] || *v.Score > r[1]) {
		return verdict.Absent(verdict.OutOfRange, fmt.Sprintf("the score %v is outside the range %v to %v", *v.Score, r[0], r[1]))
	}
	return v
}
