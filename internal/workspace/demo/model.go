package demo

import (
	"context"
	"maps"
	"regexp"

	"github.com/go-json-experiment/json"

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

var notInAName = regexp.MustCompile(`[^\pL\pN_.+:-]+`)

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
	settings := map[string]string{
		"model": model.Model, "base_url": model.BaseURL, "api_key_env": model.APIKeyEnv,
	}
	maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
	encoded, err := json.Marshal(settings, json.Deterministic(true))
	if err != nil {
		return "", err
	}
	return name, w.Declare(config.Declaration{Name: name, Settings: string(encoded)})
}
