package cli

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/study"
)

func applyStoredThresholds(tx *study.Tx, t *table.Table) error {
	thresholds, err := tx.Thresholds()
	for _, j := range t.Judges {
		if threshold, stored := thresholds[j.Identity]; stored {
			j.ApplyThreshold(threshold.Value)
			j.Fit.Threshold = &threshold.Value
		}
	}
	return err
}

// applyFits marks the runs that a judge or panel was fitted on.
func applyFits(t *table.Table, j *table.Judge, fits []study.Fit) {
	for _, fit := range fits {
		if fit.Subject == j.Identity || fit.Kind == study.PanelFit && j.Kind == panel.Kind && fit.Subject == j.Name.String() {
			j.Fit.Include(t.FitOn(fit.On))
		}
	}
}

var calibrationTasks = table.TaskSet{Split: table.Calibration}


func addStoredPanels(tx *study.Tx, t *table.Table) error {
	fits, err := tx.Fits()
	if err != nil {
		return err
	}
	for _, j := range t.Judges {
		applyFits(t, j, fits)
	}
	panels, err := tx.Panels()
	for _, name := range slices.Sorted(maps.Keys(panels)) {
		if t.Judge(name) != nil {
			t.Warnings.Addf("panel_hidden", "%s names both a judge and a stored panel, and means the judge here: save the panel under another name", name)
			continue
		}
		members, err := t.Select(table.Selection{Judges: panels[name].Members})
		if err != nil {
			return err
		}
		j := panel.Measured(name, panels[name].Rule, members.Judges)
		applyFits(t, j, fits)
		if j.Identity != panels[name].Identity {
			t.Warnings.Add(panelChanged(name))
		}
		t.Judges = append(t.Judges, j)
	}
	return err
}


const panelChangedCode = "panel_changed"

func panelChanged(name string) finding.Warning {
	return finding.Warning{Code: panelChangedCode, Message: "a member of the panel " + name + ", or its threshold, has changed since the panel was measured and saved, so any ceiling that it met no longer holds: run panel again"}
}

// candidates are the judges that a command works with when none is named: the
// agent's own word is no judge to rely on.
func candidates(t *table.Table, named bool, keep func(*table.Judge) bool) []*table.Judge {
	return slices.DeleteFunc(slices.Clone(t.Judges), func(j *table.Judge) bool {
		return !named && (j.Name.IsSelfReport() || !keep(j))
	})
}

func judgeNames(judges []*table.Judge) string {
	if len(judges) == 0 {
		return "none"
	}
	return strings.Join((&table.Table{Judges: judges}).JudgeNames(), ", ")
}

// checkCeiling validates --max-fpr where it is a target to choose by.
func checkCeiling(maxFPR optionalRate) error {
	if rate := maxFPR.value; rate != nil && (*rate == 0 || *rate == 1) {
		return bad.Errorf("--max-fpr is %v: give a share above 0 and below 1, such as 0.05", *rate)
	}
	return nil
}

// update changes the study in one transaction.
func (a *app) update(ctx context.Context, change func(*study.Tx) error) error {
	s, err := a.openStudy()
	if err != nil {
		return err
	}
	return s.Update(ctx, change)
}

func withoutWarning(warnings finding.List, code string) finding.List {
	return slices.DeleteFunc(warnings, func(w finding.Warning) bool { return w.Code == code })
}
