package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
)

func init() { register(stageMeasure, (*app).panelCommand) }

type panelFlags struct {
	sourceFlags
	rule, save, forget string
	maxFPR             optionalRate
}

func (f *panelFlags) searches() bool { return f.maxFPR.value != nil }

func (a *app) panelCommand() *cobra.Command {
	var f panelFlags
	cmd := &cobra.Command{
		Use:   "panel [FILE...]",
		Short: "Combine judges into an ensemble, and measure it",
		Long: `A panel is an ensemble of judges. By its rule, it passes a run if all of its
members do, if any does, or if a majority does. Panel measures each rule from the
verdicts that the judges already gave, so it makes no call and costs nothing.

With --max-fpr it searches the panels of up to three judges for the one that
passes the most successful runs, while passing at most that share of failed
runs. It chooses on one half of the tasks (calibration) and tests its choice on
the other (test). It exits with 3 if the choice is not shown to meet the limit.

With --save, the panel becomes a judge of the study, for score, compare,
estimate, export and reward.`,
		Example: `  overrule panel --judges strict,rm
  overrule panel --judges strict,rm --rule all --save both
  overrule panel --max-fpr 0.05 --save best`,
		RunE: func(cmd *cobra.Command, files []string) error {
			return a.panel(cmd.Context(), &f, files)
		},
	}
	f.add(cmd)
	cmd.Flags().StringVar(&f.rule, "rule", "", "measure only this `RULE`: all, any or majority")
	cmd.Flags().Var(&f.maxFPR, "max-fpr", "search for the best panel whose FPR is at most this")
	cmd.Flags().StringVar(&f.save, "save", "",
		"store the panel of --rule or --max-fpr as the judge `NAME`")
	cmd.Flags().StringVar(&f.forget, "forget", "", "remove the stored panel `NAME`")
	cmd.MarkFlagsMutuallyExclusive("rule", "max-fpr", "forget")
	excludes(cmd, "forget", []string{"save", "judges"}, runFlagNames, thresholdFlagNames)
	return cmd
}

func (a *app) panel(ctx context.Context, f *panelFlags, files []string) error {
	source, err := a.source(&f.sourceFlags, files)
	if err := cmp.Or(checkCeiling(f.maxFPR), err); err != nil {
		return err
	}
	switch {
	case f.forget != "" && len(files) > 0:
		return bad.Errorf("panels are stored in a study: give no file")
	case f.forget != "":
		return a.forgetPanel(ctx, f.forget)
	case f.searches():
		return a.searchPanels(ctx, source, *f.maxFPR.value, f.save)
	case f.save != "" && f.rule == "":
		return bad.Errorf("--save stores one panel: add --rule or --max-fpr")
	default:
		return a.scorePanels(ctx, source, f)
	}
}

func (a *app) scorePanels(ctx context.Context, source workspace.Source, f *panelFlags) (err error) {
	var rule panel.Rule
	if f.rule != "" {
		rule, err = panel.ParseRule(f.rule)
	}
	if err != nil {
		return err
	}
	panels, err := a.ws.ScorePanels(ctx, source, rule, f.save)
	if err != nil {
		return err
	}
	return a.show(report.Panels(panels, f.save))
}

func (a *app) searchPanels(
	ctx context.Context, source workspace.Source, maxFPR float64, saveAs string,
) error {
	search, err := a.ws.SearchPanels(ctx, source, maxFPR, saveAs)
	if err != nil {
		return err
	}
	a.warnOfSeed(&search.Warnings)
	if !search.Met {
		saveAs = ""
	}
	doc := report.PanelSearch(search, saveAs)
	switch {
	case !search.Met:
		if len(doc.Next) == 0 {
			doc.SuggestOnSameRuns("see how each judge does alone", withJudges(source.Judges, "compare")...)
		}
		return cmp.Or(a.show(doc), a.refusal(report.NoPanel(search)))
	case saveAs == "" && len(source.Files) == 0 && len(source.Thresholds) == 0:
		doc.SuggestAgain("store it as a judge", "--save", "best")
	}
	return a.show(doc)
}

func (a *app) forgetPanel(ctx context.Context, name string) error {
	if err := a.ws.ForgetPanel(ctx, name); err != nil {
		return err
	}
	return a.show(report.Forgotten("panel", name))
}
