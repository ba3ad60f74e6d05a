package judge

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/process"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/judge/parse"
)

const (
	programTimeout = 10 * time.Minute
	// maxOutputBytes is how much of each of a program's streams is kept.
	maxOutputBytes = 1 << 20
)

// programAsker asks by running a command, unconfined, in the study's folder.
type programAsker struct {
	command process.Command
	timeout time.Duration
	redact  func(string) string
}

func openProgram(_ context.Context, spec config.JudgeSpec, env Env) (ask.Asker, error) {
	command := process.Command{Args: spec.Command, Dir: env.Dir}
	_, err := command.Find()
	if absent, ok := errors.AsType[*exec.Error](err); ok {
		err = bad.Errorf("the program %s cannot be run: %w", absent.Name, absent.Err)
	}
	if err != nil {
		return nil, err
	}
	return programAsker{command, spec.Timeout.Or(programTimeout), ask.EnvironmentRedactor()}, nil
}

// Ask writes the packet's one part to standard input.
func (p programAsker) Ask(ctx context.Context, packet ask.Packet) (ask.Reply, error) {
	timed, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	p.command.Stdin = packet.Parts[0].Text
	start := time.Now()
	out, err := process.Capture(timed, p.command, maxOutputBytes)
	if err != nil {
		return ask.Reply{}, err
	}
	reply, failure := printedReply(string(out.Stdout.Bytes), string(out.Stderr.Bytes), p.redact)
	reply.Usage.LatencyMS = time.Since(start).Milliseconds()

	switch {
	case out.Err != nil && ctx.Err() != nil:
		return reply, ctx.Err()
	case out.Err != nil && timed.Err() != nil:
		reply.Cause, reply.Retry = verdict.Timeout, true
		reply.Detail = fmt.Sprintf("the program did not end within %s", p.timeout)
	case out.Err != nil:
		said := p.redact(out.Stderr.LastLine())
		reply.Cause, reply.Retry = verdict.Error, true
		reply.Detail = strings.TrimSuffix(fmt.Sprintf("%v: %.300s", out.Err, said), ": ")
	case out.Stdout.Cut:
		reply.Cause = verdict.OutputCap
		reply.Detail = fmt.Sprintf("the program printed more than %d bytes", maxOutputBytes)
	case failure != "":
		reply.Cause, reply.Retry = verdict.Error, true
		reply.Detail = fmt.Sprintf("the program reports an error: %.300s", failure)
	}
	return reply, nil
}

// printedReply is what a user's program or function gave, with secrets taken out, and the error
// that it reports, if any.
func printedReply(
	printed, stderr string, redact func(string) string,
) (reply ask.Reply, failure string) {
	if reply.Text = redact(printed); reply.Text != printed {
		reply.Unredacted = printed
	}
	if stderr != "" {
		reply.Logs = map[string][]byte{"stderr.txt": []byte(redact(stderr))}
	}
	cost, failure := parse.CostAndError(printed)
	reply.Usage.CostUSD, reply.Usage.UncachedCostUSD = cost, cost
	return reply, redact(failure)
}
