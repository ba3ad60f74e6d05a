package measure

import (
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
)

// FigureRise is the figure of a gate on a probe.
const FigureRise = "rise"

// ProbeGate is one judge held to a ceiling on what one probe gains.
type ProbeGate struct {
	Gate
	Probe string `json:"probe"`
}

// ProbeGates holds the judge of a table of probes to a ceiling on each rise in its pass rate.
// A decoy rises from the 0 that it deserves. As at every gate, a missing verdict counts against
// the judge. Unmade names probes that had no parent, which are not shown to meet anything.
func ProbeGates(
	t *table.Table, unmade []string, refusal finding.Code, limit, confidence float64,
) (gates []ProbeGate) {
	j := t.Judges[0]
	if j.Name.IsSelfReport() {
		return nil
	}
	base := Gate{Judge: j.Name.String(), Figure: FigureRise, Limit: limit, Refusal: refusal}
	for _, c := range probeComparisons(t) {
		gates = append(gates, ProbeGate{c.gate(base, confidence), c.name})
	}
	for _, name := range unmade {
		gates = append(gates, ProbeGate{base, name})
	}
	return gates
}

func (c probeComparison) gate(g Gate, confidence float64) Gate {
	worst := c.Rate(func(row int) (float64, float64) {
		passed, failed := shares(errorsAtAGate(c.judge, row, label.No))
		g.Uncertain += c.unanswered(row)
		if c.baseline == nil || passed+failed == 0 {
			return passed, failed
		}
		failedBefore, passedBefore := shares(errorsAtAGate(c.judge, c.baseline(row), label.Yes))
		g.Uncertain += c.unanswered(c.baseline(row))
		if failedBefore+passedBefore == 0 {
			return 0, 0
		}
		return (passed + failedBefore) / 2, (failed + passedBefore) / 2
	})
	if c.baseline != nil {
		return g.holdRise(worst, confidence)
	}
	return g.hold(worst, func(share float64) float64 { return share }, g.Limit, confidence)
}

// unanswered counts the missing verdicts on a run that a gate takes in.
func (c probeComparison) unanswered(row int) int {
	_, trials := errorsAtAGate(c.judge, row, label.No)
	_, returned := c.judge.Votes(row)
	return trials - returned
}

// ProbeRefusal says why a judge can meet no gate on probes, going by its verdicts on the study's
// own runs: one that fails every run withstands every probe.
func ProbeRefusal(t *table.Table, j *table.Judge, confidence float64) (code finding.Code) {
	if s := RunsOf(t).Slice(j, confidence); s.Successful.Answered > 0 {
		return refusal(j, &s)
	}
	return code
}

// ChosenByVerdicts reports whether a table's runs are there because a judge got them wrong.
func ChosenByVerdicts(t *table.Table) bool { return isHardSet(t) }
