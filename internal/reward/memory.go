package reward

import (
	"context"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/data/verdict"
)

const (
	// bodiesHeld is how many requests of the largest size may be in memory at once.
	bodiesHeld = 16
	// smallBody is the size up to which a request may use the room kept for small ones.
	smallBody = 1 << 20
	// smallRoom is that room, so that large uploads cannot lock everyone else out.
	smallRoom = 32 << 20
	// answerBytes is the room kept for an answer, beside the ids that it repeats.
	answerBytes = 8 << 10
	// maxReasonBytes bounds a reason that quotes the run. A judge's own is shorter.
	maxReasonBytes = 4 << 10
	// workMemory is shared by the runs that are being decoded and judged.
	workMemory = 768 << 20
	// keptMemoryPerByte is for a kept run's encoded copy, and the buffer in which it grows.
	keptMemoryPerByte = 4
	// otherMemory is for the program itself, its connections, and garbage.
	otherMemory = 224 << 20
)

// StreamMemory is what [Rewarder.Stream] needs at most, in bytes: beside the runs at work,
// it holds the pieces of the next line and that line itself.
const StreamMemory = workMemory + 2*input.MaxLine + otherMemory

// Limits bound what a server takes on.
type Limits struct {
	// RequestBytes is the size of the largest body.
	RequestBytes int64 `json:"request_bytes"`
	// Pending is how many runs may be under way or waiting for a call.
	Pending int64 `json:"pending"`
}

// Memory is what a server with these limits needs at most, in bytes.
func (l Limits) Memory() int64 { return l.requestMemory() + workMemory + otherMemory }

// requestMemory is shared by bodies and answers, from the first byte read to the last written.
func (l Limits) requestMemory() int64 {
	return max(bodiesHeld*l.RequestBytes, 2*l.Pending*answerBytes+l.RequestBytes) + smallRoom
}

// workBudget shares out workMemory, first come first served.
type workBudget struct {
	free *semaphore.Weighted
	// keeping means that any run may also have to be encoded for the study.
	keeping bool
}

func (r *Rewarder) newWorkBudget() workBudget {
	return workBudget{semaphore.NewWeighted(workMemory), r.keeper != nil}
}

// reserve waits until there is room for a run. One that needs it all is worked on alone.
func (b workBudget) reserve(ctx context.Context, s size) (release func(), err error) {
	need := s.memory()
	if b.keeping && need > 0 {
		need += int64(s.bytes) * keptMemoryPerByte
	}
	need = min(need, workMemory)
	if err := b.free.Acquire(ctx, need); err != nil {
		return nil, err
	}
	return func() { b.free.Release(need) }, nil
}

// answerWithin is [Rewarder.Answer] for a run of that size, unless it is over a limit.
func (r *Rewarder) answerWithin(
	ctx context.Context, data []byte, s size, decode decoder,
) (answer Answer) {
	verdicts := r.streak.begin()
	defer func() { r.streak.end(data, &answer, verdicts, ctx.Err() != nil) }()
	if err := s.check(); err != nil {
		return r.unasked(invalidRun, err)
	}
	answer = r.answerAs(ctx, data, decode)
	answer.Reason = shortened(answer.Reason)
	for i := range answer.Trials {
		answer.Trials[i].Reason = shortened(answer.Trials[i].Reason)
		answer.Trials[i].attempt = verdict.Attempt{} // its reason may be as long
	}
	return answer
}

// unasked is the answer for a run that was never decoded.
func (r *Rewarder) unasked(cause verdict.Cause, err error) Answer {
	answer := Answer{Card: r.Card, CostUSD: new(0.0)}
	answer.withhold(cause, err.Error(), cause != invalidRun)
	return answer
}

func shortened(reason string) string {
	if len(reason) <= maxReasonBytes {
		return reason
	}
	return strings.ToValidUTF8(reason[:maxReasonBytes], "") + "…"
}
