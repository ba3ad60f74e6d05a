package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// These are how many gates and judges the answer has. Its details have the others.
const (
	mostGates   = 4
	mostChanged = 3
)

// addBaseline shows each judge against its earlier self. The gates come first, since a comment
// on a pull request may be cut short.
func (b *compareBuilder) addBaseline() {
	for _, j := range b.Baseline.Judges {
		b.names.add(j.Name)
	}
	if len(b.Gates) > 0 {
		b.addChangeGates()
	} else {
		b.addClearChanges()
	}
	addCautionsAndAdvice(b.answer, b.Warnings)
	b.addChangeTable()
	addBasisWithTraps(b.answer, b.Basis)
	for i, j := range b.Baseline.Judges {
		b.addSinceBaseline(j, b.Pairs[i])
	}
	b.addBaselineNotes()
	addAdherence(b.details, b.Plan)
	b.suggestAfterBaseline()
}

func (b *compareBuilder) addChangeGates() {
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
		b.answer.Headingf("Every gate is met")
	} else {
		b.answer.Headingf("The change misses %s", GatesMissed(len(missed), len(b.Gates)))
	}
	sentences := slices.Concat(missed, met)
	addSentences(b.answer, firstN(sentences, mostGates))
	if len(sentences) > mostGates {
		b.details.Headingf("The other gates")
		addSentences(b.details, sentences[mostGates:])
	}
}

// GatesMissed can follow "misses".
func GatesMissed(missed, all int) string {
	if all == 1 {
		return "its gate"
	}
	return fmt.Sprintf("%d of its %d gates", missed, all)
}

// addClearChanges is the answer when no gate was asked for.
func (b *compareBuilder) addClearChanges() {
	all := rateDifferences(b.Pairs)
	changes := beyondChance(all)
	switch {
	case len(all) == 0:
		b.answer.Sayf("There is nothing to compare: no labelled run has a verdict both now and " +
			"in the baseline.")
	case len(changes) == 0:
		b.answer.Sayf("No FPR or TPR has changed since the baseline by more than chance could explain.")
	}
	for _, d := range firstN(changes, mostDifferences) {
		amount, moved := "more", "rose"
		if d.Value < 0 {
			amount, moved = "fewer", "fell"
		}
		b.answer.Sayf("%s passes %s %s runs than in the baseline: its %s %s by %s.",
			b.names.short(d.pair.A), amount, d.runs, d.rate, moved,
			inPoints(percentNumber(math.Abs(d.Value), decimalsFor(&d.Estimate))))
	}
	if more := len(changes) - mostDifferences; more > 0 {
		b.answer.Sayf("Not shown here: %s that chance does not explain.",
			words.Counted(more, "more change"))
	}
}

// addChangeTable gives the rates before and now: the first judges' in the answer, and the
// others' in its details.
func (b *compareBuilder) addChangeTable() {
	header := []string{"judge", "rate", "baseline", "now", "change, in points"}
	first, others := document.NewTable(2, header...), document.NewTable(2, header...)
	for i, j := range b.Baseline.Judges {
		t, name, p := first, b.names.short(j.Name), b.Pairs[i]
		if i >= mostChanged {
			t = others
		}
		if p.Runs > 0 {
			t.AddRow(name, "FPR", estimateText(j.FPRBefore), estimateText(j.FPRNow), difference(p.FPR))
			t.AddRow(name, "TPR", estimateText(j.TPRBefore), estimateText(j.TPRNow), difference(p.TPR))
		}
	}
	addIfRows(b.answer, first, document.Note(ratesKey(b.Confidence)))
	if all := len(b.Baseline.Judges); all > mostChanged {
		b.answer.Notef("These are the first %d of %d judges.", mostChanged, all)
	}
	b.answer.Add(firstN(b.names.legend, mostChanged)...)
	addIfRows(b.details, others)
	b.details.Add(b.names.legend[min(mostChanged, len(b.names.legend)):]...)
}

func (b *compareBuilder) addBaselineNotes() {
	b.details.Headingf("Notes")
	if taken := b.Baseline.LabelsTaken; taken > 0 {
		b.details.Sayf("For %s with no label now, the baseline's label is used.",
			words.Counted(taken, "run"))
	}
	if len(b.Gates) > 0 {
		b.details.Sayf("A gate is met only if a change past its limit is ruled out with %s confidence. "+
			"That is a one-sided bound, so it differs from the end of the interval in the table.",
			exactPercent(b.Confidence))
	}
	b.details.Sayf(`To accept a change, write a new baseline with "overrule export verdicts".`)
}

// suggestAfterBaseline names the judge with the most runs that got worse, if any did.
func (b *compareBuilder) suggestAfterBaseline() {
	if len(b.Pairs) == 0 {
		return
	}
	worst := slices.MaxFunc(b.Pairs, func(x, y *measure.Pair) int { return x.BBetter - y.BBetter })
	if worst.BBetter > 0 {
		b.doc.SuggestOnSameRuns("read the runs that "+b.names.short(worst.A)+" gets wrong now",
			"errors", worst.A)
	}
	met := !slices.ContainsFunc(b.Gates, func(g measure.ChangeGate) bool { return !g.Passed })
	if met && worst.Runs > 0 {
		b.doc.SuggestOnSameRuns("keep these verdicts as a new baseline",
			"export", "verdicts", "-o", "new-baseline.jsonl")
	}
}

func (b *compareBuilder) addSinceBaseline(j *measure.BaselineJudge, p *measure.Pair) {
	name := b.names.short(j.Name)
	if j.Was == j.Name {
		b.details.Headingf("%s against the baseline", name)
	} else {
		b.details.Headingf("%s against %s in the baseline", name, clipped(j.Was, longestID))
	}
	b.details.Sayf("Of the %s with a verdict both then and now, %s got worse and %s got better.",
		words.Counted(p.Runs, "run"), words.Number(p.BBetter), words.Number(p.ABetter))
	if j.SameIdentity {
		b.details.Sayf("Its model, prompt and settings are those of the baseline.")
	}
	if j.Fitted > 0 {
		b.details.Sayf("Left out: %s on which its threshold, members or prompt were chosen.",
			words.Counted(j.Fitted, "run"))
	}
	if j.Unanswerable > 0 {
		b.details.Sayf("Left out: %s on which it gives no verdict, and gave none in the baseline.",
			words.Counted(j.Unanswerable, "run"))
	}
	for _, compared := range b.Judges {
		if compared.Name == j.Name {
			addCaveats(b.details, name, compared.Caveats)
		}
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
		return fmt.Sprintf("%s for lack of data: %s, but %s; the change is right at the limit, "+
			"so no number of tasks would meet it", misses, seen, bound)
	}
	return fmt.Sprintf("%s for lack of data: %s, but %s%s", misses, seen, bound, more)
}

// gateWords are what a sentence on one kind of gate is made of.
type gateWords struct{ flag, figure, label, worsening, worsened, improved string }

var changeGateWords = map[string]gateWords{
	measure.FigureFPRRise: {"--max-fpr-rise", "FPR", "failed", "rise", "rose", "fell"},
	measure.FigureTPRDrop: {"--max-tpr-drop", "TPR", "successful", "drop", "fell", "rose"},
}

func (w gateWords) observed(g measure.ChangeGate) string {
	if g.Observed == nil {
		return "no " + w.label + " run has a verdict both now and in the baseline"
	}
	return "its " + w.figure + " " + w.change(*g.Observed, percentNumber(math.Abs(*g.Observed), 0))
}

func (w gateWords) bound(g measure.ChangeGate) string {
	size := percentApart(math.Abs(*g.Bound), g.Limit)
	points := inPoints(strings.TrimSuffix(size, "%"))
	var text string
	switch {
	case *g.Bound <= 0:
		text = fmt.Sprintf("any %s is ruled out", w.worsening)
	case g.Passed:
		text = fmt.Sprintf("a %s of more than %s is ruled out", w.worsening, points)
	default:
		text = fmt.Sprintf("these runs cannot rule out a %s of %s", w.worsening, points)
	}
	if g.Uncertain > 0 {
		text += fmt.Sprintf(" (%s with a verdict missing or set aside counted against it)",
			words.Counted(g.Uncertain, "run"))
	}
	return text
}

// change tells a change for the worse, whose size is given in points.
func (w gateWords) change(worse float64, size string) string {
	points := inPoints(size)
	switch {
	case size == "0":
		return "did not change"
	case worse > 0:
		return w.worsened + " by " + points
	}
	return w.improved + " by " + points
}
