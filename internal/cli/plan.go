package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
)

func init() { register(stageMeasure, (*app).planCommand) }

// planFile is where a study's plan lies, beside overrule.yaml.
const planFile = "plan.json"

type planFlags struct {
	selectionFlags
	countFlags
	trials, passRule int
	claim            string
	replace          bool
}

func (a *app) planCommand() *cobra.Command {
	var f planFlags
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Fix what will be measured, before the first verdict",
		Long: `Plan writes plan.json, for you to commit. It fixes the runs and their labels, the
judges' identities, the trials, the pass rule and what is counted. From then on
score, compare and check say whether the plan came before the first verdict, and
list every departure from it. With no --judges, it plans those in overrule.yaml.`,
		Example: `  overrule plan --set pilot --trials 3 --max-fpr 0.05
  overrule score --planned`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.plan(cmd.Context(), &f) },
	}
	f.addRunFlags(cmd)
	f.addCountFlags(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.judges, "judges", nil, "the judges `A,B`")
	flags.IntVar(&f.trials, "trials", 1, "`N` trials of each judge on each run")
	flags.StringVar(&f.claim, "claim", "shown", "whether judges will see the agent's claim: shown, hidden or both")
	flags.IntVar(&f.passRule, "pass-rule", 0, "the pass `RULE`, 1 or 2 (default that of the labels)")
	flags.BoolVar(&f.replace, "replace", false, "make a new plan in place of the one there is; reports will say so")
	return cmd
}

func (f *planFlags) check() error {
	switch {
	case f.trials < 1 || f.trials > mostTrials:
		return bad.Errorf("--trials is %d: give a number from 1 to %d", f.trials, mostTrials)
	case f.passRule < 0 || f.passRule > int(label.Rule2):
		return bad.Errorf("--pass-rule is %d: use 1 or 2", f.passRule)
	case !slices.Contains([]string{"shown", "hidden", "both"}, f.claim):
		return bad.Errorf("--claim is %q: use shown, hidden or both", f.claim)
	}
	return nil
}

func (a *app) plan(ctx context.Context, f *planFlags) error {
	selection, err := f.selection()
	if err = errors.Join(err, f.check()); err != nil {
		return err
	}
	// The judges need have no verdicts yet, so they are no part of the query.
	everyJudge := sourceFlags{selectionFlags: selectionFlags{set: f.set, split: f.split, where: f.where}}
	t, err := a.loadRuns(ctx, &everyJudge, nil, tableNeeds{Verdicts: true})
	if err != nil {
		return err
	}
	for _, column := range f.by {
		if _, err := t.Column(column); err != nil {
			return err
		}
	}
	p := &measure.Plan{Trials: f.trials, Counting: f.counting(a.confidence)}
	if f.passRule != 0 {
		p.PassRule = strconv.Itoa(f.passRule)
	}
	if p.Judges, err = a.plannedJudges(ctx, t, selection.Judges, f.claim); err != nil {
		return err
	}
	stored, err := a.registerPlan(ctx, p, p.FixRuns(t, selection), f.replace)
	if err != nil {
		return err
	}
	return a.show(report.Plan(p, adherenceTo(stored)))
}

// plannedJudges takes a judge from overrule.yaml, or else as it is stored, such as one that was imported.
func (a *app) plannedJudges(ctx context.Context, t *table.Table, names []string, claim string) (planned []measure.PlannedJudge, err error) {
	c, err := a.config()
	if err != nil {
		return nil, err
	}
	if len(names) == 0 && len(c.Judges) == 0 {
		names = t.JudgeNames()
	}
	var declared []string
	for _, name := range names {
		if _, inFile := c.Judges[verdict.NameOf(name).Declared()]; inFile || t.Judge(name) == nil {
			declared = append(declared, name)
		} else {
			planned = append(planned, measure.PlannedJudge{JudgeInfo: t.Judge(name).JudgeInfo, Threshold: t.Judge(name).Threshold})
		}
	}
	if len(names) > 0 && len(declared) == 0 {
		return planned, nil
	}
	judges, err := a.namedJudges(ctx, declared, claim)
	for _, j := range judges {
		p := measure.PlannedJudge{JudgeInfo: j.JudgeInfo, Threshold: j.Spec.Threshold}
		if stored := t.Judge(j.Name.String()); stored != nil && stored.Identity == j.Identity && stored.AtCalibratedThreshold() {
			p.Threshold = stored.Threshold
		}
		planned = append(planned, p)
	}
	return planned, err
}

// registerPlan stores the plan and writes its file, or does neither.
func (a *app) registerPlan(ctx context.Context, p *measure.Plan, labels map[int64]label.Truth, replace bool) (stored *study.StoredPlan, err error) {
	s, err := a.openStudy()
	if err != nil {
		return nil, err
	}
	document, err := json.Marshal(p, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	document = append(document, '\n')
	var names, identities []string
	for _, j := range p.Judges {
		// The baseline only repeats the claims, which were there all along.
		if !j.Name.IsSelfReport() {
			names, identities = append(names, j.Name.String()), append(identities, j.Identity)
		}
	}
	path := filepath.Join(a.dir, planFile)
	err = s.Update(ctx, func(tx *study.Tx) error {
		earlier, err := tx.Plan()
		if err != nil {
			return err
		}
		if _, err := os.Lstat(path); !replace && (earlier != nil || !errors.Is(err, fs.ErrNotExist)) {
			return bad.At(path, 0, "there is a plan already: --replace makes a new one, and reports will say so")
		}
		if stored, err = tx.AddPlan(string(document), labels, names, identities); err != nil {
			return err
		}
		return os.WriteFile(path, document, 0o644)
	})
	return stored, err
}
