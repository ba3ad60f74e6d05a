package workspace

import (
	"context"

	"github.com/overrule/overrule/internal/study"
)

// Stage is how far a study has come, which decides what its user is told to run next.
type Stage struct {
	study.Contents
	// Declared means that the config has a judge.
	Declared bool
}

// Stage is only for advice, so what cannot be read counts as absent and fails no command.
func (w *Workspace) Stage(ctx context.Context) (s Stage) {
	_ = w.view(ctx, func(tx *study.Tx) (err error) {
		s.Contents, err = tx.Contents()
		return err
	})
	c, err := w.Config()
	s.Declared = err == nil && len(c.Judges) > 0
	return s
}
