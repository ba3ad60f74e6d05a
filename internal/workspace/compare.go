package workspace

import (
	"context"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/importer/tabular"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/workspace/baseline"
)

// CompareRequest says what a comparison needs beside its measurement.
type CompareRequest struct {
	// Families adds model families by judge's name.
	Families map[string]string
	// Against is a file of exported verdicts. With one, each judge is paired with its earlier self
	// there and with no other, and the rest applies.
	Against string
	// Was gives the names that judges have in that file, where they differ.
	Was                    map[string]string
	MaxFPRRise, MaxTPRDrop *float64
}

// Compare compares the judges in pairs.
func (w *Workspace) Compare(
	ctx context.Context, m Measurement, r CompareRequest,
) (*measure.Comparison, error) {
	against := r.Against != ""
	if r.Against == tabular.Stdin && slices.Contains(append(m.Files, m.Layout.Labels), r.Against) {
		return nil, bad.Errorf("standard input cannot hold both the verdicts and the baseline")
	}
	l, err := w.loadMeasurement(ctx, m, loadOptions{earlier: !against, against: against, reasons: true})
	if err != nil {
		return nil, err
	}
	if len(l.table.Judges) == 0 {
		return nil, errNoVerdicts
	}
	t, options := l.table, measure.CompareOptions{
		Confidence: l.Confidence, Families: r.Families, Plan: l.adherence,
		MaxFPRRise: r.MaxFPRRise, MaxTPRDrop: r.MaxTPRDrop,
	}
	if against {
		if t, options.Baseline, err = w.joinBaseline(ctx, l, r); err != nil {
			return nil, err
		}
	}
	c, err := measure.Compare(t, options)
	if err != nil {
		return nil, err
	}
	if !m.isStudy() {
		return c, addReasons(t, c, func(j *table.Judge, _, i int) (string, error) {
			return j.ReasonOf(i), nil
		})
	}
	if err := w.warnOfDialogues(ctx, t, c); err != nil {
		return nil, err
	}
	return c, w.WithReplies(ctx, t, func(r *Replies) error { return addReasons(t, c, r.Reason) })
}

func addReasons(
	t *table.Table, c *measure.Comparison, read func(j *table.Judge, row, i int) (string, error),
) (err error) {
	for _, pair := range c.Pairs {
		j := t.Judge(pair.New)
		for i, change := range pair.Changed {
			if pair.Changed[i].Reason, err = read(j, change.Row, change.Verdict); err != nil {
				return err
			}
		}
	}
	return nil
}

// joinBaseline makes one table of the present verdicts and the baseline's.
func (w *Workspace) joinBaseline(
	ctx context.Context, l *loaded, r CompareRequest,
) (*table.Table, *measure.Baseline, error) {
	before, err := readBaseline(ctx, r.Against, l.Source)
	if err != nil {
		return nil, nil, err
	}
	in := baseline.Input{
		Now: l.table, Before: before.Table, File: r.Against, Selection: l.Selection, Was: r.Was,
		StatesThresholds: before.StatesThresholds,
	}
	if l.isStudy() {
		c, err := w.Config()
		if err != nil {
			return nil, nil, err
		}
		in.Declared = func(key string) bool {
			_, declared := c.Judges[key]
			return declared
		}
		if len(l.Judges) == 0 {
			in.Now.Judges = withoutRetired(in.Now.Judges, in.Declared)
		}
	}
	t, joined, err := baseline.Join(in)
	if err != nil {
		return nil, nil, err
	}
	for _, f := range before.Warnings.Without(finding.SeveralIdentities) {
		f.Judge, f.Message = "", "in the baseline: "+f.Message
		t.Warnings.Add(f)
	}
	t.Warnings.Add(measure.LacksLabels(t)...)
	return t, joined, nil
}

func readBaseline(ctx context.Context, path string, source Source) (*tabular.Result, error) {
	before, err := tabular.Files(ctx, []string{path}, tabular.Options{
		Stdin: source.Layout.Stdin, PassAt: source.PassAt, NeedVerdicts: true, Texts: true,
		// The baseline need not have the columns that the present runs are chosen by.
		KeepAll: len(source.Where) > 0,
	})
	switch {
	case err != nil && bad.Is(err):
		return nil, bad.Errorf(
			"%w; --against takes a table as \"overrule export verdicts\" writes it", err)
	case err != nil:
		return nil, err
	case before.Len() == 0:
		return nil, bad.At(path, 0, "there are no runs")
	case before.Numbered:
		return nil, bad.At(path, 0, "there is no column run_id to match its runs by: "+
			"write it anew with \"overrule export verdicts FILE --col run=COLUMN\"")
	}
	before.Warnings = before.Warnings.Without(finding.ColumnNotRead)
	return before, nil
}

// withoutRetired leaves out the judges that were run in a study and are no longer declared. A
// study that CI keeps in its cache still has one that was renamed, and it would meet any gate.
func withoutRetired(judges []*table.Judge, declared func(key string) bool) []*table.Judge {
	return slices.DeleteFunc(slices.Clone(judges), func(j *table.Judge) bool {
		return j.Settings != nil && j.Kind != judge.KindBuiltIn && !declared(j.Name.Declared())
	})
}

// warnOfDialogues looks at the runs' steps, which only a study has.
func (w *Workspace) warnOfDialogues(
	ctx context.Context, t *table.Table, c *measure.Comparison,
) error {
	hidesClaim := func(p *measure.Pair) bool { return p.Relation == measure.RelationClaim }
	if !slices.ContainsFunc(c.Pairs, hidesClaim) {
		return nil
	}
	found, err := w.study.HasDialogue(ctx, t.Stored)
	if found {
		c.WarnOfDialogues()
	}
	return err
}
