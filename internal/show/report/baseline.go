package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// addBaseline shows each judge against its earlier self. The gates come first, since a comment
// on a pull request may be cut short.
func (b *compareBuilder) addBaseline() {
	b.addChangeGates()
	addCautions(b.Blocks, b.Warnings)
	for i, j := range b.Baseline.Judges {
		b.addSinceBaseline(j, b.Pairs[i])
	}
	b.Headingf("Runs")
	addBasis(b.Blocks, b.Basis)
	if taken := b.Baseline.LabelsTaken; taken > 0 {
		b.Sayf("Labelled only in the baseline: %s.", words.Counted(taken, "run"))
	}
	b.Sayf(`To accept a change, write the baseline anew with "overrule export verdicts".`)
	key := ratesKey(b.Confidence)
	if len(b.Gates) > 0 {
		key += ` "At worst" is the one-sided bound.`
	}
	b.Notef("%s", key)
	b.Add(b.names.legend...)
	addAdherence(b.Blocks, b.Plan)
}

func (b *compareBuilder) addChangeGates() {
	if len(b.Gates) == 0 {
		return
	}
	var missed, met []string
	for _, g := range b.Gates {
		sentence := ChangeGateSentence(b.names.short(g.Judge), g) + "."
		if g.Passed {
			met = append(met, sentence)
		} else {
			missed = append(missed, sentence)
		}
	}
	if len(missed) == 0 {
		b.Headingf("Every gate is met")
	} else {
		b.Headingf("Missed: %d of %s", len(missed), words.Counted(len(b.Gates), "gate"))
	}
	addSentences(b.Blocks, slices.Concat(missed, met))
}

func (b *compareBuilder) addSinceBaseline(j *measure.BaselineJudge, p *measure.Pair) {
	name := b.names.short(j.Name)
	if j.Was == j.Name {
		b.Headingf("%s against the baseline", name)
	} else {
		b.Headingf("%s against %s in the baseline", name, clipped(j.Was, longestID))
	}
	b.Sayf("Of the %s that both answered, %s got worse and %s got better.",
		words.Counted(p.Runs, "run"), words.Number(p.BBetter), words.Number(p.ABetter))
	if j.SameIdentity {
		b.Sayf("Its model, prompt and settings are those of the baseline.")
	}
	if j.Fitted > 0 {
		b.Sayf("Left out: %s on which its threshold, members or prompt were chosen.",
			words.Counted(j.Fitted, "run"))
	}
	if j.Unanswerable > 0 {
		b.Sayf("Left out: %s on which it gives no verdict, and gave none in the baseline.",
			words.Counted(j.Unanswerable, "run"))
	}
	for _, compared := range b.Judges {
		if compared.Name == j.Name {
			addCaveats(b.Blocks, name, compared.Caveats)
		}
	}
	if p.Runs > 0 {
		t := document.NewTable(1, "figure", "baseline", "now", "change, in points")
		t.AddRow("FPR", estimateText(j.FPRBefore), estimateText(j.FPRNow), difference(p.FPR))
		t.AddRow("TPR", estimateText(j.TPRBefore), estimateText(j.TPRNow), difference(p.TPR))
		b.Add(t)
	}
	b.addChangedRuns(p, changeWords{
		worse: "run that got worse", better: "run that got better",
		a: "now", b: "baseline", bFirst: true,
	})
}

// ChangeGateSentence says how the judge called name fared at a gate on a change, and why.
func ChangeGateSentence(name string, g measure.ChangeGate) string {
	w := changeGateWords[g.Figure]
	misses := fmt.Sprintf("%s misses %s %v", name, w.flag, g.Limit)
	switch {
	case g.Refused():
		return misses + ": it " + refusalPhrase(g.Refusal)
	case g.Bound == nil:
		return fmt.Sprintf("%s for lack of data: there is no %s run to compare on", misses, w.label)
	}
	seen, bound, more := w.observed(g), w.bound(g), moreTasksClause(g.Gate, w.label)
	switch {
	case g.Passed:
		return fmt.Sprintf("%s meets %s %v: %s, and %s", name, w.flag, g.Limit, seen, bound)
	case g.Miss == measure.MissWorse:
		return fmt.Sprintf("%s: %s, and %s", misses, seen, bound)
	case g.Miss == measure.MissVerdicts:
		return fmt.Sprintf("%s for lack of verdicts: %s, but %s%s", misses, seen, bound, more)
	case g.MoreTasks == nil:
		return fmt.Sprintf("%s for lack of data: %s, but %s; no number of tasks would show a "+
			"change that is at the limit to be within it", misses, seen, bound)
	}
	return fmt.Sprintf("%s for lack of data: %s, but %s%s", misses, seen, bound, more)
}

// gateWords are what a sentence on one kind of gate is made of.
type gateWords struct{ flag, figure, label, worsened, improved string }

var changeGateWords = map[string]gateWords{
	measure.FigureFPRRise: {"--max-fpr-rise", "FPR", "failed", "rose", "fell"},
	measure.FigureTPRDrop: {"--max-tpr-drop", "TPR", "successful", "fell", "rose"},
}

func (w gateWords) observed(g measure.ChangeGate) string {
	if g.Observed == nil {
		return "no " + w.label + " run has a verdict on both sides"
	}
	return "its " + w.figure + " " + w.change(*g.Observed, percentNumber(math.Abs(*g.Observed), 0))
}

func (w gateWords) bound(g measure.ChangeGate) string {
	size := percentApart(math.Abs(*g.Bound), g.Limit)
	text := "at worst it " + w.change(*g.Bound, size[:len(size)-len("%")])
	if g.Uncertain > 0 {
		text += fmt.Sprintf(", counting against it %s with a verdict missing or set aside",
			words.Counted(g.Uncertain, "run"))
	}
	return text
}

// change tells a change for the worse, whose size is given in points.
func (w gateWords) change(worse float64, size string) string {
	points := size + " points"
	if size == "1" {
		points = "1 point"
	}
	switch {
	case size == "0":
		return "did not change"
	case worse > 0:
		return w.worsened + " by " + points
	}
	return w.improved + " by " + points
}
