package agent

import (
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/judge/ask/gateway"
)

// imageCheck is what is known of whether the harness lets an image through.
type imageCheck struct {
	probe   ask.Packet
	probing singleflight.Group
	// known is nil until a probe has ended. Its reply has no cause if images get through.
	known atomic.Pointer[ask.Reply]
}

// checkImages returns a reply with a cause unless an image reaches the model. Only
// the caller that ran the probe gets its usage and logs, so that they count once.
func (a *Agent) checkImages(ctx context.Context) (ask.Reply, error) {
	own := ask.Reply{Usage: verdict.Free()}
	shared, err, _ := a.imageCheck.probing.Do("", func() (any, error) {
		if known := a.imageCheck.known.Load(); known != nil {
			return *known, nil
		}
		reply, err := a.probe(ctx)
		own = reply
		return reply, err
	})
	found := shared.(ask.Reply)
	own.Cause, own.Detail, own.Retry = found.Cause, found.Detail, found.Retry
	return own, err
}

func (a *Agent) probe(ctx context.Context) (ask.Reply, error) {
	trial := a.run(ctx, a.imageCheck.probe, gateway.ModelCall.SentImage)
	ended, err := trial.reply()
	reply := ask.Reply{Usage: ended.Usage, Logs: map[string][]byte{}}
	for name, log := range ended.Logs {
		reply.Logs["probe-"+name] = log
	}
	switch {
	case trial.record.SentImage():
	case err == nil && (ended.Cause == "" || ended.Cause == verdict.Unparsed):
		reply.Cause = verdict.Blind
		reply.Detail = "asked to open one screenshot, " +
			a.spec.Harness + " sent no image to the model"
	default:
		// A probe that broke off shows nothing either way.
		reply.Cause, reply.Retry = ended.Cause, true
		reply.Detail = "in the image probe: " + ended.Detail
		return reply, err
	}
	a.imageCheck.known.Store(&ask.Reply{Cause: reply.Cause, Detail: reply.Detail})
	return reply, nil
}

// canSee is false for a program with no model: it sends no images, so there is nothing to probe.
func (a *Agent) canSee() bool { return a.spec.Model != "" && a.spec.Sees() }

// Probe is the smallest proof that the agent works. The reply has no cause if an
// image reached the model or, for an agent that does not see, if it wrote an answer.
func (a *Agent) Probe(ctx context.Context) (ask.Reply, error) {
	if a.canSee() {
		return a.checkImages(ctx)
	}
	const task = `This is a test. Write {"verdict":"pass"} to /work/` + answerFile + " and stop."
	packet := ask.Packet{Files: a.imageCheck.probe.Files, Parts: []ask.Part{{Text: task}}}
	if a.spec.Model != "" {
		packet.Files = slices.DeleteFunc(slices.Clone(packet.Files), isScreenshot)
	}
	return a.run(ctx, packet, nil).reply()
}
