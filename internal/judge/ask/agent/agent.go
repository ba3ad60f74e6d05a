// Package agent asks a vendor's CLI, or a user's own program, in a sandbox of
// its own for each packet. What it spent, saw and was told is taken from the
// gateway, never from what it prints.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/judge/ask/gateway"
	"github.com/overrule/overrule/internal/judge/ask/retry"
	"github.com/overrule/overrule/internal/judge/ask/sandbox"
)

const (
	// answerFile is what the agent writes in its working folder. Its content is the reply's Text.
	answerFile = "verdict.json"
	// promptFile, among the packet's files, holds the packet's text.
	promptFile = "prompt.md"
	// screenshotDir is where a packet's files count as screenshots. The images
	// among its parts are put there too.
	screenshotDir = "screenshots/"
)

// The names of a reply's logs.
const (
	TranscriptLog = "transcript.txt"
	stderrLog     = "stderr.txt"
	GatewayLog    = "gateway.jsonl"
)

// renamedSuffix ends the name of a file that the harness would otherwise obey.
const renamedSuffix = ".evidence.txt"

// maxArgumentBytes is below the 128 KiB that Linux allows one argument.
const maxArgumentBytes = 100_000

// Agent is an ask.Asker.
type Agent struct {
	*Program
	gateway    *gateway.Gateway
	imageCheck imageCheck
}

// Start reads the key and checks that a sandbox starts. The probe is a small
// packet that has the agent open one screenshot; it is asked once, before the
// first packet that has any.
func (p *Program) Start(ctx context.Context, probe ask.Packet) (*Agent, error) {
	if err := sandbox.Check(ctx); err != nil {
		return nil, err
	}
	route := p.spec.Route()
	key, err := ask.Key(route.KeyEnv)
	if err != nil {
		return nil, err
	}
	models := map[string]*config.Price{}
	maps.Copy(models, p.spec.OtherModels)
	models[route.Model] = p.spec.Price
	g := &gateway.Gateway{
		Route:            route,
		Key:              key,
		APIs:             p.apis,
		Models:           models,
		OptionalRequests: p.harness.OptionalRequests,
		Requests:         cmp.Or(p.spec.Limits.Requests, gateway.DefaultRequests),
		Pace:             retry.New(0, p.spec.RequestsPerMinute),
	}
	return &Agent{Program: p, gateway: g, imageCheck: imageCheck{probe: probe}}, nil
}

// Ask runs one trial.
func (a *Agent) Ask(ctx context.Context, packet ask.Packet) (ask.Reply, error) {
	hasScreenshots := packet.Images() > 0 || slices.ContainsFunc(packet.Files, isScreenshot)
	if !hasScreenshots || !a.canSee() {
		return a.run(ctx, packet, nil).reply()
	}
	probed, err := a.checkImages(ctx)
	if err != nil || probed.Cause != "" {
		return probed, err
	}
	trial := a.run(ctx, packet, nil)
	reply, err := trial.reply()
	if reply.Cause == "" && !trial.record.SentImage() {
		reply.Flags |= verdict.DidNotLook
	}
	reply.Usage.AddSpending(probed.Usage)
	maps.Copy(reply.Logs, probed.Logs)
	return reply, err
}

func isScreenshot(file ask.File) bool { return strings.HasPrefix(file.Path, screenshotDir) }

// errEnough stops a probe as soon as it has shown what it tests.
var errEnough = errors.New("enough was seen")

// run runs the harness on a packet, until it ends or enough is true of one of its calls.
func (a *Agent) run(
	ctx context.Context, packet ask.Packet, enough func(gateway.ModelCall) bool,
) *trial {
	start := time.Now()
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	session := a.gateway.Open(ctx, stop)
	session.Watch = func(call gateway.ModelCall) {
		if enough != nil && enough(call) {
			stop(errEnough)
		}
	}
	files := layOut(packet, a.harness.InstructionFile)
	job := a.job(a.launch(promptArgument(string(files[promptFile]))))
	job.Task = files
	job.Gateway = session
	job.Answer = answerFile

	t := &trial{agent: a, limit: job.Limits.Time}
	t.result, t.err = sandbox.Run(running, job)
	t.record = session.Close()
	t.took = time.Since(start)
	t.interrupted = ctx.Err()
	return t
}

func layOut(packet ask.Packet, instructionFile string) map[string][]byte {
	files := map[string][]byte{}
	renamed := false
	for _, file := range packet.Files {
		if path.Base(file.Path) == instructionFile {
			file.Path += renamedSuffix
			renamed = true
		}
		files[file.Path] = file.Data
	}
	var prompt strings.Builder
	if packet.System != "" {
		prompt.WriteString(packet.System + "\n\n")
	}
	for i, part := range packet.Parts {
		prompt.WriteString(part.Text)
		if part.Image != nil {
			extension := path.Base(part.Image.MediaType)
			name := fmt.Sprintf("%spart-%03d.%s", screenshotDir, i+1, extension)
			files[name] = part.Image.Data
			fmt.Fprintf(&prompt, "[open the image %s/%s]\n", sandbox.TaskDir, name)
		}
	}
	if renamed {
		fmt.Fprintf(&prompt, "\n\nEach file that was named %s is shown to you as %[1]s%s.",
			instructionFile, renamedSuffix)
	}
	files[promptFile] = []byte(prompt.String())
	return files
}

// promptArgument is the prompt itself, unless a command line cannot carry it or
// a CLI would take it for a flag, a slash command or a mention of a file.
func promptArgument(prompt string) string {
	plainStart := strings.IndexFunc(prompt, unicode.IsLetter) == 0 && strings.Contains(prompt, " ")
	if plainStart && len(prompt) <= maxArgumentBytes && !strings.ContainsAny(prompt, "\x00@") {
		return prompt
	}
	return "Read all of " + sandbox.TaskDir + "/" + promptFile + " and do as it says."
}
