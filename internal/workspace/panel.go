package workspace

import (
	"context"
	"regexp"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// ScorePanels measures the source's judges as one panel under a rule, or with none
// under every rule. With saveAs, the study stores the panel under that name.
func (w *Workspace) ScorePanels(
	ctx context.Context, source Source, rule panel.Rule, saveAs string,
) (*measure.Panels, error) {
	t, judges, err := w.loadPanelMembers(ctx, source, 2, saveAs)
	if err != nil {
		return nil, err
	}
	rules := panel.Rules
	if rule != "" {
		rules = []panel.Rule{rule}
	} else if len(judges) == 2 {
		// A majority of two is both of them.
		rules = []panel.Rule{panel.All, panel.Any}
	}
	panels := measure.ScorePanels(t, rules, judges, w.Confidence)
	if saveAs == "" {
		return panels, nil
	}
	p := panel.Panel{Name: saveAs, Rule: rules[0], Members: panels.Panels[0].Members}
	return panels, w.savePanel(ctx, t, p, nil)
}

// SearchPanels looks for the best panel whose false pass rate is at most maxFPR.
// With saveAs, the study stores the choice under that name if it meets the ceiling.
func (w *Workspace) SearchPanels(
	ctx context.Context, source Source, maxFPR float64, saveAs string,
) (*measure.PanelSearch, error) {
	t, judges, err := w.loadPanelMembers(ctx, source, 1, saveAs)
	if err != nil {
		return nil, err
	}
	search := measure.SearchPanels(t, judges, maxFPR, w.Confidence)
	if saveAs == "" || !search.Met {
		return search, nil
	}
	p := panel.Panel{Name: saveAs, Rule: search.Choice.Rule, Members: search.Choice.Members}
	return search, w.savePanel(ctx, t, p, &search.ChosenOn)
}

// ForgetPanel removes a stored panel. Its members' verdicts stay.
func (w *Workspace) ForgetPanel(ctx context.Context, name string) error {
	return w.update(ctx, func(tx *study.Tx) error {
		panels, err := tx.Panels()
		if err != nil {
			return err
		}
		if _, stored := panels[name]; !stored {
			return bad.Errorf("no panel is stored as %q", name)
		}
		return tx.ForgetPanel(name)
	})
}

func (w *Workspace) loadPanelMembers(
	ctx context.Context, source Source, least int, saveAs string,
) (*table.Table, []*table.Judge, error) {
	if saveAs != "" {
		if err := w.checkCanSave(ctx, source, saveAs); err != nil {
			return nil, nil, err
		}
	}
	t, err := w.loadRunsApartFromKept(ctx, source, needs{verdicts: true, truth: true})
	if err != nil {
		return nil, nil, err
	}
	judges := t.Judges
	if len(source.Judges) == 0 {
		judges = defaultJudges(t, func(j *table.Judge) bool { return j.Kind != panel.Kind })
	}
	if len(judges) < least {
		return nil, nil, bad.Errorf(
			"a panel needs two judges or more; those with verdicts here are: %s",
			listJudges(judges))
	}
	if saveAs != "" {
		// The warning says to save the panel again, which the user is doing.
		t.Warnings = t.Warnings.Without(finding.PanelChanged)
	}
	return t, judges, nil
}

// panelName keeps out the characters that have a meaning in a judge's name.
var panelName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.+:-]*$`)

func (w *Workspace) checkCanSave(ctx context.Context, source Source, name string) error {
	switch {
	case !source.isStudy():
		return bad.Errorf("panels are stored in a study: give no file")
	case len(source.Thresholds) > 0:
		return bad.Errorf("a stored panel uses its members' own thresholds: " +
			"set them in overrule.yaml or with calibrate, not with --threshold")
	case !panelName.MatchString(name):
		return bad.Errorf("%q cannot be a name: use letters, digits and _ . + : -", name)
	}
	settings, err := w.settings(ctx)
	if err != nil {
		return err
	}
	if settings.namesJudge(name) {
		return bad.Errorf("%s is a judge already: save the panel under another name", name)
	}
	return nil
}

func (w *Workspace) savePanel(
	ctx context.Context, t *table.Table, p panel.Panel, chosenOn *table.TaskSet,
) error {
	var members []*table.Judge
	for _, name := range p.Members {
		j := t.Judge(name)
		if j.Kind == panel.Kind || j.Name.HasVersion() {
			return bad.Errorf("%s cannot be a member of a stored panel: "+
				"a member is a present judge, not a panel or an earlier identity", name)
		}
		members = append(members, j)
	}
	p.Identity = panel.IdentityOf(p.Rule, members)
	return w.update(ctx, func(tx *study.Tx) error { return tx.SetPanel(p, chosenOn) })
}
