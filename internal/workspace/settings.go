package workspace

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/study"
)

// settings is all that turns stored answers into the verdicts that count:
// thresholds, panels, and the tasks that each was fitted on.
type settings struct {
	config *config.Config
	env    judge.Env
	stored study.Judges
	// onlyProbed names those of them that have had probes and no real run.
	onlyProbed []string
	// doubts are read only for a table.
	doubts []*study.Doubt
	// calibrated is by judge identity, and panels by name.
	calibrated map[string]study.Threshold
	panels     map[string]panel.Panel
	fits       []study.Fit
}

func (w *Workspace) settings(ctx context.Context) (s *settings, err error) {
	err = w.view(ctx, func(tx *study.Tx) (err error) {
		s, err = w.readSettings(tx)
		return err
	})
	return s, err
}

func (w *Workspace) readSettings(tx *study.Tx) (*settings, error) {
	c, err := w.Config()
	if err != nil {
		return nil, err
	}
	calibrated, thresholdsErr := tx.Thresholds()
	panels, panelsErr := tx.Panels()
	fits, fitsErr := tx.Fits()
	stored, judgesErr := tx.Judges()
	onlyProbed, probedErr := tx.OnlyProbed(stored)
	s := &settings{
		config: c, env: w.JudgeEnv(), stored: stored, onlyProbed: onlyProbed,
		calibrated: calibrated, panels: panels, fits: fits,
	}
	return s, errors.Join(thresholdsErr, panelsErr, fitsErr, judgesErr, probedErr)
}

// threshold is the one that a judge's scores are held to: the calibrated one, or else
// the one in the config, or else nil. Only [Source.Thresholds] overrides it.
func (s *settings) threshold(j verdict.JudgeInfo) *float64 {
	return cmp.Or(s.calibratedThreshold(j.Identity), s.config.Judges[j.Name.Declared()].Threshold)
}

func (s *settings) calibratedThreshold(identity string) *float64 {
	if threshold, stored := s.calibrated[identity]; stored {
		return &threshold.Value
	}
	return nil
}

// droppedThreshold is the calibrated threshold of an earlier judge of the same name, and that
// judge, if this one has no calibrated threshold of its own.
func (s *settings) droppedThreshold(j verdict.JudgeInfo) (*float64, verdict.Name) {
	if s.calibratedThreshold(j.Identity) != nil {
		return nil, j.Name
	}
	for _, earlier := range s.stored.Of(j.Name) {
		if threshold := s.calibratedThreshold(earlier.Identity); threshold != nil {
			return threshold, j.Name.At(verdict.ShortIdentity(earlier.Identity))
		}
	}
	return nil, j.Name
}

// apply decides the table's scores and then adds the panels, whose members
// vote at their own thresholds.
func (s *settings) apply(ctx context.Context, t *table.Table) error {
	s.markOutdated(ctx, t)
	for _, j := range t.Judges {
		j.Fit.Threshold = s.calibratedThreshold(j.Identity)
		threshold := s.threshold(j.JudgeInfo)
		if threshold != nil && (j.Score.Any() || j.Fit.Threshold != nil) {
			j.ApplyThreshold(*threshold)
		}
		if dropped, _ := s.droppedThreshold(j.JudgeInfo); dropped != nil && j.Threshold != nil {
			t.Warnings.Add(thresholdDropped(j.Name, *dropped, *j.Threshold))
		}
		s.markFits(t, j)
	}
	for _, name := range slices.Sorted(maps.Keys(s.panels)) {
		if err := s.addPanel(t, s.panels[name]); err != nil {
			return err
		}
	}
	return nil
}

func thresholdDropped(name verdict.Name, dropped, now float64) finding.Finding {
	return finding.Newf(finding.ThresholdDropped,
		"the calibrated threshold of %v belongs to %s as it was, and scores now pass at %v: "+
			`run "overrule calibrate" again`, dropped, name, now).About(name.String())
}

// markFits marks the runs that a judge or panel was fitted on.
func (s *settings) markFits(t *table.Table, j *table.Judge) {
	for _, stored := range s.fitsOf(j) {
		fit := t.FitOn(stored.On)
		if stored.Kind == study.PromptFit {
			fit.Tuned = fit.Runs
		}
		j.Fit.Include(fit)
	}
}

func (s *settings) fitsOf(j *table.Judge) (fits []study.Fit) {
	for _, fit := range s.fits {
		applies := fit.Subject == j.Identity
		switch fit.Kind {
		case study.PanelFit:
			applies = j.Kind == panel.Kind && fit.Subject == j.Name.String()
		case study.PromptFit:
			applies = applies || fit.Subject == promptSubject(j.JudgeInfo)
		}
		if applies {
			fits = append(fits, fit)
		}
	}
	return fits
}

func (s *settings) addPanel(t *table.Table, p panel.Panel) error {
	if t.Judge(p.Name) != nil {
		t.Warnings.Add(finding.Newf(finding.PanelHidden,
			"%s names both a judge and a stored panel, and means the judge here: save the panel "+
				"under another name", p.Name).About(p.Name))
		return nil
	}
	members, err := t.Select(table.Selection{Judges: p.Members})
	if err != nil {
		return err
	}
	j := s.measuredPanel(t, p, members.Judges)
	warnIfPanelChanged(&t.Warnings, p, j.Identity)
	warnIfOutdated(t, j)
	t.Judges = append(t.Judges, j)
	return nil
}

func (s *settings) measuredPanel(
	t *table.Table, p panel.Panel, members []*table.Judge,
) *table.Judge {
	j := panel.Measured(p.Name, p.Rule, members)
	s.markFits(t, j)
	return j
}

func warnIfPanelChanged(warnings *finding.List, stored panel.Panel, identityNow string) {
	if identityNow != stored.Identity {
		warnings.Add(finding.Newf(finding.PanelChanged,
			"a member of the panel %s, or its threshold, has changed since the panel was measured "+
				"and saved, so any ceiling that it met no longer holds: run panel again",
			stored.Name).About(stored.Name))
	}
}

// namesJudge reports whether a name is taken by a judge, which hides a panel of that name.
func (s *settings) namesJudge(name string) bool {
	_, declared := s.config.Judges[name]
	return declared || s.stored[name] != nil || name == verdict.SelfReport
}
