package cli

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
	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// measureFlags are the flags of a command whose report is held to the study's plan.
type measureFlags struct {
	sourceFlags
	countFlags
	planned bool
	// labelsSuffice lets a file have no verdicts.
	labelsSuffice bool
}

// addPlannedFlag comes after the command's other flags, which it stands in for.
func (f *measureFlags) addPlannedFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.planned, "planned", false, "take the runs, judges, groups, gates and confidence from the study's plan")
	for _, name := range []string{"set", "split", "where", "judges", "by", "max-fpr", "min-tpr"} {
		if cmd.Flags().Lookup(name) != nil {
			cmd.MarkFlagsMutuallyExclusive("planned", name)
		}
	}
}

// measurement is a table with what its study knows beyond it.
type measurement struct {
	*table.Table
	// plan is nil for a file, and for a study with no plan.
	plan        *measure.Adherence
	invalidated map[string]int
}

// loadMeasurement loads runs and verdicts, and holds them to the plan. complete is as in measure.Measured.
func (a *app) loadMeasurement(ctx context.Context, f *measureFlags, files []string, needs tableNeeds, complete bool) (m measurement, err error) {
	needs.Verdicts, needs.Truth, needs.Details, needs.Columns = true, true, true, f.by
	if len(files) > 0 {
		if f.planned {
			return m, bad.Errorf("--planned measures the study by its plan: give no file")
		}
		needs.Verdicts = !f.labelsSuffice
		m.Table, err = a.loadRuns(ctx, &f.sourceFlags, files, needs)
		return m, err
	}
	s, err := a.openStudy()
	if err != nil {
		return m, err
	}
	stored, plan, err := a.studyPlan(ctx, s, f)
	if err != nil {
		return m, err
	}
	if m.Table, err = a.loadRuns(ctx, &f.sourceFlags, nil, needs); err != nil {
		return m, err
	}
	if m.invalidated, err = s.InvalidatedTrials(ctx, m.Stored); err != nil || plan == nil {
		return m, err
	}
	selection, err := f.selection()
	if err != nil {
		return m, err
	}
	m.plan = adherenceTo(stored)
	m.plan.Departures = plan.Departures(stored.Labels, measure.Measured{
		Table: m.Table, Selection: selection, Counting: f.counting(a.confidence), Complete: complete, Invalidated: m.invalidated,
	})
	edited, err := a.planWasEdited(stored)
	if edited {
		m.plan.Departures = append(m.plan.Departures, planFile+" has been changed since it was registered, and the registered plan is the one that counts")
	}
	return m, err
}

// studyPlan reads the registered plan, if there is one, and under --planned sets the flags from it.
func (a *app) studyPlan(ctx context.Context, s *study.Study, f *measureFlags) (*study.StoredPlan, *measure.Plan, error) {
	stored, err := s.Plan(ctx)
	if err == nil && stored == nil && f.planned {
		err = bad.Errorf(`the study has no plan: make one with "overrule plan"`)
	}
	if err != nil || stored == nil {
		return nil, nil, err
	}
	var p measure.Plan
	if err := json.Unmarshal([]byte(stored.Document), &p, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, nil, fmt.Errorf("reading the study's plan: %w", err)
	}
	if !f.planned {
		return stored, &p, nil
	}
	f.set, f.split, f.where = p.Runs.Set, p.Runs.Split, measure.Conditions(p.Runs.Where)
	f.by, f.maxFPR.value, f.minTPR.value, a.confidence = p.Counting.By, p.Counting.MaxFPR, p.Counting.MinTPR, p.Counting.Confidence
	judges, err := s.Judges(ctx)
	for _, j := range p.Judges {
		f.judges = append(f.judges, nameOfIdentity(judges, j))
	}
	return stored, &p, err
}

// nameOfIdentity is NAME@HASH for a planned judge whose name has since come to mean another.
func nameOfIdentity(judges study.Judges, planned measure.PlannedJudge) string {
	for i, j := range judges.Of(planned.Name) {
		if i > 0 && j.Identity == planned.Identity {
			return planned.Name.At(verdict.ShortIdentity(j.Identity)).String()
		}
	}
	return planned.Name.String()
}

func adherenceTo(stored *study.StoredPlan) *measure.Adherence {
	return &measure.Adherence{
		File: planFile, Hash: blob.Hash([]byte(stored.Document)), Registered: stored.At.UTC(),
		Replaces: int(stored.Number - 1), BeforeFirstVerdict: stored.EarlierVerdicts == 0,
	}
}

// planWasEdited overlooks spacing, which an editor or a checkout may change, and a file that is gone.
func (a *app) planWasEdited(stored *study.StoredPlan) (bool, error) {
	file, err := os.Open(filepath.Join(a.dir, planFile))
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
