package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/semaphore"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/gc"
	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/base/loopback"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/reward"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
)

func init() { register(stageMain, (*app).rewardCommand) }

// How many runs are judged at once, unless -j says otherwise. A server's
// clients set its pace, while a file would start all of its runs at once.
const (
	streamJobs = 8
	serverJobs = 256
)

// serialFlag is for the Python package, which cannot know whether a panel has such a function.
const serialFlag = "events-serial"

type rewardFlags struct {
	selectionFlags
	serve                bool
	port                 uint16
	host, tokenEnv, root string
	jobs, maxPending     int
	maxRequestMB         int
	value, batch         string
	keep                 optionalShare
	serial               []string
}

// optionalShare is an optionalRate under the name that suits a part of some runs.
type optionalShare struct{ optionalRate }

func (*optionalShare) Type() string { return "SHARE" }

func (a *app) rewardCommand() *cobra.Command {
	var f rewardFlags
	cmd := &cobra.Command{
		Use:   "reward NAME",
		Short: "Use a judge as the reward in RL training, or to filter new runs",
		Long: `Reward judges new runs exactly as "overrule judge" does, at the threshold that
was measured. It reads runs as JSONL on standard input and writes one line for
each. With --port it serves POST /v1/reward, for one run or an array of them,
and GET /metrics for Prometheus.

A reward is 1 or 0. Where the judge gave no verdict it is null, with the cause.
With --value score it is the judge's score, scaled to 0-1 by its range. A run
that comes with its own label (gt_success) gets that as its reward, with no call.
Each answer also has the judge's measured error rates. --set, --where and --split
choose the labelled runs that those are measured on.

Nothing is stored without --keep, which keeps a random share of the runs with
their verdicts and columns, under the source "kept". Label some of those, and
"overrule report --by step" shows whether the false pass rate rises in training.`,
		Example: `  overrule reward strict < new-runs.jsonl
  overrule reward strict --port 8400
  overrule reward rm --port 8400 --value score --keep 5%`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			f.serve = cmd.Flags().Changed("port")
			for _, name := range []string{"host", "token-env", "max-pending", "max-request-mb"} {
				if cmd.Flags().Changed(name) && !f.serve {
					return bad.Errorf("--%s is for a server: add --port", name)
				}
			}
			if format := a.chosenFormat(); format == document.CSV || format == document.Markdown {
				return bad.Errorf("--format %s has no effect: rewards are written as JSON", format)
			}
			return a.reward(cmd.Context(), &f, args[0])
		},
	}
	f.addRunFlags(cmd)
	f.addPassAtFlag(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.value, "value", string(workspace.VerdictValue),
		"what the reward is: verdict (1 or 0) or score (from 0 to 1)")
	flags.Var(&f.keep, "keep", "store this share of the runs, drawn at random, in the study")
	flags.StringVar(&f.batch, "batch", "",
		"with --keep, store runs in the batch `NAME` (default: their own, or else "+workspace.KeptBatch+")")
	flags.Uint16Var(&f.port, "port", 0, "serve on port `N`; 0 takes any free one")
	flags.StringVar(&f.host, "host", "127.0.0.1",
		"listen on this `ADDRESS`; one that other machines can reach needs --token-env")
	flags.StringVar(&f.tokenEnv, "token-env", "",
		"require the bearer token that is in this environment `VARIABLE`")
	flags.StringVar(&f.root, "root", "",
		"read the screenshots and files that runs name from `DIR` (default: the current folder; "+
			"with --port, none are read)")
	flags.IntVarP(&f.jobs, "jobs", "j", 0, "judge `N` runs at once (default 8; with --port, 256)")
	flags.IntVar(&f.maxPending, "max-pending", 1024,
		"refuse requests with HTTP 429 while `N` runs are being judged or waiting")
	flags.IntVar(&f.maxRequestMB, "max-request-mb", 32,
		"refuse a request of more than `N` MiB, with HTTP 413")
	flags.StringArrayVar(&f.serial, serialFlag, nil, "a function that gets one run at a time")
	flags.Lookup(serialFlag).Hidden = true
	return cmd
}

func (f *rewardFlags) check() error {
	switch value := workspace.Value(f.value); {
	case value != workspace.VerdictValue && value != workspace.ScoreValue:
		return bad.Errorf("--value is %q: use verdict or score", f.value)
	case f.batch != "" && f.keep.value == nil:
		return bad.Errorf("--batch names the runs that are kept: add --keep")
	case f.jobs < 0 || f.jobs > 1<<16:
		return bad.Errorf("-j is %d: give a number from 1 to %d", f.jobs, 1<<16)
	case f.maxPending < 1:
		return bad.Errorf("--max-pending is %d: give 1 or more", f.maxPending)
	case f.maxRequestMB < 1 || f.maxRequestMB > input.MaxLine>>20:
		return bad.Errorf("--max-request-mb is %d: give a number from 1 to %d",
			f.maxRequestMB, input.MaxLine>>20)
	case f.tokenEnv == "" && !loopback.Is(f.host):
		return bad.Errorf("--host %q would let other machines spend on the judge: "+
			"name a token's variable with --token-env", f.host)
	}
	return nil
}

func (a *app) reward(ctx context.Context, f *rewardFlags, name string) (err error) {
	selection, err := f.selection()
	if err := cmp.Or(err, f.check()); err != nil {
		return err
	}
	token := strings.TrimSpace(os.Getenv(f.tokenEnv))
	if f.tokenEnv != "" && token == "" {
		return bad.Errorf("the variable that --token-env names is not set: " +
			"the flag takes a name, never the token itself")
	}
	r, err := reward.Open(ctx, a.ws, name,
		reward.Options{Value: workspace.Value(f.value), Selection: selection})
	if err != nil {
		return err
	}
	for _, member := range r.Members {
		if judge, _, _ := strings.Cut(member.Name, "/"); slices.Contains(f.serial, judge) {
			member.TakeTurns()
		}
	}
	if f.root != "" || !f.serve {
		r.Root, err = os.OpenRoot(cmp.Or(f.root, "."))
		if err != nil {
			return bad.At(f.root, 0, "%w", cmp.Or(errors.Unwrap(err), err))
		}
		defer r.Root.Close()
	}
	a.showAside(report.Reward(name, r.Deployment(), a.ws.Confidence))
	if share := f.keep.value; share != nil && *share > 0 {
		keeping := workspace.Keeping{Share: *share, Batch: strings.TrimSpace(f.batch)}
		stop, failure := r.Keep(ctx, a.ws, keeping)
		if failure != nil {
			return failure
		}
		defer func() { err = cmp.Or(err, stop()) }()
	}
	if f.serve {
		return a.serveRewards(ctx, f, r, token)
	}
	return a.streamRewards(ctx, cmp.Or(f.jobs, streamJobs), r)
}

func (a *app) serveRewards(
	ctx context.Context, f *rewardFlags, r *reward.Rewarder, token string,
) error {
	r.Slots = semaphore.NewWeighted(int64(cmp.Or(f.jobs, serverJobs)))
	listener, err := net.Listen("tcp", net.JoinHostPort(f.host, strconv.Itoa(int(f.port))))
	if err != nil {
		return err
	}
	a.Notef("Serving %s at http://%s/v1/reward", r.Card.Judge, listener.Addr())
	limits := reward.Limits{
		RequestBytes: int64(f.maxRequestMB) << 20,
		Pending:      int64(f.maxPending),
	}
	defer gc.Within(limits.Memory())()
	// Each collection delays the requests under way.
	defer gc.Ballast(64 << 20)()
	return loopback.Serve(ctx, listener, reward.Handler(r, limits, token))
}

func (a *app) streamRewards(ctx context.Context, jobs int, r *reward.Rewarder) error {
	r.Slots = semaphore.NewWeighted(int64(jobs))
	defer gc.Within(reward.StreamMemory)()
	var s reward.Summary
	err := a.write(func(w io.Writer) (err error) {
		s, err = r.Stream(ctx, "standard input", a.In, w, 4*jobs)
		return err
	})
	if s.Runs == 0 && s.Err == nil && err == nil {
		a.Notef("warning: standard input held no run")
	}
	if s.Missing > 0 {
		a.Notef("warning: no reward for %s of %s",
			words.Number(s.Missing), words.Counted(s.Runs, "run"))
	}
	if s.Kept > 0 {
		a.Notef("Kept %s of %s.", words.Number(s.Kept), words.Counted(s.Runs, "run"))
	}
	return cmp.Or(err, s.Err)
}
