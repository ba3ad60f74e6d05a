package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/report"
)

func (a *app) exportRunsCommand() *cobra.Command {
	var flags selectionFlags
	var passedBy string
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "Write runs with their labels as JSONL that import reads back",
		Long: `Writes one run a line, with its label. Screenshots and the files that the run left
behind are included, so the output needs nothing else.

With --passed-by it writes a training set: the runs whose label says that they
succeeded, and the unlabelled runs that the judge passed. It then estimates what
share of that set really failed.`,
		Example: `  overrule export runs --where source=natural -o runs.jsonl
  overrule export runs --passed-by strict -o train.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			training := cmd.Flags().Changed("passed-by")
			selection, err := flags.selection()
			if err := cmp.Or(err, a.checkRunsFormat(training)); err != nil {
				return err
			}
			if training {
				return a.exportPassed(cmd.Context(), passedBy, selection)
			}
			runs, err := a.ws.Runs(cmd.Context(), selection)
			if err != nil {
				return err
			}
			if err := a.writeRuns(cmd.Context(), runs); err != nil || !a.writesToFile() {
				return err
			}
			doc := &document.Document{}
			doc.Sayf("Wrote %s to %s.", words.Counted(runs.Len(), "run"), a.output)
			a.showAside(doc)
			return nil
		},
	}
	flags.addRunFlags(cmd)
	flags.addPassAtFlag(cmd)
	cmd.Flags().StringVar(&passedBy, "passed-by", "",
		"write only the successful runs, and the unlabelled ones that the judge `NAME` passed")
	return cmd
}

// checkRunsFormat refuses a format that nothing would be written in. JSONL counts as json.
func (a *app) checkRunsFormat(training bool) error {
	format := a.chosenFormat()
	if format == document.Text || format == document.JSON || training && a.writesToFile() {
		return nil
	}
	return bad.Errorf("runs are exported as JSONL, not as %s: leave out --format, "+
		`or for a table use "export verdicts --format csv"`, format)
}

func (a *app) writesToFile() bool { return a.output != "" && a.output != "-" }

// exportPassed writes a training set, and says how clean it is.
func (a *app) exportPassed(ctx context.Context, name string, selection table.Selection) error {
	set, runs, err := a.ws.TrainingSet(ctx, name, selection)
	if err != nil {
		return err
	}
	if err := a.writeRuns(ctx, runs); err != nil {
		return err
	}
	doc := report.TrainingSet(set)
	a.showAside(doc)
	if a.events {
		return a.emitResult(doc)
	}
	// Where the runs went to a file, standard output is free for the figures.
	if a.writesToFile() && a.chosenFormat() != document.Text {
		return doc.Write(a.Out, a.chosenFormat())
	}
	if a.chosenFormat() != document.Text {
		a.Notef("%s", report.TrainingSentence(set))
	}
	return nil
}

func (a *app) writeRuns(ctx context.Context, runs *table.Table) error {
	return a.write(func(w io.Writer) error { return a.ws.WriteRuns(ctx, w, runs) })
}
