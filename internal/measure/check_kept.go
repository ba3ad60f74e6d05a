package measure

import (
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
)

// keptRuns picks the runs that a reward kept in training.
func keptRuns(t *table.Table) rowTest { return matching(t.Columns[table.Source], run.SourceKept) }

func keptPooled(b Basis) finding.List {
	if !b.PoolsKept() {
		return nil
	}
	return finding.List{finding.Newf(finding.KeptPooled,
		"the figures over all runs mix %s that a reward kept in training with %s",
		counted(b.Kept, "labelled run"), counted(b.NotKept(), "other"))}
}
