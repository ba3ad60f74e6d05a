package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/report"
)

func (a *app) auditQueueCommand() *cobra.Command {
	var f selectionFlags
	var sample int
	var by string
	cmd := &cobra.Command{
		Use:   "queue [SHEET]",
		Short: "List the labels that a person should check, or read the decisions from a sheet",
		Long: `Lists the runs whose labels a person should check, in this order:

  - the reviewers disagree, found the label wrong, or did not all answer
  - judges of different model families disagree
  - the agent claimed to answer a question, and its answer was marked wrong
  - a random sample of the other runs on which a judge disagrees with the label

--format csv writes a sheet. Fill in its columns ruling (keep, relabel, pass, fail,
remove or dispute) and reason, and give it as SHEET. If any row is bad, nothing is
stored.`,
		Example: `  overrule audit queue --format csv -o queue.csv
  overrule audit queue queue.csv`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, sheet []string) error {
			if len(sheet) == 0 {
				options := audit.QueueOptions{Sample: sample, Seed: a.seed}
				return a.showQueue(cmd.Context(), &f, options)
			}
			ruled, err := a.ws.RuleFromSheet(cmd.Context(), sheet[0], a.In, personOr(by))
			if err != nil {
				return err
			}
			return a.show(report.Ruled(ruled))
		},
	}
	f.addRunFlags(cmd)
	f.addJudgeFlag(cmd)
	cmd.Flags().IntVar(&sample, "sample", audit.DefaultSample,
		"also list `N` random runs on which a judge disagrees with the label")
	addByFlag(cmd, &by)
	return cmd
}

func (a *app) showQueue(ctx context.Context, f *selectionFlags, o audit.QueueOptions) error {
	if o.Sample < 0 {
		return bad.Errorf("--sample is %d: give 0 or more", o.Sample)
	}
	selection, err := f.selection()
	if err != nil {
		return err
	}
	q, err := a.ws.Queue(ctx, selection, o)
	if err != nil {
		return err
	}
	if a.chosenFormat() != document.CSV {
		return a.show(report.Queue(q, nil))
	}
	briefs, err := a.ws.Briefs(ctx, q)
	if err != nil {
		return err
	}
	return a.showSheet(report.Queue(q, briefs),
		`Fill in the columns "ruling" (pass, fail, remove or dispute) and "reason".`)
}
