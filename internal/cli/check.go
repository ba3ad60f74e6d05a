package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageMeasure, (*app).checkCommand) }

func (a *app) checkCommand() *cobra.Command {
	var f measureFlags
	cmd := &cobra.Command{
		Use:   "check [FILE...]",
		Short: "Say whether the figures of score can be trusted",
		Long: `Check looks at the runs, labels and verdicts that score would use, for flaws such
as missing verdicts, too few failed tasks or a judge that is no better than
chance. It lists all that it finds, each with what to do about it.

An error makes the measurement unsound, and check then exits with 3. A warning is
a doubt to keep in mind: with only warnings, it exits with 0.`,
		Example: `  overrule check examples/verdicts.jsonl
  overrule check --set pilot`,
		RunE: func(cmd *cobra.Command, files []string) error {
			return a.check(cmd.Context(), &f, files)
		},
	}
	f.add(cmd)
	f.addPlannedFlag(cmd)
	return cmd
}

func (a *app) check(ctx context.Context, f *measureFlags, files []string) error {
	m, err := a.measurement(f, files)
	if err != nil {
		return err
	}
	checked, err := a.ws.Check(ctx, m)
	if err != nil {
		return err
	}
	doc := report.Check(checked)
	if format := a.chosenFormat(); format == document.Text && a.output == "" {
		// The others have just been shown as findings.
		doc.Warnings = doc.Warnings.Only(finding.NoVerdicts)
	}
	switch {
	case checked.Judges == 0:
		doc.SuggestOnSameRuns("get verdicts", "judge")
	case checked.Errors > 0:
	case f.planned:
		doc.SuggestOnSameRuns("see the figures", "score", "--planned")
	default:
		doc.SuggestOnSameRuns("see the figures", withJudges(f.judges, "score")...)
	}
	if err := a.show(doc); err != nil || checked.Errors == 0 {
		return err
	}
	return bad.Unsoundf("the measurement is unsound: %s", words.Counted(checked.Errors, "error"))
}
