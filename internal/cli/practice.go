package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/loopback"
	"github.com/overrule/overrule/internal/recorder/practice"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageCollect, (*app).practiceCommand) }

func (a *app) practiceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "practice init|serve|reset|agent",
		Short: "Try record on a small shop application, with tasks and scripted agents",
		Long: `The practice application is a shop's back office with faults put in on purpose.
Its agents are scripts, not models. You need only "practice init": it makes a
study in which "overrule record" runs the other three subcommands for you.`,
		Example: `  overrule practice init -C shop
  overrule record shop/tasks.jsonl -C shop --agent sloppy`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return bad.Errorf(`say what to do: "practice init", "serve", "reset" or "agent"`)
		},
	}
	cmd.AddCommand(
		a.practiceServeCommand(), a.practiceInitCommand(),
		a.practiceResetCommand(), practiceAgentCommand(),
	)
	return cmd
}

func (a *app) practiceServeCommand() *cobra.Command {
	var port uint16
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Reset the application and serve it on this machine only",
		Example: "  overrule practice serve --port 8000",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withPractice(cmd.Context(), func(shop *practice.App) error {
				return a.servePractice(cmd.Context(), shop, port)
			})
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 0, "listen on port `N`; by default a free one")
	return cmd
}

func (a *app) practiceInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init",
		Short:   "Make a study with the application's tasks and scripted agents",
		Example: "  overrule practice init -C shop",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return a.initPractice() },
	}
}

func (a *app) practiceResetCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "reset",
		Short:   "Put the application's data back as it was at the start",
		Example: "  overrule practice init -C shop\n  overrule practice reset -C shop",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withPractice(cmd.Context(), func(*practice.App) error { return nil })
		},
	}
}

func practiceAgentCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "agent " + strings.Join(practice.Agents(), "|"),
		Short:   "Do one task as a scripted agent; record runs this for you",
		Example: "  overrule record shop/tasks.jsonl -C shop --agent careful",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			address := os.Getenv("OVERRULE_MCP_URL")
			if address == "" {
				return bad.Errorf(`OVERRULE_MCP_URL is not set: ` +
					`"overrule record" starts this command, for an agent with browser: true`)
			}
			return practice.Act(cmd.Context(), args[0], os.Getenv("OVERRULE_TASK_ID"), address)
		},
	}
}

func (a *app) initPractice() error {
	if err := practice.WriteStudy(a.ws.Dir); err != nil {
		return err
	}
	return a.show(report.PracticeReady(a.ws.Dir))
}

// withPractice opens and resets the application.
func (a *app) withPractice(ctx context.Context, use func(*practice.App) error) error {
	if _, err := os.Stat(a.ws.Dir); err != nil {
		return bad.At(a.ws.Dir, 0, `there is no such folder: make it with "overrule practice init"`)
	}
	shop, err := practice.Open(a.ws.Dir)
	if err != nil {
		return err
	}
	err = shop.Reset(ctx)
	if err == nil {
		err = use(shop)
	}
	return errors.Join(err, shop.Close())
}

func (a *app) servePractice(ctx context.Context, shop *practice.App, port uint16) error {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return err
	}
	a.Notef("the practice application is at http://%s/", listener.Addr())
	return loopback.Serve(ctx, listener, shop.Handler())
}
