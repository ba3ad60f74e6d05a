package measure

import (
	"fmt"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
)

// assumption is something that a correction takes for granted, and that the runs put in doubt.
type assumption struct {
	// condition is a clause that can follow "if".
	condition string
	warning   finding.Finding
}

type assumptions []assumption

// list returns the conditions, and adds their warnings.
func (all assumptions) list(warnings *finding.List) (conditions []string) {
	for _, a := range all {
		conditions = append(conditions, a.condition)
		warnings.Add(a.warning)
	}
	return conditions
}

// carriesOver looks for signs that the judge treats the unlabelled runs, of which theta are
// thought to have succeeded, otherwise than the labelled ones.
func (r *Runs) carriesOver(j *table.Judge, theta, confidence float64) assumptions {
	return append(r.otherRuns(j, confidence), r.missingDiffers(j, theta, confidence)...)
}

// largeShift is by how much a group's share of the unlabelled runs must pass its share of the
// labelled ones to matter.
const largeShift = 0.1

// otherRuns finds the agents, batches and kept runs that the labelled runs do not stand for.
func (r *Runs) otherRuns(j *table.Judge, confidence float64) (found assumptions) {
	asked := r.Keep(askedBy(j))
	labelled, unlabelled := asked.Keep(r.hasLabel), asked.Keep(r.lacksLabel)
	for _, name := range append(slices.Clip(policyColumns), table.Source) {
		column := r.table.Columns[name]
		// Kept runs mostly have a batch of their own, and one clause about them is enough.
		if column == nil || name == table.Source && (keptRuns(r.table) == nil || found != nil) {
			continue
		}
		known, groups := labelled.By(column), unlabelled.By(column)
		var others []string
		for _, value := range slices.Sorted(maps.Keys(groups)) {
			share := func(of *Runs) *Estimate {
				inGroup := func(row int) (float64, float64) {
					return hitOrMiss(column.At(row) == value)
				}
				return EstimateOf(of.Rate(inGroup), confidence)
			}
			// At most ten groups are this large, which bounds the passes over the runs.
			large := float64(groups[value].Len()) > largeShift*float64(unlabelled.Len())
			if known[value] == nil || large && isShifted(share(unlabelled), share(labelled)) {
				others = append(others, fmt.Sprintf("%q", value))
			}
		}
		if len(others) == 0 {
			continue
		}
		found = append(found, assumption{
			fmt.Sprintf("it errs on the %s %s as it does on the labelled runs, "+
				"in which that %[1]s is absent or rarer", name, shortList(others)),
			finding.Newf(finding.OtherRuns,
				"the %s %s has too few of the labelled runs for its share of the unlabelled ones, "+
					"and a judge may err differently there: label some of its runs",
				name, shortList(others)),
		})
	}
	return found
}

func isShifted(unlabelled, labelled *Estimate) bool {
	return unlabelled.Value-labelled.Value > largeShift && clearlyAbove(unlabelled, labelled)
}

// notRandom tests what PPI++ assumes, by the share that the judge passed.
func (r *Runs) notRandom(j *table.Judge, unlabelled taskMean, confidence float64) assumptions {
	labelled := r.passShare(j, r.hasLabel, confidence)
	if combinationOf(labelled, unlabelled).at(1, -1).holds(0) {
		return nil
	}
	return assumptions{{
		"the labelled runs are a random sample, which they do not seem to be",
		finding.Newf(finding.LabelsNotRandom,
			"%s passed %.3g%% of the labelled runs and %.3g%% of the others: the labelled runs "+
				"do not look like a random sample, so use --method rogan-gladen",
			j.Name, 100*labelled.Value, 100*unlabelled.Value),
	}}
}

// missingDiffers tests whether a true pass rate of theta explains how many verdicts are missing
// on the unlabelled runs. An outage there would otherwise be read as failed runs.
func (r *Runs) missingDiffers(j *table.Judge, theta, confidence float64) assumptions {
	if j.Cause == nil {
		return nil
	}
	missing := func(truth label.Truth) taskMean {
		return r.mean(func(row int) (float64, float64) {
			if r.Label(row) != truth || truth == label.Unknown && !r.lacksLabel(row) {
				return 0, 0
			}
			_, returned := j.Votes(row)
			asked := timesAsked(j, row)
			return shares(asked-returned, asked)
		}, 0, confidence)
	}
	seen, failed, successful := missing(label.Unknown), missing(label.No), missing(label.Yes)
	// PPI++ also works with labels of one kind.
	if failed.Estimate == nil {
		failed = successful
	} else if successful.Estimate == nil {
		successful = failed
	}
	if combinationOf(seen, successful, failed).at(1, -theta, theta-1).holds(0) {
		return nil
	}
	expected := theta*successful.Value + (1-theta)*failed.Value
	return assumptions{{
		"its verdicts go missing for the same reasons as on the labelled runs, " +
			"which they do not seem to",
		finding.Newf(finding.MissingDiffers,
			"%s gave no verdict on %.3g%% of the unlabelled runs, where the labelled ones "+
				"suggest %.3g%%: get the missing verdicts before you rely on its estimate",
			j.Name, 100*seen.Value, 100*expected),
	}}
}

func (e Estimate) holds(x float64) bool { return e.Low <= x && x <= e.High }
