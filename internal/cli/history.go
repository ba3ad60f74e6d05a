package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
)

func init() { register(stageMeasure, (*app).historyCommand) }

func (a *app) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history",
		Short: "Track agents' pass rates and judges' errors over time",
		Long: `History shows the latest row of history.jsonl beside the one before it, and with
--details every row. "overrule history add" adds a row for a batch of runs.

A "!" marks figures that cannot be compared with the earlier ones, because the
tasks, the pass rule, the reader of claims or the judge changed. History only
reports. For a check that can fail in CI, see "overrule compare --against".`,
		Example: "  overrule history add --note 'new system prompt'\n  overrule history",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			rows, err := a.ws.History(cmd.Context())
			if err != nil {
				return err
			}
			return a.show(report.History(rows))
		},
	}
	cmd.AddCommand(a.historyAddCommand())
	return cmd
}

type historyFlags struct {
	selectionFlags
	note, commit string
	// batch is nil unless it is given.
	batch *string
}

func (a *app) historyAddCommand() *cobra.Command {
	var f historyFlags
	var batch string
	cmd := &cobra.Command{
		Use:   "add",
		Short: "Add the latest batch's figures to the history",
		Long: `Adds a row to history.jsonl, a file for you to commit. It holds each agent's pass
rate and claims, and each judge's error rates, on one batch of runs. Traps are
left out.`,
		Example: `  overrule history add --note 'new system prompt'
  overrule history add --batch monday --note baseline`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("batch") {
				f.batch = new(strings.TrimSpace(batch))
			}
			return a.addHistory(cmd.Context(), &f)
		},
	}
	f.addRunFlags(cmd)
	f.addPassAtFlag(cmd)
	f.addJudgeFlag(cmd)
	cmd.Flags().StringVar(&f.note, "note", "", "what changed since the last row")
	cmd.Flags().StringVar(&batch, "batch", "", "the batch `NAME` (default the latest)")
	cmd.Flags().StringVar(&f.commit, "commit", "",
		"the agent's commit `HASH` (default that of the repository which holds the study)")
	return cmd
}

func (a *app) addHistory(ctx context.Context, f *historyFlags) error {
	selection, err := f.selection()
	if err != nil {
		return err
	}
	rows, warnings, err := a.ws.AddHistory(ctx, workspace.HistoryEntry{
		Selection: selection, Batch: f.batch, Note: f.note, Commit: f.commit,
	})
	if err != nil {
		return err
	}
	doc := report.HistoryAdded(rows)
	doc.Warnings = warnings
	return a.show(doc)
}
