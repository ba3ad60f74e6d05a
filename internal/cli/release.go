package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/show/release"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageAudit, (*app).releaseCommand) }

func (a *app) releaseCommand() *cobra.Command {
	var f selectionFlags
	var o release.Options
	cmd := &cobra.Command{
		Use:   "release DIR",
		Short: "Write the audited runs of hardset as a benchmark, with a held-out part",
		Long: `Release writes the runs of the latest hard set whose labels an audit has confirmed.
It splits them by task into a public part, which gets the surest labels, and a
held-out part. Each has its runs, verdicts, audit record, datasheet and checksums,
and the public one the judges' logs.
No task, screenshot or file is in both parts.

Anyone can then run "overrule import DIR/public", judge, and score.`,
		Example: "  overrule release bench-v1 --set hard",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !(o.PublicShare > 0 && o.PublicShare <= 1) {
				return bad.Errorf("--public is %v: give a share above 0 and at most 1, such as 0.5",
					o.PublicShare)
			}
			o.Dir = args[0]
			o.Seed = a.seed
			o.Confidence = a.ws.Confidence
			return a.release(cmd.Context(), &f, o)
		},
	}
	f.addRunFlags(cmd)
	f.addJudgeFlag(cmd)
	flags := cmd.Flags()
	flags.Float64Var(&o.PublicShare, "public", 0.5, "make about this `SHARE` of the runs public")
	flags.BoolVar(&o.SharedFiles, "allow-shared-files", false,
		"let the same screenshot or file be in both parts")
	flags.StringVar(&o.Canary, "canary", "",
		"mark each line with `TEXT`, to recognise it in a training set (default: a random one)")
	return cmd
}

func (a *app) release(ctx context.Context, f *selectionFlags, o release.Options) error {
	selection, err := f.selection()
	if err != nil {
		return err
	}
	released, err := release.Write(ctx, a.ws, selection, o)
	if err != nil {
		return err
	}
	return a.show(report.Released(released))
}
