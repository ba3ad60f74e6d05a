package cli

import (
	"context"
	"io"

	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
)

// exportPassed writes the selected runs that passed, by their label or else
// by the judge or panel of that name, and says how clean they are.
func (a *app) exportPassed(ctx context.Context, name string, selection table.Selection) error {
	p, err := a.storedPanel(ctx, name)
	if err != nil {
		return err
	}
	selection.Judges = []string{name}
	if p != nil {
		selection.Judges = append(selection.Judges, p.Members...)
	}
	t, err := a.studyTable(ctx, study.Query{Selection: selection})
	if err != nil {
		return err
	}
	measured, inUse := t.Judges[0], t.Judges[0]
	if p != nil && measured.Kind == panel.Kind {
		inUse = panel.InUse(name, p.Rule, t.Judges[1:])
	}
	set := measure.ChooseTrainingSet(t, measured, inUse, a.confidence)
	if err := a.write(func(w io.Writer) error { return a.writeRuns(ctx, w, t.Take(set.Rows).Stored) }); err != nil {
		return err
	}
	doc := report.TrainingSet(set)
	a.warn(doc.Warnings)
	// Where the runs went to a file, standard output is free for the figures.
	if a.output != "" && a.output != "-" && report.Format(a.format) != report.Text {
		return doc.Write(a.Out, report.Format(a.format))
	}
	a.sayf("%s", report.TrainingSentence(set))
	return nil
}
