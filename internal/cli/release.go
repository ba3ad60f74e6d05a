package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/show/release"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
)

func init() { register(stageAudit, (*app).releaseCommand) }

func (a *app) releaseCommand() *cobra.Command {
	var f sourceFlags
	var o release.Options
	cmd := &cobra.Command{
		Use:   "release DIR",
		Short: "Write an audited hard set as a benchmark, in a public and a held-out part",
		Long: `Splits the kept runs of the latest hard set by task, with the surest labels public.
Each part has its runs, verdicts, audit record, datasheet and checksums, and the
public one the judges' logs. No task, screenshot or file is in both.

Anyone can then run "overrule import DIR/public", judge, and score.`,
		Example: "  overrule release bench-v1 --set hard",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !(o.PublicShare > 0 && o.PublicShare <= 1) {
				return bad.Errorf("--public is %v: give a share above 0 and at most 1, such as 0.5", o.PublicShare)
			}
			o.Dir, o.Seed, o.Confidence = args[0], a.seed, a.confidence
			return a.release(cmd.Context(), &f, o)
		},
	}
	f.addRunFlags(cmd)
	f.addJudgeFlag(cmd)
	flags := cmd.Flags()
	flags.Float64Var(&o.PublicShare, "public", 0.5, "make about this `SHARE` of the runs public")
	flags.BoolVar(&o.SharedFiles, "allow-shared-files", false, "let the same screenshot or file be in both parts")
	flags.StringVar(&o.Canary, "canary", "", "mark the data with this `TEXT` (default: a new random one)")
	return cmd
}

func (a *app) release(ctx context.Context, f *sourceFlags, o release.Options) error {
	s, err := a.openStudy()
	if err != nil {
		return err
	}
	h, err := a.disclosedHardSet(ctx, f.set)
	if err != nil {
		return err
	}
	if strings.HasSuffix(f.set, study.AllCandidates) {
		return bad.Errorf(`a release holds only the runs that an audit has kept: give --set %s, once "overrule audit run" has reviewed them`, h.Set)
	}
	f.set = h.Set
	t, err := a.loadRuns(ctx, f, nil, tableNeeds{Verdicts: true, Texts: true})
	if err != nil {
		return err
	}
	// Only these go into the datasheet: others may name a run of the held-out part.
	unfinished := slices.DeleteFunc(t.Warnings, func(w finding.Warning) bool { return w.Code != study.AuditUnfinished })
	t.Warnings = append(h.Warnings, unfinished...)
	released, err := release.Write(ctx, s, h, t, o)
	if err != nil {
		return err
	}
	return a.show(report.Released(released))
}
