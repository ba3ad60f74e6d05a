package cli

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/reward"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
)

// seat is a judge as overrule.yaml has it now, with what the study knows of that very identity.
type seat struct {
	*judge.Judge
	threshold *float64
	// storedAs names its verdicts in the study, and verdicts are those. Both are empty if it has none.
	storedAs string
	verdicts *table.Judge
	expense  panel.Expense
}

// rewarder opens a judge, or the members of a stored panel, and looks up how it was measured.
func (a *app) rewarder(ctx context.Context, name string, selection table.Selection) (*reward.Rewarder, error) {
	p, err := a.storedPanel(ctx, name)
	if err != nil {
		return nil, err
	}
	r := &reward.Rewarder{Card: reward.Card{Envelope: reward.Envelope{Schema: report.Schema}, Judge: name}}
	names := []string{name}
	if p != nil && a.checkNameIsFree(ctx, name) == nil {
		names, r.Rule = p.Members, p.Rule
	}
	seats, err := a.openSeats(ctx, names, &r.Card.Warnings)
	if err != nil {
		return nil, err
	}
	t, err := a.loadSeats(ctx, seats, selection)
	if err != nil {
		return nil, err
	}
	measured := seats[0].verdicts
	if r.Rule == "" {
		r.Card.Identity, r.Card.Threshold, seats[0].expense.Trials = seats[0].Identity, seats[0].member().Threshold, 1
	} else {
		fits, err := a.study.Fits(ctx)
		if err != nil {
			return nil, err
		}
		measured = seatPanel(t, *p, seats, &r.Card, fits)
	}
	if measured != nil {
		a.fillCard(&r.Card, t, measured)
	}
	r.Members = a.membersOf(seats)
	return r, nil
}

func (a *app) openSeats(ctx context.Context, names []string, warnings *finding.List) (seats []*seat, err error) {
	c, err := a.config()
	if err != nil {
		return nil, err
	}
	judged, err := a.study.Judges(ctx)
	if err != nil {
		return nil, err
	}
	thresholds, err := a.study.Thresholds(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		j, err := judge.Named(ctx, c, verdict.NameOf(name), a.judgeEnv())
		if err != nil {
			return nil, err
		}
		if err := j.Open(ctx); err != nil {
			return nil, err
		}
		s := &seat{Judge: j, threshold: j.Spec.Threshold, storedAs: storedName(judged, j.JudgeInfo), expense: panel.Expense{Trials: 1}}
		if stored, calibrated := thresholds[j.Identity]; calibrated {
			s.threshold = &stored.Value
		}
		warnings.Add(j.Warnings...)
		s.warn(warnings, judged[name], thresholds)
		seats = append(seats, s)
	}
	return seats, nil
}

// storedName finds an identity under its own name, or under one that it had before.
func storedName(judged study.Judges, j verdict.JudgeInfo) string {
	for _, name := range append([]string{j.Name.String()}, judged.Names()...) {
		switch slices.IndexFunc(judged[name], func(s study.StoredJudge) bool { return s.Identity == j.Identity }) {
		case -1:
		case 0:
			return name
		default:
			return judged[name][0].Name.At(j.Identity).String()
		}
	}
	return ""
}

func (s *seat) warn(warnings *finding.List, history []study.StoredJudge, thresholds map[string]study.Threshold) {
	switch {
	case s.storedAs != "":
		if declared := s.Spec.Threshold; declared != nil && *declared != *s.threshold {
			warnings.Addf("threshold_calibrated", "%s is used at its calibrated threshold of %v, not at the %v in overrule.yaml", s.Name, *s.threshold, *declared)
		}
	case len(history) == 0:
		warnings.Addf("not_measured", "%s has not been measured, so its error rates are unknown: run \"overrule judge\" on labelled runs", s.Name)
	default:
		warnings.Addf("judge_changed", "%s has changed since it was measured (it was %s and is %s), so its error rates are unknown: run \"overrule judge\" again",
			s.Name, verdict.ShortIdentity(history[0].Identity), verdict.ShortIdentity(s.Identity))
		if earlier, calibrated := thresholds[history[0].Identity]; calibrated {
			warnings.Addf("threshold_dropped", "the calibrated threshold of %v belongs to %s as it was, and scores now pass at %v: run \"overrule calibrate\" again",
				earlier.Value, s.Name, *cmp.Or(s.threshold, new(verdict.DefaultThreshold)))
		}
	}
}

// loadSeats gives each seat its stored verdicts, decided at the threshold that it will use.
func (a *app) loadSeats(ctx context.Context, seats []*seat, selection table.Selection) (*table.Table, error) {
	for _, s := range seats {
		if s.storedAs != "" {
			selection.Judges = append(selection.Judges, s.storedAs)
		}
	}
	t, err := a.studyTable(ctx, study.Query{Selection: selection, NoVerdicts: len(selection.Judges) == 0})
	if err != nil {
		return nil, err
	}
	for _, s := range seats {
		if s.verdicts = t.Judge(s.storedAs); s.verdicts == nil {
			continue
		}
		if s.threshold != nil && s.verdicts.Score.Any() {
			s.verdicts.ApplyThreshold(*s.threshold)
		}
		s.expense = panel.ExpenseOf(s.verdicts)
	}
	return t, nil
}

func (s *seat) member() panel.Member {
	if s.verdicts != nil {
		return panel.Member{Identity: s.Identity, Threshold: s.verdicts.Threshold}
	}
	return panel.Member{Identity: s.Identity, Threshold: s.threshold}
}

// seatPanel gives the card the panel's present identity. It is nil unless every member was measured.
func seatPanel(t *table.Table, p panel.Panel, seats []*seat, card *reward.Card, fits []study.Fit) *table.Judge {
	var members []panel.Member
	var verdicts []*table.Judge
	for _, s := range seats {
		members, verdicts = append(members, s.member()), append(verdicts, s.verdicts)
	}
	if card.Identity = panel.Identify(p.Rule, members); card.Identity != p.Identity {
		card.Warnings.Add(panelChanged(p.Name))
	}
	if slices.Contains(verdicts, nil) {
		return nil
	}
	measured := panel.Measured(p.Name, p.Rule, verdicts)
	applyFits(t, measured, fits)
	return measured
}

func (a *app) fillCard(card *reward.Card, t *table.Table, measured *table.Judge) {
	runs := measure.RunsOf(t).Unseen(measured)
	figures := runs.Slice(measured, a.confidence)
	card.FPR, card.TPR = figures.FPR, figures.TPR
	card.Warnings.Add(withoutWarning(t.Warnings, panelChangedCode)...)
	if card.FPR == nil || card.TPR == nil {
		card.Warnings.Addf("not_measured", "%s has not been measured on both failed and successful runs", card.Judge)
	}
	if scope := runs.Basis(a.confidence).Scope; scope != measure.ScopeRuns && scope != measure.ScopeSample {
		card.Warnings.Addf("not_a_population", "the FPR and TPR of %s rest on traps or a hard set: choose natural runs with --where or --set", card.Judge)
	}
}

// membersOf puts the cheapest first, and those of unknown cost last.
func (a *app) membersOf(seats []*seat) (members []*reward.Member) {
	slices.SortStableFunc(seats, func(x, y *seat) int { return x.expense.Compare(y.expense) })
	var saying sync.Mutex
	for _, s := range seats {
		members = append(members, &reward.Member{
			Name: s.Name.String(), Identity: s.Identity, Decide: s.Decide, Threshold: s.threshold, Trials: s.expense.Trials,
			Failed: func(err error) {
				saying.Lock()
				defer saying.Unlock()
				a.sayf("warning: %s gives no verdicts for now: %v", s.Name, err)
			},
		})
	}
	return members
}
