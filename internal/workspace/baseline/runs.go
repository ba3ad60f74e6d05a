package baseline

import (
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/escape"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// matchRuns chooses the joined runs: those that the earlier judges were asked about.
func (j *joiner) matchRuns() error {
	matched, edited := make([]bool, j.Before.Len()), make([]bool, j.Before.Len())
	for row, before := range j.earlierRows() {
		switch {
		case before == table.Absent || !j.wasAsked(int(before)):
			j.result.RunsNew += oneIf(j.Now.Passed[row] != label.Unknown)
		case j.contentDiffers(row, int(before)):
			edited[before] = true
		default:
			matched[before] = true
			j.nowRows, j.beforeRows = append(j.nowRows, int32(row)), append(j.beforeRows, before)
		}
	}
	if first := slices.Index(edited, true); len(j.nowRows) == 0 && first >= 0 {
		return bad.At(j.File, 0, "the present runs with the same ids, such as %s, all have another "+
			"final message or length: import the runs that it was exported from, or export it anew",
			j.Before.Key(first))
	}
	if len(j.nowRows) == 0 {
		return bad.At(j.File, 0, "none of the runs that it has verdicts on is among the present "+
			"ones: its first run is %s, and theirs is %s",
			j.Before.Key(0), j.Now.Key(0))
	}
	if err := j.checkSplit(); err != nil {
		return err
	}
	chosen := j.chosenBefore()
	j.addGoneRuns(func(row int) bool { return edited[row] || !matched[row] && chosen(row) })
	if count := j.result.RunsNew; count > 0 {
		j.joined.Warnings.Addf(finding.BaselineRunsNew,
			"the comparison leaves out %s on which the baseline has no verdict",
			words.Counted(count, "labelled run"))
	}
	return nil
}

// earlierRows gives each present run's row in the baseline, whatever its content, or table.Absent.
func (j *joiner) earlierRows() []int32 {
	rows := slices.Repeat([]int32{table.Absent}, j.Now.Len())
	// A run is settled once its whole key is found on the other side.
	settledNow, settledBefore := make([]bool, j.Now.Len()), make([]bool, j.Before.Len())
	whole := func(key run.Key) run.Key { return key }
	for now, before := range uniquePairs(j.Now, j.Before, settledNow, settledBefore, whole) {
		settledNow[now], settledBefore[before], rows[now] = true, true, int32(before)
	}

	// A batch is often named after the day or the commit. But it also keeps apart other runs
	// with the same ids, and then many of them disagree.
	const mostDisagreeing = 0.1
	loose := uniquePairs(j.Now, j.Before, settledNow, settledBefore, j.looseKey())
	disagreeing := 0
	for now, before := range loose {
		disagreeing += oneIf(j.contentDiffers(now, before) || j.labelDiffers(now, before))
	}
	if len(loose) == 0 || float64(disagreeing) > mostDisagreeing*float64(len(loose)) {
		return rows
	}
	first := j.Now.Len()
	for now, before := range loose {
		rows[now], first = int32(before), min(first, now)
	}
	j.joined.Warnings.Addf(finding.BaselineKeys, "%s matched the baseline's only by part of "+
		"their run id, task, agent and batch: for instance, %s is taken for "+
		"the baseline's %s",
		words.Counted(len(loose), "run"), j.Now.Key(first), j.Before.Key(loose[first]))
	return rows
}

// looseKey leaves out the batch, and any other part that one side does not have.
func (j *joiner) looseKey() func(run.Key) run.Key {
	shared := func(name string) bool {
		return j.Now.Columns[name] != nil && j.Before.Columns[name] != nil
	}
	agent, task := shared(table.Agent), shared(table.TaskID)
	return func(key run.Key) run.Key {
		loose := run.Key{ID: key.ID}
		if agent {
			loose.Agent = key.Agent
		}
		if task {
			loose.Task = key.Task
		}
		return loose
	}
}

// uniquePairs maps a row of a to a row of b where each is the only unsettled one with its key.
func uniquePairs(
	a, b *table.Table, settledA, settledB []bool, keyOf func(run.Key) run.Key,
) map[int]int {
	const several = -1
	index := func(t *table.Table, settled []bool) map[run.Key]int {
		rows := map[run.Key]int{}
		for row := range t.Len() {
			if settled[row] {
				continue
			}
			key := keyOf(t.Key(row))
			if _, repeated := rows[key]; repeated {
				rows[key] = several
			} else {
				rows[key] = row
			}
		}
		return rows
	}
	pairs, inB := map[int]int{}, index(b, settledB)
	for key, row := range index(a, settledA) {
		if other, found := inB[key]; found && row != several && other != several {
			pairs[row] = other
		}
	}
	return pairs
}

// contentDiffers goes by the little that an export has of a run's content.
func (j *joiner) contentDiffers(now, before int) bool {
	lengthNow, knownNow := j.Now.Length.At(now)
	lengthBefore, knownBefore := j.Before.Length.At(before)
	if knownNow && knownBefore && lengthNow != lengthBefore {
		return true
	}
	a, b := finalMessage(j.Now, now), finalMessage(j.Before, before)
	return a != "" && b != "" && a != b
}

// finalMessage has no white space or control characters, which a CSV file does not keep.
func finalMessage(t *table.Table, row int) string {
	if t.FinalMessage == nil {
		return ""
	}
	return strings.Join(strings.Fields(escape.Lines(t.FinalMessage[row])), "")
}

func (j *joiner) labelDiffers(now, before int) bool {
	a, b := j.Now.Passed[now], j.Before.Passed[before]
	return a != label.Unknown && b != label.Unknown && a != b
}

func (j *joiner) wasAsked(row int) bool {
	return slices.ContainsFunc(j.pairs, func(p judgePair) bool { return asked(p.before, row) })
}

// asked is false for a run that a judge never got, or skips by design.
func asked(judge *table.Judge, row int) bool {
	for i, to := judge.Verdicts(row); i < to; i++ {
		if cause := judge.CauseOf(i); cause != verdict.Skipped && cause != verdict.NotJudged {
			return true
		}
	}
	return false
}

// lastingCauses lie in the run and the judge, so a judge that is asked again is likely to repeat them.
var lastingCauses = []verdict.Cause{
	verdict.Unparsed, verdict.Conflict, verdict.OutputCap, verdict.Refused, verdict.TooLong,
	verdict.OutOfRange, verdict.Unrecognised, verdict.Blind, verdict.BrokenEvidence, verdict.Blank,
}

// cannotAnswer reports whether every trial on a run ended without a verdict, for a lasting cause.
func cannotAnswer(judge *table.Judge, row int) bool {
	from, to := judge.Verdicts(row)
	for i := from; i < to; i++ {
		if !slices.Contains(lastingCauses, judge.CauseOf(i)) {
			return false
		}
	}
	return from < to
}

// checkSplit refuses a split that was made with another seed than the baseline's. Its test
// tasks would include those that the judge was tuned on.
func (j *joiner) checkSplit() error {
	if j.Selection.Split == "" || j.Before.Columns[table.Split] == nil {
		return nil
	}
	splits := j.Before.Splits()
	for _, row := range j.beforeRows {
		if split := splits.At(int(row)); split != j.Selection.Split {
			return bad.At(j.File, 0, "run %s is in the %s half here and in the %s half now: make "+
				"the study with the --seed of \"overrule init\" that the baseline's study had",
				j.Before.Key(int(row)), split, j.Selection.Split)
		}
	}
	return nil
}

// addGoneRuns adds the baseline's labelled runs that are gone, or are there with other content.
func (j *joiner) addGoneRuns(gone func(row int) bool) {
	for row := range j.Before.Len() {
		if gone(row) && j.Before.Passed[row] != label.Unknown && j.wasAsked(row) {
			j.nowRows, j.beforeRows = append(j.nowRows, table.Absent), append(j.beforeRows, int32(row))
			j.result.RunsGone++
		}
	}
	if count := j.result.RunsGone; count > 0 {
		first := j.Before.Key(int(j.beforeRows[len(j.beforeRows)-count]))
		j.joined.Warnings.Addf(finding.BaselineRunsGone,
			"%s of the baseline cannot be found now with the same content, such as %s",
			words.Counted(count, "labelled run"), first)
	}
}

// chosenBefore applies the selection to the baseline. It chooses nothing by a set, which no file
// has, or by a column that it lacks: a run that is not there now may be outside the selection.
func (j *joiner) chosenBefore() func(row int) bool {
	none := func(int) bool { return false }
	if j.Selection.Set != "" {
		return none
	}
	if len(j.Selection.Where) == 0 && j.Selection.Split == "" {
		return func(int) bool { return true }
	}
	runs := table.Selection{Where: j.Selection.Where, Split: j.Selection.Split}
	selected, err := j.Before.Select(runs)
	if err != nil {
		return none
	}
	keys := map[run.Key]bool{}
	for row := range selected.Len() {
		keys[selected.Key(row)] = true
	}
	return func(row int) bool { return keys[j.Before.Key(row)] }
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
