package measure

import (
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// The figures of the gates on a change since the baseline.
const (
	FigureFPRRise = "fpr_rise"
	FigureTPRDrop = "tpr_drop"
)

// Miss says why a gate on a change was missed.
type Miss string

// The reasons.
const (
	MissWorse    Miss = "worse"            // the change that was seen is past the limit
	MissVerdicts Miss = "missing_verdicts" // it is not, but verdicts are missing that could make it so
	MissTasks    Miss = "too_few_tasks"    // it is not, but there are too few tasks to show that
	MissRefused  Miss = "refused"          // the gate has a Refusal
)

// ChangeGate is one judge held to a ceiling on how much more it errs than in the baseline.
type ChangeGate struct {
	Gate
	// Observed is the rise or the drop on the runs that both answered.
	Observed *float64 `json:"observed"`
	Miss     Miss     `json:"miss,omitzero"`
}

// changeLimits lists the gates that were asked for, each with only its figure and limit.
func (o CompareOptions) changeLimits() (gates []Gate) {
	if o.MaxFPRRise != nil {
		gates = append(gates, Gate{Figure: FigureFPRRise, Limit: *o.MaxFPRRise})
	}
	if o.MaxTPRDrop != nil {
		gates = append(gates, Gate{Figure: FigureTPRDrop, Limit: *o.MaxTPRDrop})
	}
	return gates
}

func gatesOfGoneJudge(name string, o CompareOptions) (gates []ChangeGate) {
	for _, g := range o.changeLimits() {
		g.Judge, g.Refusal = name, finding.BaselineJudgeGone
		gates = append(gates, ChangeGate{Gate: g, Miss: MissRefused})
	}
	return gates
}

// changeGates holds a judge, whose present figures are in s, to the limits.
func (r *Runs) changeGates(j *BaselineJudge, s *Slice, o CompareOptions) (gates []ChangeGate) {
	for _, g := range o.changeLimits() {
		g.Judge, g.Refusal = j.Name, refusal(j.Now, s)
		g.refuse(o.Plan.refusal(j.Name))
		if j.Selecting > 0 {
			g.refuse(finding.SelectingTrials)
		}
		if j.Untracked {
			g.refuse(finding.ScriptUntracked)
		}
		gates = append(gates, r.changeGate(g, j.Now, j.Before, o.Confidence))
	}
	return gates
}

// changeGate bounds the rise in the share of errors on the runs with one label. Both of its rates
// are of (d+1)/2, for a rise of d.
func (r *Runs) changeGate(g Gate, now, before *table.Judge, confidence float64) ChangeGate {
	truth := label.TruthOf(g.Figure == FigureTPRDrop)
	observed := r.withPseudoWeight(r.Rate(func(row int) (float64, float64) {
		rightNow, wrongNow := r.rightAndWrong(now, row)
		rightBefore, wrongBefore := r.rightAndWrong(before, row)
		if r.labels[row] != truth || rightNow+wrongNow == 0 || rightBefore+wrongBefore == 0 {
			return 0, 0
		}
		return (wrongNow + rightBefore) / 2, (rightNow + wrongBefore) / 2
	}), truth)
	worst := r.withPseudoWeight(r.Rate(func(row int) (float64, float64) {
		if r.labelForBounds(row) != truth && !r.undecided(row) {
			return 0, 0
		}
		worse, better := worstChange(now, before, row, truth)
		if r.undecided(row) && worse <= better {
			return 0, 0
		}
		g.Uncertain += oneIf(r.setAside(row) || lacksVerdict(now, row) || lacksVerdict(before, row))
		return worse, better
	}), truth)

	gate := ChangeGate{Gate: g.holdRise(worst, confidence)}
	if observed.Defined() {
		gate.Observed = new((observed.Hits() - observed.Complement().Hits()) / observed.Total())
	}
	metIfAnswered := riseOf(observed.Upper(confidence)) <= g.Limit
	switch {
	case gate.Passed:
	case gate.Refused():
		gate.Miss = MissRefused
	case gate.Observed != nil && *gate.Observed > g.Limit+rounding:
		gate.Miss = MissWorse
	case g.Uncertain > 0 && (*gate.WorstCase >= g.Limit || metIfAnswered):
		gate.Miss = MissVerdicts
	default:
		gate.Miss = MissTasks
	}
	return gate
}

// worstChange splits a run into (d+1)/2 and the rest, where d is how much more of it is judged
// wrongly now. A missing verdict is wrong now and right before. So is a skip by design, since
// the earlier judge took the run on.
func worstChange(now, before *table.Judge, row int, truth label.Truth) (worse, better float64) {
	wrongNow, rightNow := shares(errorsAtAGate(now, row, truth))
	if wrongNow+rightNow == 0 {
		wrongNow = 1
	}
	// What would be an error under the other label is a verdict that is right or missing.
	rightBefore, wrongBefore := shares(errorsAtAGate(before, row, label.TruthOf(truth == label.No)))
	return (wrongNow + rightBefore) / 2, (rightNow + wrongBefore) / 2
}

func lacksVerdict(j *table.Judge, row int) bool {
	from, to := j.Verdicts(row)
	for i := from; i < to; i++ {
		if j.Outcome[i] == verdict.Missing || isUnsure(j, i) {
			return true
		}
	}
	return from == to
}
