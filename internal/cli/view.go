package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/loopback"
	"github.com/overrule/overrule/internal/show/web"
)

func init() { register(stageShow, (*app).viewCommand) }

type viewFlags struct {
	measureFlags
	port   uint16
	person string
}

func (a *app) viewCommand() *cobra.Command {
	var f viewFlags
	cmd := &cobra.Command{
		Use:   "view",
		Short: "Look through the study in a browser, and rule on labels",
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
	cmd.Flags().Uint16Var(&f.port, "port", 0, "serve on port `N` (default any free one)")
	cmd.Flags().StringVar(&f.person, "as", "",
		"record rulings under this `NAME` (default your user name)")
	return cmd
}

func (a *app) view(ctx context.Context, f *viewFlags) (err error) {
	m, err := a.measurement(&f.measureFlags, nil)
	if err != nil {
		return err
	}
	viewer, err := web.New(ctx, web.Options{
		Workspace: a.ws, Measurement: m, Person: personOr(f.person), Seed: a.seed,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, viewer.Close()) }()
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(f.port))))
	if err != nil {
		return fmt.Errorf("%w: choose another --port, or leave it out for any free one", err)
	}
	_, _ = fmt.Fprintf(a.Out, "http://%s/\n", listener.Addr())
	a.Notef("The study is at that address until you interrupt this.")
	return loopback.Serve(ctx, listener, viewer)
}
