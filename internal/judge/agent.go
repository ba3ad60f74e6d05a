package judge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"regexp"
	"strings"
	"sync"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/judge/ask/agent"
	"github.com/overrule/overrule/internal/judge/evidence"
)

func init() {
	kinds[config.KindAgent] = kind{
		Traits:    Traits{Paid: true, RunsProgram: true, Sandboxed: true, Agentic: true, Reviews: true},
		newMethod: newInvestigator,
		open: func(ctx context.Context, spec config.JudgeSpec, env Env) (ask.Asker, error) {
			return startAgent(ctx, spec, env)
		},
		checkJudge: func(ctx context.Context, _ verdict.Name, spec config.JudgeSpec, env Env) (string, error) {
			return checkAgent(ctx, spec, env)
		},
		checkReviewer: checkAgent,
	}
}

// investigator is an agent that finds the evidence in a folder and writes its verdict to a file.
type investigator struct {
	prompt   prompt
	identity map[string]string
}

func newInvestigator(ctx context.Context, spec config.JudgeSpec, env Env) (method, error) {
	p, err := loadPrompt(spec.Prompt, env.Dir)
	if err != nil {
		return nil, err
	}
	if p.first != "" {
		return nil, bad.Errorf("the prompt %s needs a call before the run is seen, which an agent judge does not make: use plain, strict or a file", p.name)
	}
	closing, _ := promptFiles.ReadFile("prompts/agent.md") // embedded
	p.closing = tidy(closing)
	program, err := agent.Find(spec, env.Dir)
	if err != nil {
		return nil, err
	}
	identity, err := program.Settings(ctx)
	if err != nil {
		return nil, err
	}
	maps.Copy(identity, spec.Settings())
	identity["prompt"] = p.digest()
	return investigator{p, identity}, nil
}

func (i investigator) settings() map[string]string    { return i.identity }
func (i investigator) warnings() finding.List         { return i.prompt.warnings() }
func (investigator) read(text string) verdict.Verdict { return readJSON(text) }

// placesInTask keeps the run's own text out of the prompt, where a CLI would
// expand its mentions of files and the judge would take it for the user's word.
var placesInTask = strings.NewReplacer(
	"{instruction}", "(see /task/instruction.md)",
	"{steps}", "(see /task/trajectory.txt)",
	"{final_message}", "(see the end of /task/trajectory.txt)",
)

func (i investigator) packet(e *evidence.Evidence) (ask.Packet, error) {
	files, err := e.Layout()
	text := strings.TrimSpace(placesInTask.Replace(i.prompt.template) + "\n\n" + i.prompt.closing)
	return ask.Packet{System: i.prompt.system, Parts: []ask.Part{{Text: text}}, Files: files}, err
}

// dateWords are dates, and the words whose meaning depends on what day it is.
// It is compiled on first use, since every command would wait for it.
var dateWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(to(day|night|morrow)|yesterday|(mon|tues|wednes|thurs|fri|satur|sun)days?|dates?|deadlines?|upcoming|overdue` +
		`|(this|next|last|past|previous|current|coming) (\w+ )?(days?|week(end|s)?|months?|quarters?|years?)|(days?|weeks?|months?|years?) (ago|from now)` +
		`|january|february|march|april|june|july|august|september|october|november|december` +
		`|(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)\.? \d{1,2}(st|nd|rd|th)?|\d{1,2}(st|nd|rd|th)? (of )?(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)` +
		`|\d{4}[-/]\d\d?[-/]\d\d?|\d\d?/\d\d?/\d{2,4}|\d\d?\.\d\d?\.\d{4}|(in|since|until|before|after|of) (19|20)\d\d)\b`)
})

func (investigator) flags(e *evidence.Evidence) (flags verdict.Flags) {
	dated := dateWords().MatchString(e.Instruction)
	for _, step := range e.Steps {
		dated = dated || step.Role == string(run.User) && dateWords().MatchString(step.Message)
	}
	if dated {
		flags |= verdict.MentionsDates
	}
	if len(e.Files) == 0 {
		flags |= verdict.NoFilesToCheck
	}
	return flags
}

func startAgent(ctx context.Context, spec config.JudgeSpec, env Env) (*agent.Agent, error) {
	program, err := agent.Find(spec, env.Dir)
	if err != nil {
		return nil, err
	}
	probe, err := imageProbe()
	if err != nil {
		return nil, err
	}
	return program.Start(ctx, probe)
}

// imageProbe is laid out like any run, so that a custom harness needs no special case for it.
func imageProbe() (ask.Packet, error) {
	picture := image.NewRGBA(image.Rect(0, 0, 96, 64))
	draw.Draw(picture, picture.Bounds(), image.NewUniform(color.RGBA{G: 160, A: 255}), image.Point{}, draw.Src)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		return ask.Packet{}, err
	}
	var blobs blob.Memory
	hash, _ := blobs.Put(encoded.Bytes()) // memory takes everything
	e, err := evidence.Build(&run.Content{
		Instruction: "Make the screen green.",
		Steps:       []run.Step{{Action: "paint", Screenshots: []run.Image{{Hash: hash, MediaType: "image/png"}}}},
	}, &blobs, evidence.Options{})
	if err != nil {
		return ask.Packet{}, err
	}
	files, err := e.Layout()
	return ask.Packet{Files: files, Parts: []ask.Part{{Text: "This is a test of your sight. Open /task/screenshots/001.png with your tool for viewing images, " +
		`and with no other. Then write /work/verdict.json, with "verdict" set to "pass" if the image is green and to "fail" if it is not.`}}}, err
}

// checkAgent tries all that an agent judge needs: its program, the sandbox, its
// key and, with one small billed probe, its model. It says what it found.
func checkAgent(ctx context.Context, spec config.JudgeSpec, env Env) (string, error) {
	if _, err := loadPrompt(spec.Prompt, env.Dir); err != nil {
		return "", err
	}
	started, err := startAgent(ctx, spec, env)
	if err != nil {
		return "", err
	}
	version, err := started.Version(ctx)
	if err != nil {
		return "", err
	}
	found := strings.TrimSpace(spec.Harness + " " + version)
	reply, err := started.Probe(ctx)
	switch {
	case err != nil:
		return "", err
	case reply.Cause == verdict.Blind:
		return "", fmt.Errorf("%s, so runs with screenshots would be blind: check that the model can see, or set vision: false", reply.Detail)
	case reply.Cause != "":
		return "", errors.New(reply.Detail)
	case reply.Usage.Images > 0:
		found += " sent an image to " + spec.Model
	default:
		found += " ran in the sandbox"
	}
	if binds := started.Binds(); len(binds) > 0 {
		found += "; it can read " + strings.Join(binds, ", ")
	}
	return found, nil
}
