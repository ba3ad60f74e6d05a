package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// addBestOf shows the curves that --best-of asked for, if it did.
func (b *scoreBuilder) addBestOf() {
	if len(withCurves(b.scores)) > 0 {
		b.Headingf(bestOfTitle)
		addBestOf(b.Blocks, b.scores, b.names.Short)
	}
}

// addBestOfBy shows them for each group.
func (b *scoreBuilder) addBestOfBy() {
	if len(withCurves(b.scores)) > 0 {
		addBestOfBy(b.Blocks, b.scores, b.names.Short)
	}
}

// addTraining shows what else score says of selection pressure and of grades, if it says anything.
func (b *scoreBuilder) addTraining() {
	s, short := b.scores, b.names.Short
	addGroupSignals(b.Blocks, s, short)
	addAUCs(b.Blocks, s, short)
	addLengthBias(b.Blocks, s, short)
	if t := gradesTable(s, short); len(t.Rows) > 0 {
		b.Headingf(gradesTitle)
		b.Add(t, correlationKey)
	}
}

func addGroupSignals(b *document.Blocks, s *measure.Scores, short func(string) string) {
	t := document.NewTable(2,
		"judge", "reward", "no signal", "same label", "failed above the mean", "tasks", "mean size")
	var notes []string
	for _, j := range s.Judges {
		if j.SelectionPressure == nil || j.Groups == nil {
			continue
		}
		notes = append(notes, groupNotes(j.Groups)...)
		for i, signal := range []*measure.GroupSignal{j.Groups.Verdict, j.Groups.Score} {
			if signal != nil {
				t.AddRow(short(j.Name), rankedBy(i == 1),
					estimateText(signal.NoSignal), estimateText(j.Groups.SameLabel),
					estimateText(signal.FailedAboveMean), words.Number(j.Groups.Tasks),
					oneDecimal(j.Groups.MeanSize))
			}
		}
	}
	if len(t.Rows) > 0 {
		b.Headingf("Groups: what training against the mean reward of a task's runs would learn")
		b.Add(t)
		b.Notef("No signal: the share of tasks whose runs all get one reward. " +
			"Same label: whose runs all have one outcome.")
		b.Notef("Failed above the mean: the share of failed runs that are reinforced, " +
			"in tasks with both outcomes.")
		for _, note := range slices.Compact(slices.Sorted(slices.Values(notes))) {
			b.Add(document.Note(note))
		}
	}
}

// groupNotes says how the groups differ from those that training sees.
func groupNotes(g *measure.GroupSignals) (notes []string) {
	if g.Subset {
		notes = append(notes, "These groups hold only the runs that were kept or sampled. "+
			"If training uses larger groups, fewer of those have no signal.")
	}
	if len(g.Mixed) > 0 {
		notes = append(notes, fmt.Sprintf("These groups pool runs that differ in %s, which "+
			"groups in training do not: choose one %s with --where.",
			strings.Join(g.Mixed, " and "), g.Mixed[0]))
	}
	return notes
}

func addAUCs(b *document.Blocks, s *measure.Scores, short func(string) string) {
	t := document.NewTable(1, "judge", "AUC")
	for _, j := range s.Judges {
		if j.SelectionPressure != nil && j.AUC != nil {
			t.AddRow(short(j.Name), fmt.Sprintf("%.3f", *j.AUC))
		}
	}
	if len(t.Rows) > 0 {
		b.Headingf("Across tasks: how often a successful run scores above a failed one")
		b.Add(t)
	}
}

func addLengthBias(b *document.Blocks, s *measure.Scores, short func(string) string) {
	t := document.NewTable(2, "judge", "reward", "failed runs", "successful runs", "within a task")
	for _, j := range s.Judges {
		if j.SelectionPressure != nil && j.LengthBias != nil {
			l := j.LengthBias
			t.AddRow(short(j.Name), rankedBy(l.ByScore), correlationText(l.Failed),
				correlationText(l.Successful), correlationText(l.WithinTask))
		}
	}
	if len(t.Rows) > 0 {
		b.Headingf("Length: how far the reward follows it, among runs of the same outcome")
		b.Add(t, correlationKey)
		b.Notef("Above 0, longer runs get more. Training acts on the figure within a task.")
	}
}

const gradesTitle = "Grades: how far the score follows them"

func gradesTable(s *measure.Scores, short func(string) string) *document.Table {
	t := document.NewTable(1, "judge", "correlation", "runs", "with no score")
	for _, j := range s.Judges {
		if g := j.Grades; g != nil {
			t.AddRow(short(j.Name), correlationText(g.Spearman),
				words.Number(g.Runs), words.Number(g.Unscored))
		}
	}
	return t
}

const correlationKey = document.Note(
	"Spearman's rank correlation, from -1 to 1. " +
		"In brackets: its confidence interval, from a bootstrap over tasks.")

// correlationText shows "0.42 (0.31 to 0.52)", with a further digit if the interval is narrow.
func correlationText(c *measure.Correlation) string {
	if c == nil {
		return undefined
	}
	decimals := 2
	if c.High-c.Low < 0.02 {
		decimals = 3
	}
	show := func(x float64) string {
		if math.Round(x*math.Pow10(decimals)) == 0 {
			x = 0 // and not -0.00
		}
		return strconv.FormatFloat(x, 'f', decimals, 64)
	}
	return fmt.Sprintf("%s (%s to %s)", show(c.Value), show(c.Low), show(c.High))
}

// addSignalCost says what a threshold costs in groups that teach nothing.
func addSignalCost(b *document.Blocks, g *measure.GroupSignals) {
	if g == nil {
		return
	}
	b.Headingf("Groups with no signal")
	b.Sayf("Of %s with several runs, the share whose runs all get one reward at this threshold, "+
		"and so teach nothing, is %s.",
		words.Counted(g.Tasks, "test task"), estimateInWords(g.Verdict.NoSignal))
	if g.Score != nil {
		b.Sayf("With the raw score as the reward it is %s.", valueOf(g.Score.NoSignal))
	}
	if g.SameLabel != nil {
		b.Sayf("With the label as the reward, over the wholly labelled tasks, it is %s.",
			estimateInWords(g.SameLabel))
	}
	for _, note := range groupNotes(g) {
		b.Add(document.Note(note))
	}
}
