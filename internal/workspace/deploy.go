package workspace

import (
	"context"
	"slices"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// Deployment is a judge or a stored panel, opened to judge new runs, with how it was measured.
type Deployment struct {
	Identity string
	// Rule is empty for a single judge, which is then the only member.
	Rule panel.Rule
	// Threshold is that of a single judge.
	Threshold *float64
	// Members has the cheapest first, and those of unknown cost last.
	Members []*DeployedJudge
	// FPR and TPR are nil unless this very identity was measured.
	FPR, TPR *measure.Estimate
	// Graded is set if the score is served. It takes the place of Threshold, FPR and TPR.
	Graded *measure.GradedReward
	// FailedProbes is nil unless this very identity has verdicts on probes.
	FailedProbes *[]string
	Warnings     finding.List
}

// DeployedJudge is a judge as the config has it now, with what the study knows of that identity.
type DeployedJudge struct {
	*judge.Judge
	Threshold *float64
	Expense   panel.Expense

	// storedAs names its verdicts in the study, and verdicts are those.
	// Both are empty if it has none.
	storedAs string
	verdicts *table.Judge
}

// Deploy opens a judge, or the members of a stored panel, and measures the value that it is to
// serve on the selected runs.
func (w *Workspace) Deploy(
	ctx context.Context, name string, value Value, selection table.Selection,
) (*Deployment, error) {
	settings, err := w.settings(ctx)
	if err != nil {
		return nil, err
	}
	d, names := &Deployment{}, []string{name}
	p, isPanel := settings.panels[name]
	if isPanel && !settings.namesJudge(name) {
		d.Rule, names = p.Rule, p.Members
	}
	if d.Rule != "" && value == ScoreValue {
		return nil, bad.Errorf("%s is a panel, which votes and has no score: "+
			"leave out --value score, or name one of its members", name)
	}
	for _, member := range names {
		if err := w.addMember(ctx, d, member, settings); err != nil {
			return nil, err
		}
	}
	t, err := w.loadVerdicts(ctx, d.Members, selection)
	if err != nil {
		return nil, err
	}
	if err := w.addFailedProbes(ctx, d, t); err != nil {
		return nil, err
	}
	if value == ScoreValue {
		return d, d.measureScores(name, t, w.Confidence)
	}
	for _, member := range d.Members {
		if err := member.checkThreshold(&d.Warnings, settings); err != nil {
			return nil, err
		}
	}
	var measured *table.Judge
	if d.Rule == "" {
		measured = d.identifyJudge()
	} else if verdicts := d.identifyPanel(p); !slices.Contains(verdicts, nil) {
		measured = settings.measuredPanel(t, p, verdicts)
	}
	if measured != nil {
		d.addErrorRates(name, t, measured, w.Confidence)
	}
	slices.SortStableFunc(d.Members, func(a, b *DeployedJudge) int {
		return a.Expense.Compare(b.Expense)
	})
	return d, nil
}

func (w *Workspace) addMember(ctx context.Context, d *Deployment, name string, s *settings) error {
	j, err := judge.Named(ctx, s.config, verdict.NameOf(name), w.JudgeEnv())
	if err != nil {
		return err
	}
	if err := j.Open(ctx); err != nil {
		return err
	}
	member := &DeployedJudge{
		Judge: j, Threshold: s.threshold(j.JudgeInfo), Expense: panel.Expense{Trials: 1},
		storedAs: storedName(s.stored, j.JudgeInfo),
	}
	d.Members = append(d.Members, member)
	d.Warnings.Add(j.Warnings...)
	member.warn(&d.Warnings, s.stored[name])
	return nil
}

// storedName finds an identity under its own name, or under one that it had before.
func storedName(stored study.Judges, j verdict.JudgeInfo) string {
	same := func(s study.StoredJudge) bool { return s.Identity == j.Identity }
	for _, name := range append([]string{j.Name.String()}, stored.Names()...) {
		age := slices.IndexFunc(stored[name], same)
		if age == 0 {
			return name
		}
		if age > 0 {
			return stored[name][0].Name.At(j.Identity).String()
		}
	}
	return ""
}

// warn says how the judge differs from what was measured under its name.
func (j *DeployedJudge) warn(warnings *finding.List, earlier []study.StoredJudge) {
	switch {
	case j.storedAs != "":
		if declared := j.Spec.Threshold; declared != nil && *declared != *j.Threshold {
			warnings.Addf(finding.ThresholdCalibrated,
				"%s is used at its calibrated threshold of %v, not at the %v in overrule.yaml",
				j.Name, *j.Threshold, *declared)
		}
	case len(earlier) == 0:
		warnings.Addf(finding.NotMeasured,
			"%s has not been measured, so its error rates are unknown: "+
				`run "overrule judge %[1]s" on labelled runs; if there are none, %[2]s`,
			j.Name, finding.HowToLabel(true))
	default:
		was := earlier[0].Identity
		warnings.Addf(finding.JudgeChanged,
			"%s has changed since it was measured (it was %s and is %s), "+
				`so its error rates are unknown: run "overrule judge %[1]s"`,
			j.Name, verdict.ShortIdentity(was), verdict.ShortIdentity(j.Identity))
	}
}

// checkThreshold refuses a judge that has lost its calibrated threshold and has no other,
// since the default one may reward every failed run.
func (j *DeployedJudge) checkThreshold(warnings *finding.List, s *settings) error {
	dropped, earlier := s.droppedThreshold(j.JudgeInfo)
	switch {
	case j.givesNoScores():
	case dropped != nil && j.Threshold == nil:
		return bad.Unsoundf("%s has changed (%s), so its calibrated threshold of %v no longer "+
			`applies. Run "overrule judge %[1]s" and "overrule calibrate" again, or declare its `+
			"threshold in overrule.yaml. If only its server has moved, declare the old address "+
			"as moved_from, which keeps its verdicts and threshold",
			j.Name, j.changesSince(earlier, s), *dropped)
	case dropped != nil:
		warnings.Add(thresholdDropped(j.Name, *dropped, *j.Threshold))
	case j.Threshold == nil && j.DefaultThreshold() != verdict.DefaultThreshold:
		warnings.Add(rangeMiddle(j.JudgeInfo))
	case j.verdicts != nil:
		warnings.Add(scaleWarnings(j.verdicts)...)
	}
	return nil
}

// givesNoScores reports whether the judge has stored verdicts, and none with a score.
func (j *DeployedJudge) givesNoScores() bool {
	return j.verdicts != nil && !j.verdicts.Score.Any() &&
		slices.ContainsFunc(j.verdicts.Outcome, func(o verdict.Outcome) bool {
			return o != verdict.Missing
		})
}

func (j *DeployedJudge) changesSince(earlier verdict.Name, s *settings) string {
	was, _ := s.stored.Resolve(earlier.String()) // droppedThreshold found it there
	return judge.Differences(was.JudgeInfo, j.JudgeInfo)
}

// loadVerdicts gives each member its stored verdicts, decided at the threshold that it will use.
func (w *Workspace) loadVerdicts(
	ctx context.Context, members []*DeployedJudge, selection table.Selection,
) (*table.Table, error) {
	for _, j := range members {
		if j.storedAs != "" {
			selection.Judges = append(selection.Judges, j.storedAs)
		}
	}
	t, err := apartFromKept(selection, func(s table.Selection) (*table.Table, error) {
		return w.studyTable(ctx, s, study.Query{Verdicts: len(s.Judges) > 0})
	})
	if err != nil {
		return nil, err
	}
	for _, j := range members {
		j.verdicts = t.Judge(j.storedAs)
		if j.verdicts == nil {
			continue
		}
		// Verdicts stored under an earlier name have that name's threshold.
		if j.Threshold != nil && j.verdicts.Score.Any() {
			j.verdicts.ApplyThreshold(*j.Threshold)
		}
		// These are the verdicts of the very identity that is declared, whatever their name.
		j.verdicts.Outdated = false
		j.Expense = panel.ExpenseOf(j.verdicts)
	}
	return t, nil
}

func (j *DeployedJudge) asMember() panel.Member {
	if j.verdicts != nil {
		return panel.Member{Identity: j.Identity, Threshold: j.verdicts.Threshold}
	}
	return panel.Member{Identity: j.Identity, Threshold: j.Threshold}
}

// identifyJudge describes a single judge, and returns its verdicts if it has any.
func (d *Deployment) identifyJudge() *table.Judge {
	j := d.Members[0]
	d.Identity, d.Threshold = j.Identity, j.asMember().Threshold
	if d.Threshold == nil && j.verdicts == nil && j.Spec.Range != nil {
		d.Threshold = new(j.DefaultThreshold())
	}
	// A judge's rates are those of one trial, while a panel's members vote over theirs.
	j.Expense.Trials = 1
	return j.verdicts
}

// identifyPanel sets the panel's present identity, and returns each member's verdicts or nil.
func (d *Deployment) identifyPanel(p panel.Panel) (verdicts []*table.Judge) {
	var members []panel.Member
	for _, j := range d.Members {
		members, verdicts = append(members, j.asMember()), append(verdicts, j.verdicts)
	}
	d.Identity = panel.Identify(p.Rule, members)
	warnIfPanelChanged(&d.Warnings, p, d.Identity)
	return verdicts
}

func (d *Deployment) addErrorRates(
	name string, t *table.Table, j *table.Judge, confidence float64,
) {
	runs := measure.RunsOf(t).Unseen(j)
	figures := runs.Slice(j, confidence)
	d.FPR, d.TPR = figures.FPR, figures.TPR
	d.addWarnings(t, figures.Findings(name))
	if d.FPR == nil || d.TPR == nil {
		d.warnOfOneLabel(name, t)
	}
	d.warnOfScope("the error rates of "+name, runs.Basis(confidence).Scope)
}

// addWarnings leaves out those of the table that the deployment has said in its own way.
func (d *Deployment) addWarnings(t *table.Table, caveats finding.List) {
	d.Warnings.Add(t.Warnings.Without(finding.JudgeOutdated, finding.ThresholdDropped)...)
	d.Warnings.Add(caveats...)
}

func (d *Deployment) warnOfOneLabel(name string, t *table.Table) {
	d.Warnings.Addf(finding.NotMeasured,
		"%s has not been measured on both failed and successful runs", name)
	d.Warnings.Add(measure.LacksLabels(t)...)
}

func (d *Deployment) warnOfScope(figures string, scope measure.Scope) {
	if scope != measure.ScopeRuns && scope != measure.ScopeSample {
		d.Warnings.Addf(finding.NotAPopulation,
			"%s include traps or a hard set, so they do not hold for real runs: "+
				"add --where source=natural, or another --set", figures)
	}
}
