package measure

import (
	"math"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure/stats"
)

// The figures that judges are gated on.
const (
	FigureFPR = "fpr"
	FigureTPR = "tpr"
)

// Gate is one judge held to a ceiling on its FPR or a floor under its TPR.
type Gate struct {
	Judge  string  `json:"judge"`
	Figure string  `json:"figure"`
	Limit  float64 `json:"limit"`
	Passed bool    `json:"passed"`
	// WorstCase is the rate as Runs.worstCase counts it, and Bound its one-sided
	// bound. Both are nil when there is no run to count, which fails the gate.
	WorstCase *float64 `json:"worst_case"`
	Bound     *float64 `json:"bound"`
	// Uncertain counts the missing verdicts and set-aside runs that WorstCase takes in.
	Uncertain      int     `json:"uncertain"`
	EffectiveTasks float64 `json:"effective_tasks"`
	// TasksNeeded is how many effective tasks at the same rate would pass the gate, and
	// MoreTasks how many of them are lacking.
	// Both are nil when it is passed, or no number would do.
	TasksNeeded *int `json:"tasks_needed"`
	MoreTasks   *int `json:"more_tasks"`
	// CountsTraps means that its runs include traps, which a headline leaves out.
	CountsTraps bool `json:"-"`
	// Refusal is set if the gate is missed whatever its bound.
	Refusal finding.Code `json:"refusal,omitzero"`
}

// refusal says why a judge with those figures can meet no gate, or is the zero code.
func refusal(j *table.Judge, s *Slice) (code finding.Code) {
	switch {
	case j.Outdated:
		return finding.JudgeOutdated
	case s.Successful.Runs > 0 && s.TP == 0:
		return finding.PassesNoSuccess
	}
	return code
}

// Refused reports whether the gate has a Refusal.
func (g Gate) Refused() bool { return g.Refusal != finding.Code{} }

func (j scoredJudge) gates(o ScoreOptions) (gates []Gate) {
	if j.Name.IsSelfReport() {
		return nil
	}
	if o.MaxFPR != nil {
		gates = append(gates, j.gate(FigureFPR, *o.MaxFPR, o.Confidence))
	}
	if o.MinTPR != nil {
		gates = append(gates, j.gate(FigureTPR, *o.MinTPR, o.Confidence))
	}
	for i := range gates {
		gates[i].refuse(o.Plan.refusal(gates[i].Judge))
	}
	return gates
}

// refuse makes the gate a miss, unless the code is zero or it is refused already.
func (g *Gate) refuse(code finding.Code) {
	if !g.Refused() && code != (finding.Code{}) {
		g.Refusal, g.Passed, g.TasksNeeded, g.MoreTasks = code, false, nil, nil
	}
}

// gate is the one rule by which score, calibrate and panel hold a judge to a limit.
func (j scoredJudge) gate(figure string, limit, confidence float64) Gate {
	// Either gate is a ceiling on a share of errors; TPR is one minus its share.
	truth := label.No
	mirror := func(share float64) float64 { return share }
	if figure == FigureTPR {
		truth = label.Yes
		mirror = func(share float64) float64 { return 1 - share }
	}
	wrong := j.runs.worstCase(j.Judge, truth)
	g := Gate{
		Judge:          j.Name.String(),
		Figure:         figure,
		Limit:          limit,
		EffectiveTasks: wrong.EffectiveTasks(),
		Uncertain:      j.runs.uncertain(j.Judge, truth),
		Refusal:        refusal(j.Judge, j.slice),
	}
	if wrong.Defined() {
		bound := wrong.Upper(confidence)
		g.WorstCase = new(mirror(wrong.Value()))
		g.Bound = new(mirror(bound))
		g.Passed = bound <= mirror(limit) && !g.Refused()
	}
	return g.withTasksNeeded(wrong, mirror(limit), confidence)
}

// withTasksNeeded says how many tasks would bring the bound on a rate down to the ceiling.
func (g Gate) withTasksNeeded(rate stats.Rate, ceiling, confidence float64) Gate {
	if g.Passed || g.Refused() {
		return g
	}
	if needed, possible := rate.TasksNeeded(ceiling, confidence); possible {
		g.TasksNeeded = &needed
		g.MoreTasks = new(max(1, int(math.Ceil(float64(needed)-g.EffectiveTasks-1e-9))))
	}
	return g
}

// hold decides a gate on a figure that grows with a rate, and is at the limit where that is
// at the ceiling.
func (g Gate) hold(
	worst stats.Rate, figure func(share float64) float64, ceiling, confidence float64,
) Gate {
	g.EffectiveTasks = worst.EffectiveTasks()
	if !worst.Defined() {
		return g
	}
	g.WorstCase, g.Bound = new(figure(worst.Value())), new(figure(worst.Upper(confidence)))
	g.Passed = *g.Bound <= g.Limit && !g.Refused()
	return g.withTasksNeeded(worst, ceiling, confidence)
}

// holdRise decides a gate on a paired rise d, from the rate of (d+1)/2.
func (g Gate) holdRise(worst stats.Rate, confidence float64) Gate {
	return g.hold(worst, riseOf, (g.Limit+1)/2, confidence)
}

func riseOf(share float64) float64 { return 2*share - 1 }

func (r *Runs) uncertain(j *table.Judge, truth label.Truth) (count int) {
	for row := range r.each() {
		if r.labelForBounds(row) != truth && !r.undecided(row) {
			continue
		}
		from, to := j.Verdicts(row)
		if r.setAside(row) || from == to {
			count++
			continue
		}
		for i := from; i < to; i++ {
			lacking := j.Outcome[i] == verdict.Missing && j.CauseOf(i) != verdict.Skipped
			count += oneIf(lacking || isUnsure(j, i))
		}
	}
	return count
}

// worstCase is the share of the runs with this label that a judge got wrong, as
// a gate counts it: every missing verdict is an error, but for those that the
// judge skipped by design, and a run that an audit set aside has its earlier label.
func (r *Runs) worstCase(j *table.Judge, truth label.Truth) stats.Rate {
	return r.withPseudoWeight(r.Rate(func(row int) (float64, float64) {
		return r.sharesAtAGate(j, row, truth)
	}), truth)
}

// sharesAtAGate splits a run into what a gate on the runs with this label counts as wrong and
// as right. An undecided run counts only as far as the judge would be wrong on it.
func (r *Runs) sharesAtAGate(j *table.Judge, row int, truth label.Truth) (wrong, right float64) {
	switch {
	case r.labelForBounds(row) == truth:
		wrong, right = shares(errorsAtAGate(j, row, truth))
	case r.undecided(row):
		wrong, _ = shares(errorsAtAGate(j, row, truth))
	}
	return wrong, right
}

// errorsAtAGate counts a judge's trials on a run, and those that were not right.
func errorsAtAGate(j *table.Judge, row int, truth label.Truth) (wrong, trials int) {
	from, to := j.Verdicts(row)
	if from == to {
		return 1, 1
	}
	right := verdict.OutcomeOf(truth == label.Yes)
	for i := from; i < to; i++ {
		if j.Outcome[i] != verdict.Missing || j.CauseOf(i) != verdict.Skipped {
			trials++
			wrong += oneIf(j.Outcome[i] != right || isUnsure(j, i))
		}
	}
	return wrong, trials
}

func isUnsure(j *table.Judge, i int) bool { return j.Unsure != nil && j.Unsure[i] }
