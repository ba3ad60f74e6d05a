package cli

import (
	"context"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/study"
)

// openStudy opens the study of -C, once. Main closes it.
func (a *app) openStudy() (s *study.Study, err error) {
	if a.study == nil {
		a.study, err = study.Open(context.Background(), a.dir)
	}
	return a.study, err
}

// config reads the study's overrule.yaml.
func (a *app) config() (*config.Config, error) { return config.Load(a.dir) }

// studyTable fills a table from the study as every command sees it.
func (a *app) studyTable(ctx context.Context, q study.Query) (*table.Table, error) {
	s, err := a.openStudy()
	if err != nil {
		return nil, err
	}
	if q.NoVerdicts {
		return s.Table(ctx, q)
	}
	c, err := a.config()
	if err != nil {
		return nil, err
	}
	q.Prepare = func(tx *study.Tx, t *table.Table) error {
		applyConfiguredThresholds(c, t)
		// Thresholds come first, since a panel's members vote at theirs.
		if err := applyStoredThresholds(tx, t); err != nil {
			return err
		}
		return addStoredPanels(tx, t)
	}
	return s.Table(ctx, q)
}

func applyConfiguredThresholds(c *config.Config, t *table.Table) {
	for _, j := range t.Judges {
		if threshold := c.Judges[j.Name.Declared()].Threshold; threshold != nil && j.Score.Any() {
			j.ApplyThreshold(*threshold)
		}
	}
}
