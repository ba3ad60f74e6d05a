package demo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/workspace"
)

// checkModel finds a wrong name or a missing key before anything is written.
func checkModel(ctx context.Context, w *workspace.Workspace, model config.Endpoint) error {
	if _, err := model.Check(); err != nil {
		return bad.Errorf("--model: %w", err)
	}
	_, err := judge.Asker(ctx, config.JudgeSpec{Endpoint: model}, w.JudgeEnv())
	return err
}

var (
	notInAName    = regexp.MustCompile(`[^\pL\pN_.+:-]+`)
	judgesSection = regexp.MustCompile(`(?m)^judges:[ \t]*\r?\n`)
)

// declareModel adds the judge to overrule.yaml, so that every other command knows it too.
func declareModel(w *workspace.Workspace, model config.Endpoint) (name string, err error) {
	name = notInAName.ReplaceAllString(model.Model, "-")
	c, err := w.Config()
	if err != nil {
		return "", err
	}
	if there, declared := c.Judges[name]; declared {
		same := there.Model == model.Model && there.BaseURL == model.BaseURL &&
			there.APIKeyEnv == model.APIKeyEnv
		if !same {
			return "", c.Errorf([]string{"judges", name},
				"%s is declared with other settings: change them here, or name a new folder", name)
		}
		return name, nil
	}
	before, err := os.ReadFile(c.Path())
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(c.Path(), withJudge(before, name, model), 0o644); err != nil {
		return "", err
	}
	if _, err := w.Config(); err != nil {
		refusal := bad.At(c.Path(), 0,
			`the judge cannot be added to this file: declare it there yourself, `+
				`and run "overrule judge"`)
		return "", errors.Join(refusal, os.WriteFile(c.Path(), before, 0o644))
	}
	return name, nil
}

// withJudge edits a config as text, which keeps its comments.
func withJudge(yaml []byte, name string, model config.Endpoint) []byte {
	entry := fmt.Sprintf("judges:\n  %q:\n", name)
	for _, setting := range [][2]string{
		{"model", model.Model}, {"base_url", model.BaseURL}, {"api_key_env", model.APIKeyEnv},
	} {
		if setting[1] != "" {
			entry += fmt.Sprintf("    %s: %q\n", setting[0], setting[1])
		}
	}
	if judgesSection.Match(yaml) {
		return judgesSection.ReplaceAllLiteral(yaml, []byte(entry))
	}
	return append(bytes.Clone(yaml), "\n"+entry...)
}
