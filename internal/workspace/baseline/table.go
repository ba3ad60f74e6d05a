package baseline

import (
	"fmt"
	"math"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
)

// side is the table that describes a joined run, and its row there: the present one, unless
// the run is gone.
func (j *joiner) side(row int) (*table.Table, int) {
	if now := j.nowRows[row]; now != table.Absent {
		return j.Now, int(now)
	}
	return j.Before, int(j.beforeRows[row])
}

func (j *joiner) addRuns() {
	t, runs := j.joined, len(j.nowRows)
	t.Passed, t.Stored = make([]label.Truth, runs), make([]int64, runs)
	if parents := j.Now.Take(j.nowRows[:runs-j.result.RunsGone]).Parent; parents != nil {
		t.Parent = append(parents, slices.Repeat([]int32{table.Absent}, j.result.RunsGone)...)
	}
	var relabelled []int
	for row := range runs {
		from, at := j.side(row)
		t.ID.Append(from.ID.Bytes(at))
		t.Passed[row] = from.Passed[at]
		if from.Stored != nil {
			t.Stored[row] = from.Stored[at]
		}
		for name, column := range from.Columns {
			t.SetValue(name, row, column.At(at))
		}
		before := int(j.beforeRows[row])
		if from.Value(table.TaskID, at) == "" {
			// Without their tasks the runs would pass for independent, and the bound be too low.
			t.SetValue(table.TaskID, row, j.Before.Value(table.TaskID, before))
		}
		switch {
		case from == j.Before:
		case from.IsUnlabelled(at) && !j.Before.IsUnlabelled(before):
			j.takeLabel(row, before)
		case j.labelDiffers(at, before) ||
			from.Value(table.LabelStatus, at) != j.Before.Value(table.LabelStatus, before) &&
				!j.Before.IsUnlabelled(before):
			relabelled = append(relabelled, row)
		}
	}
	if j.result.LabelsChanged = len(relabelled); len(relabelled) > 0 {
		t.Warnings.Addf(finding.BaselineLabels, "%s changed since the baseline, such as that of %s",
			words.Counted(len(relabelled), "label"), t.Key(relabelled[0]))
	}
}

// takeLabel is for a label that was given in the baseline's study, and is in no file of runs.
func (j *joiner) takeLabel(row, before int) {
	j.joined.Passed[row] = j.Before.Passed[before]
	for _, name := range []string{table.LabelOrigin, table.LabelStatus} {
		j.joined.SetValue(name, row, j.Before.Value(name, before))
	}
	j.result.LabelsTaken++
}

// addWeights says how the runs were chosen. A fresh study has not drawn the sample or mined the
// hard set that the baseline was exported from, and then only the baseline knows.
func (j *joiner) addWeights() {
	t, differ := j.joined, false
	weightedNow, weightedBefore := j.Now.Weighted(), j.Before.Weighted()
	for row, before := range j.beforeRows {
		from, at := j.side(row)
		if j.Now.SelectedBy != nil || j.Before.SelectedBy != nil {
			selectors := selectorsOf(from, at)
			if j.Now.SelectedBy == nil {
				selectors = selectorsOf(j.Before, int(before))
			}
			t.SelectedBy = append(t.SelectedBy, selectors)
		}
		if !weightedNow {
			from, at = j.Before, int(before)
		}
		if weightedNow || weightedBefore {
			t.Probability = append(t.Probability, 1/from.Weight(at))
			t.SetValue(table.Stratum, row, from.Value(table.Stratum, at))
		}
		differ = differ || math.Abs(from.Weight(at)/j.Before.Weight(int(before))-1) > 1e-6
	}
	if differ && weightedBefore {
		t.Warnings.Addf(finding.BaselineWeights,
			"the baseline comes from another sample, so its runs were weighted differently")
	}
}

func selectorsOf(t *table.Table, row int) []string {
	if t.SelectedBy == nil {
		return nil
	}
	return t.SelectedBy[row]
}

func (j *joiner) addJudges(p judgePair) {
	now, before := p.now.Aligned(j.nowRows), p.before.Aligned(j.beforeRows)
	// The baseline speaks of its judge as it was, however that is declared now.
	before.Name, before.Outdated = p.before.Name.Present().InBaseline(), false
	if j.joined.Judge(before.Name.String()) != nil {
		before.Name = now.Name.InBaseline()
	}
	j.alignThresholds(now, before)
	paired := &measure.BaselineJudge{
		Name: now.Name.String(), Was: p.before.Name.String(), Now: now, Before: before,
		SameIdentity: now.Identity != "" && now.Identity == before.Identity,
		Untracked: len(j.Now.Warnings.Only(finding.ScriptUntracked).Concerning(
			[]string{now.Name.String()})) > 0,
	}
	isHardSet := measure.ChosenByVerdicts(j.joined)
	leftOut := make([]bool, len(j.nowRows))
	for row := range leftOut {
		rowNow, rowBefore := int(j.nowRows[row]), int(j.beforeRows[row])
		fitted := p.before.Fit.Saw(rowBefore) || rowNow != table.Absent && p.now.Fit.Saw(rowNow)
		// To count these against the judge would keep an unchanged one from ever meeting a gate.
		unanswerable := cannotAnswer(before, row) && cannotAnswer(now, row)
		leftOut[row] = fitted || unanswerable || !asked(before, row)
		switch {
		case j.joined.Passed[row] == label.Unknown:
		case fitted:
			paired.Fitted++
		case unanswerable:
			paired.Unanswerable++
		case leftOut[row]:
			paired.Unasked++
		case isHardSet && j.selected(p.before, row):
			paired.Selecting++
		}
	}
	// Both are measured on the same runs, so that neither is flattered.
	if slices.Contains(leftOut, true) {
		now.Fit.Runs, before.Fit.Runs = leftOut, leftOut
	}
	j.joined.Judges = append(j.joined.Judges, now, before)
	j.result.Judges = append(j.result.Judges, paired)
	j.warnOf(paired)
}

// selected reports whether a run is in the hard set for these very verdicts of an earlier judge.
func (j *joiner) selected(before *table.Judge, row int) bool {
	name := before.Name.Present().String()
	return slices.Contains(j.joined.SelectedBy[row], name) &&
		!j.Before.IsFresh(int(j.beforeRows[row]), name)
}

// alignThresholds holds bare scores in the baseline to the present threshold, since the default
// one would show a change that never happened.
func (j *joiner) alignThresholds(now, before *table.Judge) {
	if before.Threshold != nil && now.Threshold != nil && !j.StatesThresholds {
		before.ApplyThreshold(*now.Threshold)
	}
	if before.Threshold == nil || !now.Score.Any() ||
		now.Threshold != nil && *now.Threshold == *before.Threshold {
		return
	}
	threshold := "none"
	if now.Threshold != nil {
		threshold = fmt.Sprint(*now.Threshold)
	}
	j.joined.Warnings.Add(finding.Newf(finding.BaselineThreshold,
		"the threshold of %s was %v in the baseline, and is %s now",
		now.Name, *before.Threshold, threshold).About(now.Name.String()))
}

func (j *joiner) warnOf(p *measure.BaselineJudge) {
	if p.Unasked > 0 {
		j.joined.Warnings.Add(finding.Newf(finding.BaselineRunsNew,
			"the comparison of %s leaves out %s on which it has no verdict in the baseline",
			p.Name, words.Counted(p.Unasked, "labelled run")).About(p.Name))
	}
	if p.Selecting > 0 {
		j.joined.Warnings.Add(finding.Newf(finding.SelectingTrials,
			"the baseline's verdicts of %s picked %s for the hard set, so any judge looks better: "+
				"export it again after judge --fresh on the set",
			p.Was, words.Counted(p.Selecting, "run")).About(p.Name))
	}
}
