package measure

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
)

const (
	// maxMembers is the size of the largest panel that a search tries.
	maxMembers = 3
	// MaxCombined is how many judges it forms panels from. That makes about 31,000 panels,
	// where 1,000 judges would make 500 million.
	MaxCombined = 40
)

// PanelSearch is the one panel chosen on the calibration tasks, held to the
// ceiling on the test tasks.
type PanelSearch struct {
	MaxFPR     float64 `json:"max_fpr"`
	Confidence float64 `json:"confidence"`
	// Searched counts the panels that had failed and successful runs to be compared on.
	Searched int `json:"searched"`
	// Judges counts those that were tried alone. If they are more than MaxCombined, only
	// that many were tried together.
	Judges   int `json:"judges"`
	Combined int `json:"judges_combined"`
	// LowestFPR is the least that any had on the calibration tasks, of those that passed a
	// successful run.
	LowestFPR *float64 `json:"lowest_fpr"`
	// Choice is nil when none was under the ceiling there.
	Choice *PanelChoice `json:"choice"`
	// Met says that the choice's bound on the test tasks is under the ceiling.
	Met bool `json:"met"`

	ChosenOn table.TaskSet `json:"-"`
	Warnings finding.List  `json:"-"`
}

// PanelChoice is the winner of a search.
type PanelChoice struct {
	Name        string     `json:"name"`
	Rule        panel.Rule `json:"rule"`
	Members     []string   `json:"members"`
	Calibration Slice      `json:"calibration"`
	Test        Slice      `json:"test"`
	// Ceiling is on the test tasks.
	Ceiling Ceiling `json:"ceiling"`
}

// SearchPanels looks among panels of up to three of the judges for the
// highest TPR under the ceiling. Only that one is ever shown the test tasks:
// trying a runner-up there would void the guarantee.
func SearchPanels(t *table.Table, judges []*table.Judge, maxFPR, confidence float64) *PanelSearch {
	s := &PanelSearch{MaxFPR: maxFPR, Confidence: confidence, Warnings: slices.Clone(t.Warnings)}
	calibration, test, chosenOn := splitByTask(t, judges, &s.Warnings)
	s.ChosenOn = chosenOn
	candidates := calibration.candidates(judges)
	s.Searched = len(candidates)
	s.Judges, s.Combined = len(judges), min(len(judges), MaxCombined)
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.tpr == 0 })
	if len(candidates) > 0 {
		byFPR := func(a, b candidate) int { return cmp.Compare(a.fpr, b.fpr) }
		s.LowestFPR = new(slices.MinFunc(candidates, byFPR).fpr)
	}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.fpr > maxFPR })
	if len(candidates) == 0 {
		s.warnOfMissingVerdicts(calibration, judges)
		return s
	}
	slices.SortStableFunc(candidates, compareCandidates)
	// A panel that is under the ceiling only by its observed rate is likely to miss
	// it on the test tasks, so it is chosen only if none is under it by its bound.
	underByBound := func(c candidate) bool {
		return calibration.fprOf(c).UpperAtMost(maxFPR, confidence)
	}
	best := candidates[max(0, slices.IndexFunc(candidates, underByBound))]
	names := memberNames(best.judges())
	chosen := panel.Measured(panelName(best.rule, names), best.rule, best.judges())
	s.Choice = &PanelChoice{
		Name: chosen.Name.String(), Rule: best.rule, Members: names,
		Calibration: calibration.Slice(chosen, confidence), Test: test.Slice(chosen, confidence),
	}
	s.Choice.Ceiling = test.ceiling(chosen, &s.Choice.Test, maxFPR, confidence)
	s.Met = s.Choice.Ceiling.Met
	s.Warnings = s.Warnings.Concerning(names)
	s.Warnings.Add(s.Choice.Test.Findings(s.Choice.Name)...)
	warnOfMissingVotes(&s.Warnings, &s.Choice.Test, "labelled test runs")
	if s.Choice.Test.Missing == 0 && s.Choice.Ceiling.Uncertain > 0 {
		s.warnOfMissingVerdicts(test, best.judges())
	}
	if best.tpr <= best.fpr {
		s.Warnings.Addf(finding.UselessPanel,
			"%s passes successful runs no more often than failed ones", chosen.Name)
	}
	return s
}

// warnOfMissingVerdicts explains a bound that is far above the FPR.
func (s *PanelSearch) warnOfMissingVerdicts(r *Runs, judges []*table.Judge) {
	var lacking []string
	for _, j := range judges {
		if count := r.uncertain(j, label.No); count > 0 {
			lacking = append(lacking, fmt.Sprintf("%s lacks %d", j.Name, count))
		}
	}
	if len(lacking) > 0 {
		s.Warnings.Addf(finding.MissingVerdicts,
			"to be safe, the search counts a missing verdict on a failed run as a pass: %s",
			shortList(lacking))
	}
}
