package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// heldPlan is the plan that a measurement is held to. One that the study has registered counts,
// whatever the file says. Otherwise it is the file's, and stored is nil.
type heldPlan struct {
	measure.Plan
	stored *study.StoredPlan
}

// readPlan returns nil for a study with no plan. Only orFile makes it take an unregistered one.
func (w *Workspace) readPlan(ctx context.Context, orFile bool) (*heldPlan, error) {
	s, err := w.Study(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := s.Plan(ctx)
	if err == nil && stored == nil && orFile {
		return w.readPlanFile()
	}
	if err != nil || stored == nil {
		return nil, err
	}
	p := &heldPlan{stored: stored}
	err = json.Unmarshal([]byte(stored.Document), &p.Plan, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, fmt.Errorf("reading the study's plan: %w", err)
	}
	return p, nil
}

// asPlanned is m with the plan's runs, judges and counting.
func (w *Workspace) asPlanned(
	ctx context.Context, m Measurement, p *heldPlan,
) (Measurement, error) {
	if !m.isStudy() {
		return m, bad.Errorf("--planned measures the study by its plan: give no file")
	}
	if p == nil {
		return m, bad.Errorf(`the study has no plan: make one with "overrule plan"`)
	}
	if err := w.checkPlannedSeed(p); err != nil {
		return m, err
	}
	m.Selection = p.Runs.Selection
	m.Counting = p.Counting
	stored, err := w.storedJudges(ctx)
	for _, j := range p.Judges {
		m.Judges = append(m.Judges, presentName(stored, j))
	}
	return m, err
}

// markReplaced looks at the planned judges whose names have come to mean others. The user did
// not ask for them by their version, so they are outdated like any other.
func (w *Workspace) markReplaced(ctx context.Context, t *table.Table, p *heldPlan) error {
	s, err := w.settings(ctx)
	if err != nil {
		return err
	}
	for _, planned := range p.Judges {
		j := t.Judge(presentName(s.stored, planned))
		if j == nil || j.Name.String() == planned.Name.String() {
			continue
		}
		if why, _ := s.whyOutdated(ctx, j.JudgeInfo); why != "" {
			j.Outdated = true
			t.Warnings.Add(finding.Newf(finding.JudgeOutdated,
				"%s has changed since the plan, so these figures are the planned judge's and not "+
					`those of the one that is declared now: `+
					`plan again with "overrule plan --replace"`,
				planned.Name).About(j.Name.String()))
		}
	}
	return nil
}

// presentName is NAME@HASH for a planned judge whose name now means another identity.
func presentName(stored study.Judges, planned measure.PlannedJudge) string {
	for i, j := range stored.Of(planned.Name) {
		if i > 0 && j.Identity == planned.Identity {
			return planned.Name.At(verdict.ShortIdentity(j.Identity)).String()
		}
	}
	return planned.Name.String()
}

// holdToPlan lists how a measurement departs from the plan.
func (w *Workspace) holdToPlan(p *heldPlan, m measure.Measured) (*measure.Adherence, error) {
	if p.stored == nil {
		return holdToPlanFile(&p.Plan, m)
	}
	adherence := adherenceTo(p.stored)
	adherence.Departures = p.Departures(p.stored.Labels, m)
	edited, err := w.planWasEdited(p.stored)
	if edited {
		adherence.Departures = append(adherence.Departures, planFile+
			" has been changed since it was registered, and the registered plan is the one that "+
			"counts")
	}
	return adherence, err
}

func adherenceTo(stored *study.StoredPlan) *measure.Adherence {
	return &measure.Adherence{
		File: planFile, Hash: blob.Hash([]byte(stored.Document)), Registered: new(stored.At.UTC()),
		Replaces: new(int(stored.Number - 1)), BeforeFirstVerdict: new(stored.EarlierVerdicts == 0),
	}
}

// planWasEdited overlooks a file that is gone, and spacing, which an editor
// or a checkout may change.
func (w *Workspace) planWasEdited(stored *study.StoredPlan) (bool, error) {
	file, err := os.Open(filepath.Join(w.Dir, planFile))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer file.Close()
	text, err := io.ReadAll(input.Text(file))
	unspaced := func(s string) string { return strings.Join(strings.Fields(s), "") }
	return unspaced(string(text)) != unspaced(stored.Document), err
}
