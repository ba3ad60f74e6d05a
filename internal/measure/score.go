package measure

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
)

// ScoreOptions says what Score counts.
type ScoreOptions struct {
	// By names the columns to group by. With none it is the source, where there is one.
	By         []string
	Confidence float64
	// MaxFPR and MinTPR are gates; nil is no gate.
	MaxFPR, MinTPR *float64
	// Plan says how closely the table follows the study's plan, if there is one.
	Plan *Adherence
	// Invalidated counts, by judge identity, the trials on these runs that a study has set aside.
	Invalidated map[string]int
}

// Scores is every judge against the labels.
type Scores struct {
	Basis
	// Judges are in the order of CompareByFPR.
	Judges []*JudgeScore `json:"judges"`
	Gates  []Gate        `json:"gates,omitempty"`
	Plan   *Adherence    `json:"plan,omitzero"`
	// WithoutLabels is nil if any run has a label to score against.
	WithoutLabels *WithoutLabels `json:"without_labels,omitzero"`
	// Ordinary describes the runs of PartOrdinary, if the labelled runs are of several parts.
	Ordinary *Basis `json:"-"`
	// BestOf lists the sizes that were asked of AddSelection, in order.
	BestOf []int `json:"-"`
	// Findings are reasons to doubt the figures; Warnings holds them too, after the table's own.
	Findings []finding.Finding `json:"-"`
	Warnings finding.List      `json:"-"`
}

// JudgeScore is one judge against the labels.
type JudgeScore struct {
	Name      string   `json:"name"`
	Identity  string   `json:"identity,omitzero"`
	Threshold *float64 `json:"threshold,omitzero"`
	// CalibrationRuns counts the runs left out because its threshold, or a member's, was chosen
	// on their half of the split. Runs that came later are among them.
	CalibrationRuns int `json:"calibration_runs,omitzero"`
	// Calibrated means that Threshold is the one that calibration chose.
	Calibrated bool `json:"-"`

	All Slice                        `json:"all"`
	By  map[string]map[string]*Slice `json:"by"`
	// Parts is nil unless the labelled runs are of several.
	Parts map[Part]*Slice `json:"-"`
	BlindSpots
	// WithinTask is nil unless the judge answered a failed and a successful run of some task.
	WithinTask *WithinTask `json:"within_task"`
	// TrapPairs is nil unless it answered some trap and its parent.
	TrapPairs *TrapPairs `json:"trap_pairs"`
	// CriteriaScores come from AddCriteria.
	CriteriaScores
	// These two come from AddSelection.
	Grades *Grades `json:"grades,omitzero"`
	*SelectionPressure
}

// Score sets each of the table's judges against the labels. A column that the
// table lacks is bad input.
func Score(t *table.Table, o ScoreOptions) (*Scores, error) {
	columns, err := groupings(t, o.By, table.Source)
	if err != nil {
		return nil, err
	}
	all := RunsOf(t)
	allGroups := all.byEach(columns)
	s := &Scores{Basis: all.Basis(o.Confidence), Plan: o.Plan, Warnings: slices.Clone(t.Warnings)}
	var allParts map[Part]*Runs
	if s.isMixed() {
		allParts = all.parts(allGroups[table.Source])
	}
	if ordinary := allParts[PartOrdinary]; ordinary != nil {
		s.Ordinary = new(ordinary.Basis(o.Confidence))
	}
	s.Judges = make([]*JudgeScore, len(t.Judges))
	scored := make([]scoredJudge, len(t.Judges))
	inParallel(len(t.Judges), func(i int) {
		j := t.Judges[i]
		runs := all.Unseen(j)
		groups, parts := allGroups, allParts
		if runs != all {
			groups = runs.byEach(columns)
			if parts != nil {
				parts = runs.parts(groups[table.Source])
			}
		}
		s.Judges[i] = runs.score(j, groups, parts, o.Confidence)
		s.Judges[i].CalibrationRuns = all.Len() - runs.Len()
		s.Judges[i].Calibrated = j.AtCalibratedThreshold()
		scored[i] = scoredJudge{j, runs, &s.Judges[i].All}
	})
	for _, j := range scored {
		s.Gates = append(s.Gates, j.gates(o)...)
	}
	for i := range s.Gates {
		s.Gates[i].CountsTraps = s.Scope == ScopePooled && s.Gates[i].Figure == FigureFPR
	}
	slices.SortFunc(s.Judges, func(a, b *JudgeScore) int {
		return cmp.Or(CompareByFPR(&a.All, &b.All), strings.Compare(a.Name, b.Name))
	})
	slices.SortStableFunc(s.Gates, func(a, b Gate) int { return strings.Compare(a.Judge, b.Judge) })
	s.Findings = all.check(s.Basis, scored, o)
	s.addWithoutLabels(all, allGroups)
	s.Warnings.Add(s.Findings...)
	s.Warnings.Add(blindSpotWarnings(s.Judges)...)
	return s, nil
}

func (r *Runs) score(
	j *table.Judge, groups map[string]map[string]*Runs, parts map[Part]*Runs, confidence float64,
) *JudgeScore {
	m := r.cellsOf(j)
	s := &JudgeScore{
		Name: j.Name.String(), Identity: j.Identity, Threshold: j.Threshold,
		All: r.sliceWithCaveats(m, confidence), By: r.slicesBy(m, groups, confidence),
		BlindSpots: r.blindSpots(j, confidence),
		WithinTask: r.withinTask(m, confidence), TrapPairs: r.trapPairs(j, confidence),
	}
	if parts != nil {
		s.Parts = partSlices(m, parts, groups[table.Source], s.By[table.Source], confidence)
	}
	return s
}

func (r *Runs) slicesBy(
	m judgeCells, groups map[string]map[string]*Runs, confidence float64,
) map[string]map[string]*Slice {
	by := map[string]map[string]*Slice{}
	for column, byValue := range groups {
		by[column] = make(map[string]*Slice, len(byValue))
		slice := (*Runs).slice
		if column == table.Source {
			slice = (*Runs).sliceWithCaveats
		}
		for value, group := range byValue {
			by[column][value] = new(slice(group, m, confidence))
		}
	}
	return by
}

// CompareByFPR puts first the lower FPR that the missing verdicts leave possible, and then
// the higher TPR. Whatever their FPR, judges that lack many verdicts come after the others,
// and those that say nothing of the outcome come last.
func CompareByFPR(a, b *Slice) int {
	keys := func(s *Slice) []float64 {
		highest := math.Inf(1)
		if s.FPR != nil {
			highest = s.FPRRange.High
		}
		useless := oneIf(s.FPR == nil || s.Uninformative())
		return []float64{
			float64(useless), float64(oneIf(!s.MostlyAnswered())), highest, -valueOr(s.TPR, -1),
		}
	}
	return slices.Compare(keys(a), keys(b))
}
