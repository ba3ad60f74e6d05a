package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// planFile is where a study's plan lies, beside overrule.yaml.
const planFile = "plan.json"

// PlanRequest says what a plan fixes.
type PlanRequest struct {
	// With no judges, Selection means those in the config.
	table.Selection
	measure.Counting
	Trials int
	Claim  ClaimMode
	// With no PassRule, the plan takes that of the labels.
	PassRule label.Rule
	// Replace allows a new plan in place of an earlier one.
	Replace bool
}

// RegisterPlan stores a plan and writes its file, or does neither.
func (w *Workspace) RegisterPlan(
	ctx context.Context, r PlanRequest,
) (*measure.Plan, *measure.Adherence, error) {
	// The judges need have no verdicts yet, so they are not selected.
	runs := r.Selection
	runs.Judges = nil
	t, err := w.loadRuns(ctx, Source{Selection: runs}, needs{verdicts: true, anyScale: true})
	if err != nil {
		return nil, nil, err
	}
	for _, column := range r.By {
		if _, err := t.Column(column); err != nil {
			return nil, nil, err
		}
	}
	judges, err := w.plannedJudges(ctx, t, r.Judges, r.Claim)
	if err != nil {
		return nil, nil, err
	}
	for _, lacking := range measure.LacksLabels(t) {
		w.Observer.Notef("warning: %s. Do that first, since a plan fixes the labels", lacking.Message)
	}
	p := &measure.Plan{Trials: r.Trials, Counting: r.Counting, Judges: judges}
	if r.PassRule != 0 {
		p.PassRule = strconv.Itoa(int(r.PassRule))
	}
	stored, err := w.storePlan(ctx, p, p.FixRuns(t, r.Selection), r.Replace)
	if err != nil {
		return nil, nil, err
	}
	return p, adherenceTo(stored), nil
}

// plannedJudges takes each judge from the config. One that is not declared
// there, such as an imported one, is taken as it is stored.
func (w *Workspace) plannedJudges(
	ctx context.Context, t *table.Table, names []string, claim ClaimMode,
) (planned []measure.PlannedJudge, err error) {
	settings, err := w.settings(ctx)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 && len(settings.config.Judges) == 0 {
		names = t.JudgeNames()
	}
	var declared []string
	for _, name := range names {
		_, inConfig := settings.config.Judges[verdict.NameOf(name).Declared()]
		if stored := t.Judge(name); stored != nil && !inConfig {
			planned = append(planned, measure.PlannedJudge{
				JudgeInfo: stored.JudgeInfo, Threshold: stored.Threshold,
			})
		} else {
			declared = append(declared, name)
		}
	}
	if len(names) > 0 && len(declared) == 0 {
		return planned, nil
	}
	judges, err := w.declaredJudges(ctx, declared, claim)
	for _, j := range judges {
		threshold := settings.threshold(j.JudgeInfo)
		planned = append(planned, measure.PlannedJudge{
			JudgeInfo: j.JudgeInfo, Threshold: threshold,
		})
	}
	return planned, err
}

func (w *Workspace) storePlan(
	ctx context.Context, p *measure.Plan, labels map[int64]label.Truth, replace bool,
) (stored *study.StoredPlan, err error) {
	document, err := encodePlan(p)
	if err != nil {
		return nil, err
	}
	var names, identities []string
	for _, j := range p.Judges {
		// The baseline only repeats the claims, which were there all along.
		if !j.Name.IsSelfReport() {
			names, identities = append(names, j.Name.String()), append(identities, j.Identity)
		}
	}
	path := filepath.Join(w.Dir, planFile)
	err = w.update(ctx, func(tx *study.Tx) error {
		earlier, err := tx.Plan()
		if err != nil {
			return err
		}
		_, err = os.Lstat(path)
		if exists := earlier != nil || !errors.Is(err, fs.ErrNotExist); exists && !replace {
			return bad.At(path, 0,
				"there is a plan already: --replace makes a new one, and reports will say so")
		}
		stored, err = tx.AddPlan(string(document), labels, names, identities)
		if err != nil {
			return err
		}
		return os.WriteFile(path, document, 0o644)
	})
	return stored, err
}
