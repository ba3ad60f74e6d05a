package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/workspace/history"
)

func init() { register(stageMeasure, (*app).historyCommand) }

func (a *app) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history",
		Short: "Show claims and judges' figures over time",
		Long: `Shows the rows of history.jsonl, and marks where they stop being comparable: at a
change of pass rule, tasks, reader or judge. Nothing here is ever a gate.`,
		Example: "  overrule history add --note 'new system prompt'\n  overrule history",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			rows, err := history.Read(a.dir)
			if err == nil && len(rows) == 0 {
				_, err = a.openStudy()
			}
			if err != nil {
				return err
			}
			return a.show(historyDocument(rows, 0))
		},
	}
	cmd.AddCommand(a.historyAddCommand())
	return cmd
}

type historyFlags struct {
	selectionFlags
	note, commit string
	// batch is nil for the latest. The empty name is that of the runs which were given none.
	batch *string
}

func (a *app) historyAddCommand() *cobra.Command {
	var f historyFlags
	var batch string
	cmd := &cobra.Command{
		Use:     "add",
		Short:   "Append one batch's figures to history.jsonl",
		Example: "  overrule history add --note 'new system prompt'\n  overrule history add --batch monday --note baseline",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("batch") {
				f.batch = new(strings.TrimSpace(batch))
			}
			return a.addHistory(cmd.Context(), &f)
		},
	}
	f.addRunFlags(cmd)
	f.addJudgeFlag(cmd)
	cmd.Flags().StringVar(&f.note, "note", "", "what changed since the last row")
	cmd.Flags().StringVar(&batch, "batch", "", "the batch `NAME` (default the latest)")
	cmd.Flags().StringVar(&f.commit, "commit", "", "the agent's commit `HASH` (default that of the repository which holds the study)")
	return cmd
}

func (a *app) addHistory(ctx context.Context, f *historyFlags) error {
	selection, err := f.selection()
	if err != nil {
		return err
	}
	t, err := a.studyTable(ctx, study.Query{Selection: selection, Texts: true})
	if err != nil {
		return err
	}
	rows, err := history.Read(a.dir)
	if err != nil {
		return err
	}
	row, err := history.Measure(ctx, a.study, t, f.batch, a.confidence)
	if err != nil {
		return err
	}
	if row.Note = f.note; f.commit != "" {
		row.Commit, row.Dirty = &f.commit, false
	}
	if err := history.Append(a.dir, row); err != nil {
		return err
	}
	return a.show(historyDocument(append(rows, row), len(rows)))
}
