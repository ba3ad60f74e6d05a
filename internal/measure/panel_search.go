package measure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// maxMembers is the size of the largest panel that a search tries.
const maxMembers = 3

// PanelSearch is the one panel chosen on the calibration tasks, held to the ceiling on the test tasks.
type PanelSearch struct {
	MaxFPR     float64 `json:"max_fpr"`
	Confidence float64 `json:"confidence"`
	// Searched counts the panels that had failed and successful runs to be compared on.
	Searched int `json:"searched"`
	// LowestFPR is the least that any of them had on the calibration tasks.
	LowestFPR *float64 `json:"lowest_fpr"`
	// Choice is nil when none was under the ceiling there.
	Choice *PanelChoice `json:"choice"`
	// Met says that the choice's bound on the test tasks is under the ceiling.
	Met bool `json:"met"`

	Warnings finding.List `json:"-"`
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

// SearchPanels looks among all panels of up to three of the judges for the
// highest TPR under the ceiling. Only that one is ever shown the test tasks:
// trying a runner-up there would void the guarantee.
func SearchPanels(t *table.Table, judges []*table.Judge, maxFPR, confidence float64) *PanelSearch {
	s := &PanelSearch{MaxFPR: maxFPR, Confidence: confidence, Warnings: slices.Clone(t.Warnings)}
	calibration, test := splitByTask(t, &s.Warnings)
	candidates := calibration.candidates(judges)
	if s.Searched = len(candidates); s.Searched > 0 {
		s.LowestFPR = new(slices.MinFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.fpr, b.fpr) }).fpr)
	}
	candidates = slices.DeleteFunc(candidates, func(e candidate) bool { return e.fpr > maxFPR })
	if len(candidates) == 0 {
		return s
	}
	slices.SortStableFunc(candidates, compareCandidates)
	// A panel that is under the ceiling only by its observed rate is likely to miss
	// it on the test tasks, so it is chosen only if none is under it by its bound.
	best := candidates[max(0, slices.IndexFunc(candidates, func(e candidate) bool {
		return calibration.falsePasses(panel.Measured("", e.rule, e.members)).UpperAtMost(maxFPR, confidence)
	}))]
	names := memberNames(best.members)
	chosen := panel.Measured(PanelName(best.rule, names), best.rule, best.members)
	s.Choice = &PanelChoice{
		Name: chosen.Name.String(), Rule: best.rule, Members: names,
		Calibration: calibration.Slice(chosen, confidence), Test: test.Slice(chosen, confidence),
		Ceiling: ceilingOf(test.falsePasses(chosen), maxFPR, confidence),
	}
	s.Met = s.Choice.Ceiling.Met
	warnOfMissingVotes(&s.Warnings, &s.Choice.Test, "labelled test runs")
	if best.tpr <= best.fpr {
		s.Warnings.Addf(finding.UselessPanel, "%s passes successful runs no more often than failed ones", chosen.Name)
	}
	return s
}

// candidate is one panel of a search, with its figures on the calibration tasks.
type candidate struct {
	rule     panel.Rule
	members  []*table.Judge
	fpr, tpr float64
	// usd is the cost of a run by the members that have a price; the others are unpriced.
	usd      float64
	unpriced int
}

func compareCandidates(a, b candidate) int {
	// Rounding keeps the last bits of a weighted sum from breaking a tie.
	rounded := func(x float64) float64 { return math.Round(x * 1e12) }
	return cmp.Or(cmp.Compare(rounded(b.tpr), rounded(a.tpr)),
		cmp.Compare(a.unpriced, b.unpriced), cmp.Compare(rounded(a.usd), rounded(b.usd)),
		cmp.Compare(len(a.members), len(b.members)), cmp.Compare(a.fpr, b.fpr))
}

// memberVotes is a judge's votes on a list of runs, as numbers that add up: 1 for a
// pass, 0 for a fail, and for no vote more than any panel's passes come to.
type memberVotes struct {
	judge   *table.Judge
	expense panel.Expense
	votes   []uint8
}

var voteCodes = [...]uint8{verdict.Pass: 1, verdict.Fail: 0, verdict.Missing: maxMembers + 1}

func (r *Runs) candidates(judges []*table.Judge) (candidates []candidate) {
	rows := r.Keep(func(row int) bool { return r.earlierLabel(row) == label.No || r.Label(row) == label.Yes }).rows
	all := make([]memberVotes, len(judges))
	for i, j := range judges {
		all[i] = memberVotes{j, panel.ExpenseOf(j), make([]uint8, len(rows))}
		for at, row := range rows {
			all[i].votes[at] = voteCodes[panel.VoteOf(j, int(row))]
		}
	}
	// By name, so that the order of a file's columns breaks no tie.
	slices.SortFunc(all, func(a, b memberVotes) int { return a.judge.Name.Compare(b.judge.Name) })
	for size := 1; size <= min(maxMembers, len(judges)); size++ {
		for _, chosen := range combin.Combinations(len(judges), size) {
			members := make([]memberVotes, size)
			for place, i := range chosen {
				members[place] = all[i]
			}
			candidates = append(candidates, r.candidatesOf(members, rows)...)
		}
	}
	return candidates
}

// candidatesOf tries each distinct rule on one group of judges, in one pass over the runs.
func (r *Runs) candidatesOf(members []memberVotes, rows []int32) (candidates []candidate) {
	var group candidate
	for _, b := range members {
		group.members, group.usd = append(group.members, b.judge), group.usd+b.expense.USD
		if !b.expense.Priced {
			group.unpriced++
		}
	}
	var weightWith [3][maxMembers*(maxMembers+1) + 1]float64 // by label, then by the sum of the marks
	for at, row := range rows {
		var passes uint8
		for i := range members {
			passes += members[i].votes[at]
		}
		weightWith[r.table.Passed[row]][passes] += r.Weight(int(row))
	}
	size := len(members)
	for _, rule := range []panel.Rule{panel.All, panel.Any, panel.Majority}[:size] {
		var passed, total [3]float64
		for truth := range weightWith {
			for passes, weight := range weightWith[truth][:size+1] {
				total[truth] += weight
				if rule.Decide(panel.Tally{Passes: passes, Fails: size - passes}, size) == verdict.Pass {
					passed[truth] += weight
				}
			}
		}
		if total[label.No] > 0 && total[label.Yes] > 0 {
			group.rule, group.fpr, group.tpr = rule, passed[label.No]/total[label.No], passed[label.Yes]/total[label.Yes]
			candidates = append(candidates, group)
		}
	}
	return candidates
}
