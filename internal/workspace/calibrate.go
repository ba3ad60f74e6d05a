package workspace

import (
	"context"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// Calibrate chooses the threshold at which the source's one scoring judge keeps its false
// pass rate under maxFPR. In a study it stores the threshold, unless this is a dry run.
// If no threshold will do, the result has none.
func (w *Workspace) Calibrate(
	ctx context.Context, source Source, maxFPR float64, dryRun bool,
) (c *measure.Calibration, stored bool, err error) {
	t, j, err := w.loadScorer(ctx, source)
	if err != nil {
		return nil, false, err
	}
	c, err = measure.Calibrate(t, j, maxFPR, w.Confidence)
	if err != nil {
		return nil, false, err
	}
	if c.Threshold == nil && j.Fit.Threshold != nil {
		c.Warnings.Addf(finding.ThresholdKept,
			"%s keeps its stored threshold of %v, which was chosen for another target or on other "+
				"runs", j.Name, *j.Fit.Threshold)
	}
	if c.Threshold == nil || dryRun || !source.isStudy() {
		return c, false, nil
	}
	threshold := study.Threshold{Value: *c.Threshold, MaxFPR: maxFPR, Confidence: w.Confidence}
	return c, true, w.update(ctx, func(tx *study.Tx) error {
		return tx.SetThreshold(j.Identity, threshold, c.ChosenOn)
	})
}

// ForgetThreshold removes the stored threshold of the source's one scoring judge,
// and returns the judge's name.
func (w *Workspace) ForgetThreshold(ctx context.Context, source Source) (string, error) {
	_, j, err := w.loadScorer(ctx, source)
	if err != nil {
		return "", err
	}
	if !source.isStudy() || j.Fit.Threshold == nil {
		return "", bad.Errorf("no threshold is stored for %s", j.Name)
	}
	err = w.update(ctx, func(tx *study.Tx) error { return tx.ForgetThreshold(j.Identity) })
	return j.Name.String(), err
}

func (w *Workspace) loadScorer(
	ctx context.Context, source Source,
) (*table.Table, *table.Judge, error) {
	t, err := w.loadRunsApartFromKept(ctx, source,
		needs{verdicts: true, truth: true, anyScale: true})
	if err != nil {
		return nil, nil, err
	}
	scorers := t.Judges
	if len(scorers) != 1 {
		scorers = defaultJudges(t, func(j *table.Judge) bool { return j.Score.Any() })
	}
	if len(scorers) != 1 {
		return nil, nil, bad.Errorf(
			"name one judge with --judge; those that give scores are: %s", listJudges(scorers))
	}
	t.Warnings = t.Warnings.Concerning([]string{scorers[0].Name.String()})
	return t, scorers[0], nil
}
