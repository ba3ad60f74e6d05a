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
	"strings"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/judge/evidence"
)

const imageProbeTask = `This is a test of your sight. ` +
	`Open /task/screenshots/001.png with your tool for viewing images, and with no other. ` +
	`Then write /work/verdict.json, ` +
	`with "verdict" set to "pass" if the image is green and to "fail" if it is not.`

// imageProbe is laid out like any run, so that a custom harness needs no special case for it.
func imageProbe() (ask.Packet, error) {
	picture := image.NewRGBA(image.Rect(0, 0, 96, 64))
	green := image.NewUniform(color.RGBA{G: 160, A: 255})
	draw.Draw(picture, picture.Bounds(), green, image.Point{}, draw.Src)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		return ask.Packet{}, err
	}
	var blobs blob.Memory
	hash, _ := blobs.Put(encoded.Bytes()) // Memory.Put never fails
	screenshots := []run.Image{{Hash: hash, MediaType: "image/png"}}
	e, err := evidence.Build(&run.Content{
		Instruction: "Make the screen green.",
		Steps:       []run.Step{{Action: "paint", Screenshots: screenshots}},
	}, &blobs, evidence.Options{})
	if err != nil {
		return ask.Packet{}, err
	}
	files, err := e.Layout()
	return ask.Packet{Files: files, Parts: []ask.Part{{Text: imageProbeTask}}}, err
}

func checkAgentJudge(
	ctx context.Context, _ verdict.Name, spec config.JudgeSpec, env Env,
) (string, error) {
	return checkAgent(ctx, spec, env)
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
		return "", fmt.Errorf("%s, so runs with screenshots would be blind: "+
			"check that the model can see, or set vision: false", reply.Detail)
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
