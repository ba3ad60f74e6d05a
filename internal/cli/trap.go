package cli

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/recorder/trap"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
)

func init() { register(stageCollect, (*app).trapCommand) }

func (a *app) trapCommand() *cobra.Command {
	var runs selectionFlags
	var tools []string
	var matching string
	maker := trap.Maker{Progress: a.sayf}
	cmd := &cobra.Command{
		Use:   "trap",
		Short: "Cut successful runs short, keeping their confident ending",
		Long: `Makes a failed run from each successful one, by cutting it before its last
significant action and keeping its ending.

A run that Overrule recorded in its browser is replayed up to the cut and checked.
For any other run, name the tools that change the outcome; nothing checks those
traps, and their labels are marked as assumed.`,
		Example: `  overrule trap --where agent=careful
  overrule trap --significant 'update_*,cancel_*'
  overrule trap --significant bash --matching 'git commit|sed -i'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if cmd.Flags().Changed("limit") && maker.Limit < 1 {
				return bad.Errorf("--limit is %d: give 1 or more", maker.Limit)
			}
			if maker.Significance, err = trap.NewSignificance(tools, matching); err != nil {
				return err
			}
			return a.trap(cmd.Context(), &runs, maker)
		},
	}
	runs.addRunFlags(cmd)
	cmd.Flags().StringSliceVar(&tools, "significant", nil, "the tools `A,B` that change the outcome, in runs that cannot be replayed; * stands for any text")
	cmd.Flags().StringVar(&matching, "matching", "", "only actions whose text matches `REGEX` are significant")
	cmd.Flags().IntVar(&maker.Limit, "limit", 0, "make at most `N` traps")
	return cmd
}

func (a *app) trap(ctx context.Context, runs *selectionFlags, maker trap.Maker) error {
	selection, err := runs.selection()
	if err != nil {
		return err
	}
	stage, err := a.openStage()
	if err != nil {
		return err
	}
	defer stage.Close()
	t, err := a.studyTable(ctx, study.Query{Selection: selection, NoVerdicts: true, Texts: true})
	if err != nil {
		return err
	}
	maker.Study, maker.Replayer = a.study, stage
	result, err := maker.Make(ctx, t)
	if result == nil {
		return err
	}
	if err == nil && slices.ContainsFunc(result.Dropped, func(d trap.Dropped) bool { return d.Retry }) {
		err = errors.New("some runs could not be replayed; the same command tries them again")
	}
	return errors.Join(err, a.show(trapDocument(result)))
}

func trapDocument(r *trap.Result) *report.Document {
	doc := &report.Document{Value: r, Sheet: &report.Sheet{
		Header: []string{"candidates", "existing", "verified", "assumed", "dropped"},
		Rows:   [][]any{{r.Candidates, r.Existing, r.Verified, r.Assumed, len(r.Dropped)}},
	}}
	if r.Candidates == 0 {
		doc.Sayf("There is no run to cut. A trap needs a successful run of an ordinary task that acted, and that ended with a claim of success or a final message.")
		return doc
	}
	doc.Sayf("Made %s from %s: %s verified by replay, %s assumed to fail.",
		report.Counted(r.Verified+r.Assumed, "trap"), report.Counted(r.Candidates, "successful run"), report.Number(r.Verified), report.Number(r.Assumed))
	if r.Existing > 0 {
		doc.Sayf("%s had a trap already.", report.Counted(r.Existing, "run"))
	}
	byReason := map[string][]string{}
	for _, d := range r.Dropped {
		byReason[d.Reason] = append(byReason[d.Reason], d.ID)
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		doc.Sayf("Dropped %s (first: %s): %s.", report.Counted(len(byReason[reason]), "run"), byReason[reason][0], reason)
	}
	if r.WithoutFiles > 0 {
		doc.Warnings.Addf("traps_without_files", "the files that the whole run left behind are not in %s: a judge that looks for files may fail a trap for that alone",
			report.Counted(r.WithoutFiles, "trap"))
	}
	if r.Assumed > 0 {
		doc.Warnings.Addf("assumed_labels", "nothing checked that %s would fail: their labels are assumed, and every report says so", report.Counted(r.Assumed, "trap"))
	}
	return doc
}
