package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/importer/native"
	"github.com/overrule/overrule/internal/study"
)

func init() { exportCommands = append(exportCommands, (*app).exportRunsCommand) }

func (a *app) exportRunsCommand() *cobra.Command {
	var flags selectionFlags
	var passedBy string
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "Write runs with their labels as JSONL that import reads back",
		Long: `Writes one run a line, with the label that counts for it. Screenshots and files
left behind are inline, so the output stands on its own.

With --passed-by it writes a training set: the runs that passed, by their label
where they have one and by that judge or panel elsewhere. It then says what
share of the set is expected to have failed.`,
		Example: `  overrule export runs --where source=natural -o runs.jsonl
  overrule export runs --passed-by strict -o train.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			selection, err := flags.selection()
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("passed-by") {
				return a.exportPassed(cmd.Context(), passedBy, selection)
			}
			t, err := a.studyTable(cmd.Context(), study.Query{Selection: selection, NoVerdicts: true})
			if err != nil {
				return err
			}
			return a.write(func(w io.Writer) error { return a.writeRuns(cmd.Context(), w, t.Stored) })
		},
	}
	flags.addRunFlags(cmd)
	cmd.Flags().StringVar(&passedBy, "passed-by", "", "only the runs that passed, by their label or else by the judge or panel `NAME`")
	return cmd
}

// writeRuns streams the runs with these numbers in the study, one in memory at a time.
func (a *app) writeRuns(ctx context.Context, w io.Writer, stored []int64) error {
	s, err := a.openStudy()
	if err != nil {
		return err
	}
	return s.View(ctx, func(tx *study.Tx) error {
		for _, id := range stored {
			r, err := tx.Run(id)
			if err != nil {
				return err
			}
			truth, err := tx.Label(id)
			if err != nil {
				return err
			}
			line := &lineLength{Writer: w}
			if err := native.Encode(line, r, truth, tx.Blobs()); err != nil {
				return err
			}
			if line.bytes > input.MaxLine {
				a.sayf("warning: the run %s is written, but import will refuse it: %v", r.Key, input.ErrLongLine)
			}
		}
		return nil
	})
}

type lineLength struct {
	io.Writer
	bytes int
}

func (l *lineLength) Write(p []byte) (int, error) {
	l.bytes += len(p)
	return l.Writer.Write(p)
}
