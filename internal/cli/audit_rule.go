package cli

import (
	"context"
	"os/user"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/show/report"
)

func (a *app) auditRuleCommand() *cobra.Command {
	var e audit.Entry
	cmd := &cobra.Command{
		Use:   "rule RUN_ID keep|relabel|pass|fail|remove|dispute --reason TEXT",
		Short: "Record a person's ruling on a run's label",
		Long: `keep lets the label stand, and relabel turns it over; pass and fail name the right
label outright. remove is for a broken task or record, and dispute for a run that
cannot be decided: neither is scored again, but the gates still count both.

Nothing is overwritten, and "score --before-audit" gives the earlier figures.`,
		Example: `  overrule audit rule r17 relabel --reason "the checker read the wrong row"`,
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if e.Decision, err = audit.ParseDecision(args[1]); err != nil {
				return err
			}
			e.Key.ID, e.By = args[0], personOr(e.By)
			return a.rule(cmd.Context(), []audit.Entry{e}, 0)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&e.Reason, "reason", "", "why; a ruling needs one")
	flags.StringVar(&e.Key.Task, "task", "", "the run's task, where several runs have its id")
	flags.StringVar(&e.Key.Agent, "agent", "", "likewise its agent")
	flags.StringVar(&e.Key.Batch, "batch", "", "likewise its batch")
	addByFlag(cmd, &e.By)
	return cmd
}

func addByFlag(cmd *cobra.Command, by *string) {
	cmd.Flags().StringVar(by, "by", "", "the `NAME` of the person who rules (default: your user name)")
}

// personOr is the name that was given, or else the user's.
func personOr(name string) string {
	if me, err := user.Current(); name == "" && err == nil {
		return me.Username
	}
	return name
}

func (a *app) rule(ctx context.Context, entries []audit.Entry, blank int) error {
	s, err := a.openStudy()
	if err != nil {
		return err
	}
	ruled, err := audit.RuleAll(ctx, s, entries)
	if err != nil {
		return err
	}
	ruled.Blank = blank
	return a.show(report.Ruled(ruled))
}

func (a *app) auditQueueCommand() *cobra.Command {
	var f selectionFlags
	var sample int
	var by string
	cmd := &cobra.Command{
		Use:   "queue [SHEET]",
		Short: "List what deserves a person's time, or take the filled-in sheet back",
		Long: `Lists, in order: split votes, defects and incomplete reviews; runs on which judges
of different families disagree; false successes on questions; and a seeded sample
of the other runs on which a judge disagrees with the label.

--format csv writes a sheet. Fill in its columns ruling (keep, relabel, pass, fail,
remove or dispute) and reason, and give it as SHEET. A bad row changes nothing.`,
		Example: "  overrule audit queue --format csv -o queue.csv\n  overrule audit queue queue.csv",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, sheet []string) error {
			if len(sheet) == 0 {
				return a.showQueue(cmd.Context(), &f, audit.QueueOptions{Sample: sample, Seed: a.seed})
			}
			entries, blank, err := audit.ReadSheet(cmd.Context(), sheet[0], a.In, personOr(by))
			if err != nil {
				return err
			}
			return a.rule(cmd.Context(), entries, blank)
		},
	}
	f.addRunFlags(cmd)
	f.addJudgeFlag(cmd)
	cmd.Flags().IntVar(&sample, "sample", audit.DefaultSample, "draw `N` of the judge-label disagreements")
	addByFlag(cmd, &by)
	return cmd
}

func (a *app) showQueue(ctx context.Context, f *selectionFlags, o audit.QueueOptions) error {
	if o.Sample < 0 {
		return bad.Errorf("--sample is %d: give 0 or more", o.Sample)
	}
	t, err := a.candidateTable(ctx, f)
	if err != nil {
		return err
	}
	q, err := audit.Queue(ctx, a.study, t, o)
	if err != nil {
		return err
	}
	var briefs []result.Brief
	if report.Format(a.format) == report.CSV {
		if briefs, err = audit.Briefs(ctx, a.study, q.Items); err != nil {
			return err
		}
	}
	return a.show(report.Queue(q, briefs))
}
