// Package claimreader has a model or a command read an agent's claim from its final
// message. It sees that message and the instruction, and nothing else of the run.
package claimreader

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/base/process"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask"
)

//go:embed prompt.txt
var promptFile string

// prompt is part of every reader's identity, so it must not vary with a checkout's line endings.
var prompt = strings.TrimSpace(strings.ReplaceAll(promptFile, "\r\n", "\n"))

// Reader is a declared model or command.
type Reader struct {
	Name string
	// identity changes with anything that can change an answer.
	identity string
	// judge describes the reader's model or command, and knows its price.
	judge *judge.Judge
	env   judge.Env
}

// New finds a name among the readers, then the judges, then the reviewers. It needs no key.
func New(ctx context.Context, c *config.Config, name string, env judge.Env) (*Reader, error) {
	declared := map[string]config.JudgeSpec{}
	for _, section := range []map[string]config.JudgeSpec{c.Reviewers, c.Judges, c.Readers} {
		maps.Copy(declared, section)
	}
	spec, known := declared[name]
	if !known {
		return nil, bad.At(c.Path(), 0, `there is no reader %q: declare it under "readers" `+
			`as you would a judge; the names here are: %s`,
			name, cmp.Or(strings.Join(slices.Sorted(maps.Keys(declared)), ", "), "none"))
	}
	if kind := spec.KindName(); kind != config.KindModel && kind != config.KindCommand {
		return nil, bad.At(c.Path(), 0,
			"%s is of kind %s, and a reader is a model or a command", name, kind)
	}
	spec.Prompt, spec.Reply = "", config.Reply{}
	described, err := judge.New(ctx, verdict.NameOf(name), spec, env)
	if err != nil {
		return nil, err
	}
	// A judge's own prompt and evidence play no part in a reading.
	settings := maps.Clone(described.Settings)
	delete(settings, "evidence_version")
	settings["prompt"] = prompt
	identity := blob.Hash(fmt.Appendf(nil, "%q", settings))
	return &Reader{Name: name, identity: identity, judge: described, env: env}, nil
}

func (r *Reader) open(ctx context.Context) (ask.Asker, error) {
	if r.judge.Spec.Kind != config.KindCommand {
		return judge.Asker(ctx, r.judge.Spec, r.env)
	}
	p := program{
		Command: process.Command{Args: r.judge.Spec.Command, Dir: r.env.Dir},
		timeout: r.judge.Spec.Timeout.Or(10 * time.Minute),
	}
	if _, err := p.Find(); err != nil {
		return nil, bad.Errorf("%s: %w", r.Name, err)
	}
	return p, nil
}

// program is given the JSON alone, on standard input.
type program struct {
	process.Command
	timeout time.Duration
}

func (p program) Ask(ctx context.Context, packet ask.Packet) (ask.Reply, error) {
	timed, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	p.Stdin = packet.Parts[0].Text + "\n"
	printed, err := process.Run(timed, p.Command)
	if err != nil {
		return ask.Reply{Cause: verdict.Error, Detail: err.Error(), Retry: true}, ctx.Err()
	}
	return ask.Reply{Text: printed}, nil
}

func packetFor(content *run.Content) (ask.Packet, error) {
	text, err := json.Marshal(struct {
		Instruction  string `json:"instruction"`
		FinalMessage string `json:"final_message"`
	}{content.Instruction, content.FinalMessage}, jsontext.AllowInvalidUTF8(true))
	return ask.Packet{System: prompt, Parts: []ask.Part{{Text: string(text)}}}, err
}
