package workspace

import (
	"context"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// Estimate gives each judge's corrected pass rate for the source's unlabelled runs.
// If sample names one, the labels and their weights come from that sample alone. Each value of
// the columns in by gets an estimate too.
func (w *Workspace) Estimate(
	ctx context.Context, source Source, method measure.Correction, sample string, by []string,
) (*measure.PassRates, error) {
	t, err := w.loadRuns(ctx, source, needs{verdicts: true, truth: true, columns: by})
	if err == nil && sample != "" {
		t, err = w.labelledBySample(ctx, source, t, sample)
	}
	if err != nil {
		return nil, err
	}
	judges := t.Judges
	if len(source.Judges) == 0 {
		judges = defaultJudges(t, func(*table.Judge) bool { return true })
	}
	if len(judges) == 0 {
		return nil, errNoVerdicts
	}
	rates, err := measure.EstimatePassRatesBy(t, judges, by, method, w.Confidence)
	switch {
	case err != nil:
		return nil, err
	case rates.Unlabelled > 0:
		return rates, nil
	case source.Set != "":
		return nil, bad.Errorf("the set has no unlabelled run: "+
			"to correct the other runs with its labels, use --sample %s", source.Set)
	default:
		return nil, bad.Errorf("there is no unlabelled run to estimate for, that is, none with an " +
			`empty gt_success: for the pass rate of labelled runs, use "overrule claims"`)
	}
}

func (w *Workspace) labelledBySample(
	ctx context.Context, source Source, t *table.Table, name string,
) (*table.Table, error) {
	if !source.isStudy() {
		return nil, bad.Errorf(
			"--sample names a sample in a study: in a file, weights come from " +
				"inclusion_probability")
	}
	sample, err := w.studyTable(ctx, table.Selection{Set: name}, study.Query{})
	if err != nil {
		return nil, err
	}
	if sample.SelectedBy != nil {
		return nil, bad.Errorf(
			"%s is a hard set, whose error rates are not those of other runs: name a sample", name)
	}
	// The sample's weights apply after all, and labels outside it do not count.
	t.Warnings = t.Warnings.Without(finding.SetNotApplied, finding.RuledNotSampled)
	t.Warnings.Add(sample.Warnings.Only(finding.StratumUnlabelled, finding.RuledNotSampled)...)
	return measure.LabelledBy(t, sample), nil
}
