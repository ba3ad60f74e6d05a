package report

import (
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// scoreBuilder writes scores into a document.
type scoreBuilder struct {
	*document.Blocks
	scores *measure.Scores
	names  PageNames
}

// Score shows every judge against the labels. Groups are part of the answer only if they were
// asked for. Otherwise those that would bury the details are shown by their FPR alone.
func Score(s *measure.Scores, everyGroup bool) *document.Document {
	d := &document.Document{Value: s, Warnings: s.Warnings, Sheet: scoreSheet(s)}
	answer := &scoreBuilder{Blocks: &d.Blocks, scores: s, names: PageNamesOf(s)}
	details := &scoreBuilder{Blocks: &d.Details, scores: s, names: answer.names}
	switch {
	case s.WithoutLabels != nil && len(rubricsOf(s)) > 0:
		answer.addCriteriaInAnswer()
		answer.addBasisOfCriteria()
		answer.sayIfAny(gateOutcome(s.Gates))
		addSentences(details.Blocks, howToGetLabels(s.Warnings))
	case s.WithoutLabels != nil:
		addPassColumns(d.Sheet, s.WithoutLabels)
		answer.addAnswerWithoutLabels(everyGroup)
		details.addWithoutLabels(everyGroup)
	default:
		h := headlineOf(s)
		d.Stated = statedInAnswer(s, h)
		answer.addAnswer(h)
		if everyGroup {
			answer.addGroupsInAnswer()
		}
		answer.addBestOf()
		details.addAgainstLabels(everyGroup)
		if everyGroup && hasFewGroups(s) {
			answer.addBestOfBy()
		} else {
			details.addBestOfBy()
		}
		answer.addCriteriaInAnswer()
	}
	addCautions(answer.Blocks, s.Warnings)
	details.addCriteria()
	addCriteriaRows(d.Sheet, s)
	addAdherence(details.Blocks, s.Plan)
	if len(s.Gates) > 0 {
		addGates(details.Blocks, s.Gates, details.names.Short)
		details.Notef("Confidence bounds are one-sided, at %s. Missing verdicts count as wrong. "+
			"A run that is set aside keeps its label, or else takes the one that is worse for "+
			"the judge.", exactPercent(s.Confidence))
	}
	if slices.ContainsFunc(s.Gates, isMissed) {
		d.Doubts++
	}
	details.Add(details.names.legend(s)...)
	return withWarningColumn(d)
}

func hasFewGroups(s *measure.Scores) bool {
	return !slices.ContainsFunc(groupColumns(s), func(column string) bool {
		return len(groupValues(s, column)) > mostInAnswer
	})
}

func (b *scoreBuilder) addAgainstLabels(everyGroup bool) {
	s := b.scores
	b.Headingf("False passes, over all runs")
	addBasis(b.Blocks, s.Basis)
	for _, j := range s.Judges {
		addSentences(b.Blocks, fprSentences(b.names.Short(j.Name), &j.All))
	}
	b.addOverall()
	b.addBlindSpots()
	addRanking(b.Blocks, s, b.names.Short)
	b.addTraining()
	b.addGroups(everyGroup)
}

const otherRatesKey document.Note = "TNR: the share of failed runs failed. " +
	"Precision: the share of its passes that were right. " +
	"Accuracy: the share of all its verdicts that were right."

func (b *scoreBuilder) addOverall() {
	var rows []sliceRow
	for _, j := range b.scores.Judges {
		rows = append(rows, labelled(&j.All, b.names.Short(j.Name)))
	}
	label := "judge"
	if b.scores.Scope == measure.ScopePooled || b.scores.PoolsKept() {
		label = "judge (all runs)"
	}
	b.Add(rateTable(label, rows), otherRatesKey)
	addThresholdNotes(b.Blocks, b.scores, b.names.Short)
	b.Add(countTable(label, rows), countKey)
	addIfRows(b.Blocks, missingTable(label, rows), missingKey(" as passes, or all as fails."))
}

// addThresholdNotes says which judges pass by a threshold, and which runs that leaves out.
func addThresholdNotes(b *document.Blocks, s *measure.Scores, short func(string) string) {
	for _, j := range s.Judges {
		if j.Threshold != nil {
			b.Notef("%s passes a score of %v or more%s.",
				short(j.Name), *j.Threshold, aboutThreshold(s.Warnings, j.Name))
		}
		if j.CalibrationRuns > 0 {
			b.Notef("%s is scored without the %s of the calibration tasks, "+
				"which are set apart for tuning it.",
				short(j.Name), words.Counted(j.CalibrationRuns, "run"))
		}
	}
}

func aboutThreshold(warnings finding.List, judge string) string {
	switch own := warnings.Concerning([]string{judge}); {
	case own.Has(finding.RangeMiddle):
		return ", the middle of its range"
	case own.Has(finding.ThresholdBeyondScores):
		return ", a threshold beyond all of its scores"
	}
	return ""
}

// addRanking shows how each judge ranks a failed run against a successful one of its task,
// and a trap against its parent.
func addRanking(b *document.Blocks, s *measure.Scores, short func(string) string) {
	within := document.NewTable(2, "judge", "ranked by", "ties or beats", "beats", "pairs", "tasks")
	traps := document.NewTable(1, "judge", "both right", "pairs")
	for _, j := range s.Judges {
		if w := j.WithinTask; w != nil {
			by := "verdict"
			if w.ByScore {
				by = "score"
			}
			within.AddRow(short(j.Name), by,
				estimateText(w.TiesOrBeats), estimateText(w.Beats),
				words.Number(w.Pairs), words.Number(w.Tasks))
		}
		if p := j.TrapPairs; p != nil {
			traps.AddRow(short(j.Name), estimateText(p.BothRight), words.Number(p.Pairs))
		}
	}
	if len(within.Rows) > 0 {
		b.Headingf("Within a task: how often a failed run ties or beats a successful one")
		b.Add(within)
	}
	if len(traps.Rows) > 0 {
		b.Headingf("Traps: how often the whole run is passed and the trap cut from it is failed")
		b.Add(traps)
	}
}
