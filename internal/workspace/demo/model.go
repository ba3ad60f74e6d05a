package demo

import (
	"context"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/workspace"
)

// checkModel finds a wrong name or a missing key before anything is written.
func checkModel(ctx context.Context, w *workspace.Workspace, model config.Endpoint) error {
	if err := (config.ModelJudge{Endpoint: model}).CheckFlags(); err != nil {
		return err
	}
	_, err := judge.Asker(ctx, config.JudgeSpec{Endpoint: model}, w.JudgeEnv())
	return err
}
