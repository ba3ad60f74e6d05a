package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/show/web"
)

func init() { register(stageShow, (*app).viewCommand) }

type viewFlags struct {
	measureFlags
	port   uint16
	person string
	probe  int64
}

func (a *app) viewCommand() *cobra.Command {
	var f viewFlags
	cmd := &cobra.Command{
		Use:   "view",
		Short: "Browse the runs and verdicts in your browser, and correct labels",
		Long: `View serves the study to a browser on this machine until it is interrupted: the
report, with counts that link to their runs; each run with its screenshots, label
and verdicts; and the audit queue, to rule on blind. It follows a running judge.`,
		Example: "  overrule view\n  overrule view -C overrule-demo --port 8500",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.view(cmd.Context(), &f) },
	}
	f.addRunFlags(cmd)
	f.addJudgeFlag(cmd)
	f.addThresholdFlags(cmd)
	cmd.Flags().StringSliceVar(&f.by, "by", nil, "give the figures for each value of `COLUMN` too")
	addPortFlag(cmd, &f.port)
	cmd.Flags().StringVar(&f.person, "as", "",
		"record rulings under this `NAME` (default your user name)")
	cmd.Flags().Int64Var(&f.probe, "probe", 0,
		"start at example `N` of overrule probe, beside the real run that it was made from")
	return cmd
}

func (a *app) view(ctx context.Context, f *viewFlags) error {
	m, err := a.measurement(&f.measureFlags, nil)
	if err != nil {
		return err
	}
	o := web.Options{Workspace: a.ws, Measurement: m, Person: personOr(f.person)}
	page, err := a.firstPage(ctx, f)
	if err != nil {
		return err
	}
	return a.serve(ctx, o, f.port, func(root string) {
		a.printAddress(root + page)
		a.Notef("The study is at that address until you interrupt this.")
	})
}

func (a *app) firstPage(ctx context.Context, f *viewFlags) (path string, err error) {
	if f.probe == 0 {
		return "/", nil
	}
	pair, err := a.ws.ProbePair(ctx, f.probe, nil)
	if err == nil && pair == nil {
		err = bad.Errorf(`the study has no probe %d: "overrule probe --details" gives the `+
			"numbers of its examples", f.probe)
	}
	return report.ProbePath(f.probe), err
}
