package report

import (
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// addBasis says which runs the figures rest on, and what they do not hold for.
func addBasis(b *document.Blocks, basis measure.Basis) {
	b.Add(document.Paragraph(countsSentence(basis)))
	addSentences(b, basisLimits(basis))
}

const setAsideWords = "set aside by an audit or by labellers"

func countsSentence(b measure.Basis) string {
	parts := []string{
		words.Number(b.Failed) + " failed",
		words.Number(b.Successful) + " successful",
	}
	if b.Unlabelled > 0 {
		parts = append(parts, words.Number(b.Unlabelled)+" left out for having no label")
	}
	if b.SetAside > 0 {
		parts = append(parts, words.Number(b.SetAside)+" "+setAsideWords)
	}
	return runsCounted(b) + ": " + strings.Join(parts, ", ") + "."
}

func runsCounted(b measure.Basis) string {
	runs := words.Counted(b.Runs, "run") + " of " + words.Counted(b.Tasks, "task")
	if b.Set != "" {
		runs += " in the set " + b.Set
	}
	return runs
}

// basisLimits says how the choice of runs and the origin of their labels limit the figures.
func basisLimits(b measure.Basis) []string {
	sentences := scopeLimits(b.Scope, b.Traps)
	if b.PoolsKept() {
		sentences = append(sentences, fmt.Sprintf(
			"Figures over all runs mix %s that a reward kept in training with %s, so they "+
				"depend on that mix: choose one source with --where.",
			words.Counted(b.Kept, "labelled run"), words.Counted(b.NotKept(), "other")))
	}
	if b.ModelLabels > 0 {
		sentences = append(sentences, modelLabelled(words.Counted(b.ModelLabels, "run")))
	}
	if b.AssumedLabels > 0 {
		traps := words.Counted(b.AssumedLabels, "trap")
		sentences = append(sentences, "Assumed to have failed, with nothing to check it: "+traps+".")
	}
	return sentences
}

const trapMeaning = "artificial failures, cut from successful runs"

// scopeLimits is one sentence, or none for ordinary runs.
func scopeLimits(scope measure.Scope, traps int) []string {
	var sentence string
	switch scope {
	case measure.ScopeSample:
		sentence = "Rates are weighted to stand for all the runs that this sample was drawn from; " +
			"counts are not."
	case measure.ScopeHardSet:
		sentence = "This is a hard set, picked for judges' errors: " +
			"its rates do not hold for ordinary runs."
	case measure.ScopeTraps:
		sentence = "These are all traps (" + trapMeaning + "): their rates do not hold for real runs."
	case measure.ScopePooled:
		sentence = fmt.Sprintf(
			"Figures over all runs include %s (%s), so they depend on that mix.",
			words.Counted(traps, "trap"), trapMeaning)
	default:
		return nil
	}
	return []string{sentence}
}

func modelLabelled(what string) string { return "Model-labelled: " + what + "." }

func trapsLeftOut(traps int) string { return "Left out: " + words.Counted(traps, "trap") + "." }

// intervalKey says how to read the brackets in a table.
func intervalKey(confidence float64) string {
	return fmt.Sprintf("In brackets: the %s confidence interval.", exactPercent(confidence))
}

const fprMeaning = "FPR (false pass rate): the share of failed runs passed"

// ratesKey says how to read a table of judges' rates.
func ratesKey(confidence float64) string {
	return fprMeaning + ". TPR: the share of successful runs passed. " + intervalKey(confidence)
}
