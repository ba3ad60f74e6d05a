package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/procgroup"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
)

const (
	programTimeout = 10 * time.Minute
	// mostOutput is how much of each of a program's streams is kept, in bytes.
	mostOutput = 1 << 20
)

// program asks by running a command, unconfined, in the study's folder.
type program struct {
	path      string
	arguments []string
	dir       string
	timeout   time.Duration
}

func openProgram(_ context.Context, spec config.JudgeSpec, env Env) (ask.Asker, error) {
	dir, err := filepath.Abs(env.Dir)
	if err != nil {
		return nil, err
	}
	name := spec.Command[0]
	if isPath(name) {
		name = inDir(dir, name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return nil, bad.Errorf("the program %s cannot be run: %w", name, errors.Unwrap(err))
	}
	return program{path, spec.Command[1:], dir, spec.Timeout.Or(programTimeout)}, nil
}

// Ask writes the packet's one part to standard input.
func (p program) Ask(ctx context.Context, packet ask.Packet) (ask.Reply, error) {
	timed, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	var stdout, stderr tail
	cmd := exec.Command(p.path, p.arguments...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.dir, strings.NewReader(packet.Parts[0].Text), &stdout, &stderr
	cmd.WaitDelay = time.Second // for a child that outlives the program and holds its streams
	start := time.Now()
	group, err := procgroup.Start(cmd)
	if err != nil {
		return ask.Reply{}, err
	}
	spare := context.AfterFunc(timed, group.Kill)
	if err = cmd.Wait(); spare() {
		group.Release()
	}
	reply := ask.Reply{Text: string(stdout.data), Usage: verdict.Usage{LatencyMS: time.Since(start).Milliseconds()}}
	if len(stderr.data) > 0 {
		reply.Logs = map[string][]byte{"stderr.txt": stderr.data}
	}
	answer := answerObject(reply.Text)
	stated := cmp.Or(textOf(gjson.Get(answer, "cost_usd")), textOf(gjson.Get(lastLine(reply.Text), "cost_usd")))
	if cost := readScore(stated).Score; cost != nil && *cost >= 0 {
		reply.Usage.CostUSD, reply.Usage.UncachedCostUSD = cost, cost
	}
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		if stdout.cut {
			reply.Cause, reply.Detail = verdict.OutputCap, fmt.Sprintf("the program printed more than %d bytes", mostOutput)
		} else if failure := errorIn(answer); failure != "" {
			reply.Cause, reply.Detail, reply.Retry = verdict.Error, fmt.Sprintf("the program reports an error: %.300s", failure), true
		}
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case timed.Err() != nil:
		reply.Cause, reply.Detail, reply.Retry = verdict.Timeout, fmt.Sprintf("the program did not end within %s", p.timeout), true
	default:
		reply.Cause, reply.Retry = verdict.Error, true
		reply.Detail = strings.TrimSuffix(fmt.Sprintf("%v: %.300s", err, lastLine(string(stderr.data))), ": ")
	}
	return reply, nil
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// tail keeps the end of what is written to it.
type tail struct {
	data []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	if t.data = append(t.data, p...); len(t.data) > mostOutput {
		t.data, t.cut = t.data[len(t.data)-mostOutput:], true
	}
	return len(p), nil
}
