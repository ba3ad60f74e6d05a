package cli

import (
	"context"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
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
		Short: "Combine judges by all, any or majority, from the verdicts they gave",
		Long: `Panel measures all, any and majority of the judges, and makes no call.

With --max-fpr it searches the panels of up to three judges on the calibration
tasks for the highest TPR under that ceiling, and holds its one choice to the
ceiling on the test tasks. It exits with 3 if the choice misses it there.

With --save, the panel becomes a judge of the study, for score, compare,
estimate, export and reward.`,
		Example: `  overrule panel --judges strict,rm
  overrule panel --judges strict,rm --rule all --save both
  overrule panel --max-fpr 0.05 --save best`,
		RunE: func(cmd *cobra.Command, files []string) error {
			if err := a.checkPanelFlags(cmd.Context(), &f, files); err != nil {
				return err
			}
			if f.forget != "" {
				return a.forgetPanel(cmd.Context(), f.forget)
			}
			return a.panel(cmd.Context(), &f, files)
		},
	}
	f.add(cmd)
	cmd.Flags().StringVar(&f.rule, "rule", "", "only this `RULE`: all, any or majority")
	cmd.Flags().Var(&f.maxFPR, "max-fpr", "search for the best panel whose FPR is at most this")
	cmd.Flags().StringVar(&f.save, "save", "", "store the panel of --rule or --max-fpr as the judge `NAME`")
	cmd.Flags().StringVar(&f.forget, "forget", "", "remove the stored panel `NAME`")
	cmd.MarkFlagsMutuallyExclusive("rule", "max-fpr", "forget")
	cmd.MarkFlagsMutuallyExclusive("save", "forget")
	return cmd
}

// panelName keeps out what has a meaning in a judge's name.
var panelName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.+:-]*$`)

func (a *app) checkPanelFlags(ctx context.Context, f *panelFlags, files []string) error {
	switch err := checkCeiling(f.maxFPR); {
	case err != nil:
		return err
	case f.save+f.forget != "" && len(files) > 0:
		return bad.Errorf("panels are stored in a study: give no file")
	case f.save == "":
		return nil
	case f.rule == "" && !f.searches():
		return bad.Errorf("--save stores one panel: add --rule or --max-fpr")
	case len(f.thresholds) > 0 || f.rmThreshold != "":
		return bad.Errorf("a stored panel uses its members' own thresholds: set them in overrule.yaml or with calibrate, not with --threshold")
	case !panelName.MatchString(f.save):
		return bad.Errorf("%q cannot be a name: use letters, digits and _ . + : -", f.save)
	}
	return a.checkNameIsFree(ctx, f.save)
}

func (a *app) checkNameIsFree(ctx context.Context, name string) error {
	s, err := a.openStudy()
	if err != nil {
		return err
	}
	c, err := a.config()
	if err != nil {
		return err
	}
	judged, err := s.Judges(ctx)
	if _, declared := c.Judges[name]; declared || judged[name] != nil || name == verdict.SelfReport {
		return bad.Errorf("%s is a judge already: save the panel under another name", name)
	}
	return err
}

func (a *app) panel(ctx context.Context, f *panelFlags, files []string) error {
	t, err := a.loadRuns(ctx, &f.sourceFlags, files, tableNeeds{Verdicts: true, Truth: true})
	if err != nil {
		return err
	}
	judges := candidates(t, len(f.judges) > 0, func(j *table.Judge) bool { return j.Kind != panel.Kind })
	if len(judges) == 0 || len(judges) == 1 && !f.searches() {
		return bad.Errorf("a panel needs two judges or more; those with verdicts here are: %s", judgeNames(judges))
	}
	if f.save != "" {
		t.Warnings = withoutWarning(t.Warnings, panelChangedCode)
	}
	if f.searches() {
		return a.searchPanels(ctx, f, t, judges)
	}
	rules := panel.Rules
	if f.rule != "" {
		rule, err := panel.ParseRule(f.rule)
		if err != nil {
			return err
		}
		rules = []panel.Rule{rule}
	} else if len(judges) == 2 {
		rules = []panel.Rule{panel.All, panel.Any} // a majority of two is both
	}
	p := measure.ScorePanels(t, rules, judges, a.confidence)
	if err := a.savePanel(ctx, t, panel.Panel{Name: f.save, Rule: rules[0], Members: p.Panels[0].Members}, nil); err != nil {
		return err
	}
	return a.show(report.Panels(p, f.save))
}

func (a *app) searchPanels(ctx context.Context, f *panelFlags, t *table.Table, judges []*table.Judge) error {
	s := measure.SearchPanels(t, judges, *f.maxFPR.value, a.confidence)
	if !s.Met {
		if err := a.show(report.PanelSearch(s, "")); err != nil {
			return err
		}
		return unsoundf("%s", report.NoPanel(s))
	}
	if err := a.savePanel(ctx, t, panel.Panel{Name: f.save, Rule: s.Choice.Rule, Members: s.Choice.Members}, &calibrationTasks); err != nil {
		return err
	}
	return a.show(report.PanelSearch(s, f.save))
}

// savePanel does nothing for a panel with no name.
func (a *app) savePanel(ctx context.Context, t *table.Table, p panel.Panel, chosenOn *table.TaskSet) error {
	if p.Name == "" {
		return nil
	}
	var members []*table.Judge
	for _, name := range p.Members {
		if members = append(members, t.Judge(name)); t.Judge(name).Kind == panel.Kind || t.Judge(name).Name.HasVersion() {
			return bad.Errorf("%s cannot be a member of a stored panel: a member is a present judge, not a panel or an earlier identity", name)
		}
	}
	p.Identity = panel.IdentityOf(p.Rule, members)
	return a.update(ctx, func(tx *study.Tx) error { return tx.SetPanel(p, chosenOn) })
}

func (a *app) forgetPanel(ctx context.Context, name string) error {
	p, err := a.storedPanel(ctx, name)
	if err != nil {
		return err
	}
	if p == nil {
		return bad.Errorf("no panel is stored as %q", name)
	}
	if err := a.update(ctx, func(tx *study.Tx) error { return tx.ForgetPanel(name) }); err != nil {
		return err
	}
	return a.show(report.Forgotten("panel", name))
}

// storedPanel is nil if the study has none of that name.
func (a *app) storedPanel(ctx context.Context, name string) (*panel.Panel, error) {
	s, err := a.openStudy()
	if err != nil {
		return nil, err
	}
	panels, err := s.Panels(ctx)
	if p, stored := panels[name]; stored {
		return &p, err
	}
	return nil, err
}
