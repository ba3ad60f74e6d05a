package workspace

import (
	"context"

	"github.com/overrule/overrule/internal/audit/labelling"
	"github.com/overrule/overrule/internal/study"
)

// LatestSample names the sample that was last drawn for labelling, and is empty if none was.
func (w *Workspace) LatestSample(ctx context.Context) (name string, err error) {
	err = w.view(ctx, func(tx *study.Tx) error {
		names, err := labelling.Names(tx)
		if len(names) > 0 {
			name = names[len(names)-1]
		}
		return err
	})
	return name, err
}
