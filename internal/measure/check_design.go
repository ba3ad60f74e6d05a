package measure

import (
	"cmp"
	"fmt"
	"math"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure/stats"
)

// outsideSample warns of a table that holds the whole population together with the weights
// of a sample from it, since the runs outside the sample are then counted twice.
func (r *Runs) outsideSample() finding.List {
	strata := r.table.Columns[table.Stratum]
	if !r.weighted || strata == nil {
		return nil
	}
	outside := r.countLabelled(func(row int) bool {
		return strata.Codes[row] == 0 && r.Weight(row) == 1
	})
	if outside == 0 || len(strata.Values) == 1 {
		return nil
	}
	return finding.List{finding.Newf(finding.OutsideSample,
		"runs outside the sample are counted twice, since the sample's weights already stand "+
			"for them: %s",
		counted(outside, "run"))}
}

// usefulFPR is the loosest ceiling that is worth showing. Data that could not
// show it even for a faultless judge is too little.
const usefulFPR = 0.1

// tooFewFailedTasks asks whether each FPR is under the ceiling, or with none under usefulFPR.
// It says nothing where the interval answers that, however few the tasks.
func tooFewFailedTasks(b Basis, judges []scoredJudge, ceiling *float64) (findings finding.List) {
	if b.Failed+b.Successful == 0 {
		return nil
	}
	limit := *cmp.Or(ceiling, new(usefulFPR))
	enough, _ := stats.TasksNeeded(0, max(limit, usefulFPR), b.Confidence)
	var few, dominated []string
	for _, j := range judges {
		failed := j.slice.Failed
		fpr := j.slice.FPR
		open := fpr == nil || fpr.holds(limit)
		// With no verdict on a failed run it is verdicts that are lacking, and not tasks.
		unanswered := failed.Runs > 0 && failed.Answered == 0
		if open && !unanswered && failed.EffectiveTasks < float64(enough)-1e-9 {
			few = append(few, j.failedRunsInWords())
		}
		if failed.EffectiveTasks < float64(failed.Tasks)/2 {
			dominated = append(dominated, fmt.Sprintf(
				"%s's %d failed runs tell about as much as %.0f independent runs would",
				j.Name, failed.Answered, failed.EffectiveTasks))
		}
	}
	if len(few) > 0 {
		runs := "failed runs"
		if b.Scope == ScopePooled {
			runs += ", even counting traps,"
		}
		f := finding.Newf(finding.FewFailedTasks,
			"too few %s to measure a false pass rate well, which takes %d or more: %s",
			runs, enough, shortList(few))
		f.Advice = fmt.Sprintf(
			"It takes failed runs of %d different tasks to show even an FPR under %.3g%%. %s",
			enough, 100*max(limit, usefulFPR), f.Advice)
		findings = append(findings, f)
	}
	if len(dominated) > 0 {
		findings.Addf(finding.DominantTasks,
			"a few tasks outweigh the rest: %s",
			shortList(dominated))
	}
	return findings
}

func (j scoredJudge) failedRunsInWords() string {
	failed := j.slice.Failed
	if independent := int(math.Round(failed.EffectiveTasks)); independent < failed.Answered {
		return fmt.Sprintf("%s's %d tell about as much as %s would",
			j.Name, failed.Answered, counted(independent, "independent run"))
	}
	return fmt.Sprintf("%s has %d", j.Name, failed.Answered)
}

// taskWarnings says so when runs have no task, since every interval then
// takes them to be independent.
func taskWarnings(t *table.Table) finding.List {
	count := t.Len()
	if column := t.Columns[table.TaskID]; column != nil {
		count = 0
		for _, code := range column.Codes {
			count += oneIf(code == 0)
		}
	}
	if count == 0 {
		return nil
	}
	return finding.List{finding.Newf(finding.NoTask,
		"no task_id on %s, so each is taken to be its own task: "+
			"if some share a task, the confidence intervals are too narrow",
		counted(count, "run"))}
}
