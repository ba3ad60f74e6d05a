package workspace

import (
	"context"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
)

// Measurement is a source with what to count in it. In a study it is held to the plan.
type Measurement struct {
	Source
	// Counting has a confidence level of its own, since a plan may fix one.
	measure.Counting
	// Planned takes the selection and the counting from the study's plan instead.
	Planned bool
	// Criteria also sets each criterion of a rubric against its own label.
	Criteria bool
	// BestOf lists numbers of a task's runs for each judge to pick from.
	BestOf []int
	// Seed is for the bootstraps.
	Seed uint64
}

// loaded is a measurement's table, with what the study knows beyond it.
type loaded struct {
	// Measurement is as it applies, which differs from the one asked for if that was Planned.
	Measurement
	table *table.Table
	// adherence is nil for files, and for a study with no plan.
	adherence   *measure.Adherence
	invalidated map[string]int
}

// loadOptions say how one operation's measurement differs from another's.
type loadOptions struct {
	// labelsSuffice lets a file have no verdicts.
	labelsSuffice bool
	// checking asks for what would bear on a gate, though there is none.
	checking bool
	// earlier is as in study.Query, and complete as in measure.Measured.
	earlier, complete bool
	// lengths and reasons are as in needs.
	lengths, reasons bool
	// against means that a baseline will be joined. It may bring the labels, and its runs are
	// recognised by their texts.
	against bool
}

func (w *Workspace) loadMeasurement(
	ctx context.Context, m Measurement, o loadOptions,
) (*loaded, error) {
	var plan *heldPlan
	var err error
	if m.isStudy() {
		plan, err = w.readPlan(ctx, m.Planned)
	}
	if err == nil && m.Planned {
		m, err = w.asPlanned(ctx, m, plan)
	}
	if err != nil {
		return nil, err
	}
	m.Layout.NeedCriteria = m.Criteria
	t, err := w.loadRuns(ctx, m.Source, needs{
		verdicts: m.isStudy() || !o.labelsSuffice,
		truth:    !m.Criteria && !o.against, details: true, columns: m.By, earlier: o.earlier,
		lengths: o.lengths, reasons: o.reasons, texts: o.against,
	})
	l := &loaded{Measurement: m, table: t}
	if err != nil || !m.isStudy() {
		return l, err
	}
	switch gated := m.MaxFPR != nil || m.MinTPR != nil; {
	case m.Planned:
		err = w.markReplaced(ctx, t, plan)
	case len(m.Judges) == 0 && (gated || o.checking || o.against):
		err = w.warnOfUnmeasured(ctx, t)
	}
	if err != nil {
		return nil, err
	}
	l.invalidated, err = w.study.InvalidatedTrials(ctx, t.Stored)
	if err != nil || plan == nil {
		return l, err
	}
	l.adherence, err = w.holdToPlan(plan, measure.Measured{
		Table: t, Selection: m.Selection, Counting: m.Counting,
		Complete: o.complete, Invalidated: l.invalidated,
	})
	return l, err
}

func (l *loaded) scoreOptions() measure.ScoreOptions {
	return measure.ScoreOptions{
		By: l.By, Confidence: l.Confidence, MaxFPR: l.MaxFPR, MinTPR: l.MinTPR,
		Plan: l.adherence, Invalidated: l.invalidated,
	}
}

func (l *loaded) selectionOptions() measure.SelectionOptions {
	return measure.SelectionOptions{
		BestOf: l.BestOf, By: l.By, Seed: l.Seed, Confidence: l.Confidence,
	}
}

// Score sets every judge against the labels. It also returns the counting that
// applied, which is the plan's if m is Planned.
func (w *Workspace) Score(
	ctx context.Context, m Measurement,
) (*measure.Scores, measure.Counting, error) {
	l, err := w.loadMeasurement(ctx, m, loadOptions{complete: true, lengths: len(m.BestOf) > 0})
	if err != nil {
		return nil, m.Counting, err
	}
	scores, err := measure.Score(l.table, l.scoreOptions())
	if err == nil && len(scores.Judges) == 0 {
		err = errNoVerdicts
	}
	if err == nil {
		err = scores.AddSelection(l.table, l.selectionOptions())
	}
	if err == nil && m.Criteria {
		err = scores.AddCriteria(l.table, l.By)
	}
	return scores, l.Counting, err
}

// Check looks for what would make the measurement unsound.
func (w *Workspace) Check(ctx context.Context, m Measurement) (*measure.Checked, error) {
	l, err := w.loadMeasurement(ctx, m, loadOptions{labelsSuffice: true, checking: true})
	if err != nil {
		return nil, err
	}
	scores, err := measure.Score(l.table, l.scoreOptions())
	if err != nil {
		return nil, err
	}
	return scores.Checked(), nil
}
