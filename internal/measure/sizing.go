package measure

import (
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure/stats"
)

// SizingOptions is a question about how much data an FPR ceiling takes.
type SizingOptions struct {
	MaxFPR float64 `json:"max_fpr"`
	// ExpectedFPR is what the judge is expected to show.
	ExpectedFPR float64 `json:"expected_fpr"`
	Trials      int     `json:"trials"`
	Confidence  float64 `json:"confidence"`
	// VerdictCostUSD, if given, is the price of one verdict by any judge.
	VerdictCostUSD *float64 `json:"verdict_cost_usd"`
}

// Sizing is how many failed tasks, at one run each, it takes to show an FPR under a ceiling.
type Sizing struct {
	SizingOptions
	Need
	// FailedTasks counts those at hand; nil when no runs were given.
	FailedTasks *int        `json:"failed_tasks"`
	Judges      []JudgeNeed `json:"judges"`

	// Traps counts those among the failed runs.
	Traps    int          `json:"-"`
	Warnings finding.List `json:"-"`
}

// Need is a number of failed tasks and the cost of judging them. TasksNeeded is
// nil when no number would do, and CostUSD when that is so or the price is unknown.
type Need struct {
	TasksNeeded *int     `json:"tasks_needed"`
	CostUSD     *float64 `json:"cost_usd"`
}

// JudgeNeed is the need of a judge that has verdicts: at its FPR so far as a gate counts it, or
// the expected one if that is higher.
type JudgeNeed struct {
	Name        string    `json:"name"`
	FPR         *Estimate `json:"fpr"`
	MeanCostUSD *float64  `json:"mean_cost_usd"`
	// Caveats are as in a Slice.
	Caveats []finding.Code `json:"caveats,omitempty"`
	Need
}

// Size answers the question, for each of the table's judges too. The table may be nil.
func Size(t *table.Table, o SizingOptions) *Sizing {
	s := &Sizing{SizingOptions: o, Need: o.need(o.ExpectedFPR, o.VerdictCostUSD)}
	if t == nil {
		return s
	}
	s.Warnings = t.Warnings
	all := RunsOf(t)
	failed := all.Keep(func(row int) bool { return all.Label(row) == label.No })
	s.FailedTasks, s.Traps = new(len(failed.ends)), failed.count(traps(t))
	for _, j := range t.Judges {
		if j.Name.IsSelfReport() {
			continue
		}
		runs := all.Unseen(j)
		figures := runs.Slice(j, o.Confidence)
		judge := JudgeNeed{
			Name:        j.Name.String(),
			FPR:         figures.FPR,
			Caveats:     figures.Caveats,
			MeanCostUSD: o.VerdictCostUSD,
		}
		if judge.MeanCostUSD == nil {
			judge.MeanCostUSD = mean(runs.knownValues(j, &j.Cost))
		}
		// The gate will count as passes the verdicts that the judge fails to give.
		expected := o.ExpectedFPR
		if atGate := runs.Keep(askedBy(j)).worstCase(j, label.No); atGate.Defined() {
			expected = max(expected, atGate.Value())
		}
		judge.Need = o.need(expected, judge.MeanCostUSD)
		s.Judges = append(s.Judges, judge)
	}
	return s
}

func (o SizingOptions) need(fpr float64, verdictCost *float64) Need {
	tasks, possible := stats.TasksNeeded(fpr, o.MaxFPR, o.Confidence)
	if !possible {
		return Need{}
	}
	need := Need{TasksNeeded: &tasks}
	if verdictCost != nil {
		need.CostUSD = new(float64(tasks) * float64(o.Trials) * *verdictCost)
	}
	return need
}
