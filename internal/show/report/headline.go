package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
)

// This file owns the headline, with which score, the report, the viewer and the demo all open.

// headline answers how often the judges pass a failed run.
type headline struct {
	text string
	// about is the runs of its first sentence, and judges every judge on them, the best first.
	about  runKind
	judges []ratedJudge
	// details bear it out with counts and intervals.
	details []string
	// stated are the warnings that the text has said already.
	stated finding.List
}

// runKind is the runs that a rate is over.
type runKind struct {
	// part is empty for all runs.
	part measure.Part
	// failed names the failed ones. Before starts a sentence on them, and after ends it.
	failed, before, after string
}

var (
	withoutTraps    = runKind{measure.PartOrdinary, "failed runs", "", ", not counting traps"}
	outsideTraining = runKind{measure.PartOrdinary, "failed runs", "Outside training, ", ""}
	inTraining      = runKind{measure.PartKept, "failed runs", "In training, ", ""}
)

func allRuns(b measure.Basis) runKind {
	kind := runKind{failed: "failed runs"}
	switch {
	case b.Scope == measure.ScopePooled && b.Traps == b.Failed:
		kind.after = ", where every failed run is a trap"
	case b.PoolsKept() && b.Scope == measure.ScopePooled:
		kind.after = ", in and outside training together and counting traps"
	case b.PoolsKept():
		kind.after = ", in and outside training together"
	case b.Scope == measure.ScopeHardSet:
		kind.before = "In this hard set, "
	case b.Scope == measure.ScopeTraps:
		kind.failed = "traps"
	case b.Scope == measure.ScopePooled:
		kind.after = ", counting traps"
	}
	return kind
}

// ratedJudge is a judge with its figures on one kind of run.
type ratedJudge struct {
	// name is short, and score has the whole one.
	name  string
	score *measure.JudgeScore
	*measure.Slice
}

func (k runKind) judges(s *measure.Scores) (judges []ratedJudge) {
	names := PageNamesOf(s)
	for _, j := range s.Judges {
		figures := &j.All
		if k.part != "" {
			figures = cmp.Or(j.Parts[k.part], &measure.Slice{})
		}
		judges = append(judges, ratedJudge{names.Short(j.Name), j, figures})
	}
	slices.SortStableFunc(judges, func(a, b ratedJudge) int {
		return measure.CompareByFPR(a.Slice, b.Slice)
	})
	return judges
}

func (j ratedJudge) hasFPR() bool { return j.FPR != nil }

func (k runKind) hasFPR(s *measure.Scores) bool {
	return slices.ContainsFunc(k.judges(s), ratedJudge.hasFPR)
}

// Headline is the sentence that answers how far the judges can be trusted.
func Headline(s *measure.Scores) string { return headlineOf(s).text }

func headlineOf(s *measure.Scores) *headline {
	const soUndefined = ", so the false pass rate is undefined."
	all := allRuns(s.Basis)
	h := &headline{about: all, judges: all.judges(s)}
	switch {
	case s.WithoutLabels != nil:
		h.text = headlineWithoutLabels(s)
	case outsideTraining.hasFPR(s) && inTraining.hasFPR(s):
		// If the policy has learnt a judge's blind spots, the pooled rate holds for neither.
		h.about, h.judges = outsideTraining, outsideTraining.judges(s)
		h.text = h.say(s, outsideTraining) + " " + h.say(s, inTraining)
	case !s.PoolsKept() && withoutTraps.hasFPR(s):
		h.about, h.judges = withoutTraps, withoutTraps.judges(s)
		h.text = h.say(s, withoutTraps)
	case all.hasFPR(s):
		h.text = h.say(s, all)
	case len(s.Judges) == 0:
		h.text = "No judge has given a verdict yet."
	case s.Failed == 0:
		h.text = "There is no failed run to try a judge on" + soUndefined
	default:
		h.text = "No judge gave a verdict on a failed run" + soUndefined
	}
	return h
}

// say gives the sentences on one kind of run, and adds their details.
func (h *headline) say(s *measure.Scores, kind runKind) string {
	all := filter(kind.judges(s), ratedJudge.hasFPR)
	// A judge is not called the strictest for skipping runs, failing them all or copying the label.
	ranked := slices.DeleteFunc(slices.Clone(all), ratedJudge.isSetApart)
	switch {
	case len(ranked) > 0:
	case len(all) == 2:
		// A sentence on two judges calls neither the best.
		ranked = all
	default:
		ranked = all[:1]
	}
	text, named := kind.rangeOfFPRs(ranked, s.Confidence)

	const mostNamed = 3
	qualified := filter(all, func(j ratedJudge) bool {
		return len(j.Caveats) > 0 || !j.MostlyAnswered()
	})
	text += qualifiers(firstN(qualified, mostNamed))
	for _, j := range firstN(qualified, mostNamed) {
		if !slices.Contains(named, j) {
			named = append(named, j)
		}
		// The warning that a judge is outdated also says what to do about it.
		own := s.Warnings.Concerning([]string{j.score.Name}).Without(finding.JudgeOutdated)
		h.stated.Add(filter(own.Only(j.Caveats...), func(f finding.Finding) bool {
			return f.Judge != ""
		})...)
	}
	if rest := len(qualified) - mostNamed; rest > 0 {
		text += fmt.Sprintf(" The warnings name %s.", words.Counted(rest, "more judge"))
	}
	for _, j := range named {
		h.details = append(h.details, j.sentence(kind))
	}
	return text
}

// rangeOfFPRs names the judges with the lowest and the highest FPR, and returns them too.
func (k runKind) rangeOfFPRs(judges []ratedJudge, confidence float64) (string, []ratedJudge) {
	byValue := func(a, b ratedJudge) int { return cmp.Compare(a.FPR.Value, b.FPR.Value) }
	sorted := slices.SortedStableFunc(slices.Values(judges), byValue)
	low, high := sorted[0], sorted[len(sorted)-1]
	least, most := valueOf(low.FPR), valueOf(high.FPR)
	// opening is a sentence's first word, which has a capital only if nothing comes before it.
	opening := func(capital, small string) string {
		if k.before != "" {
			return small
		}
		return capital
	}
	var text string
	switch n := len(judges); {
	case n == 1:
		text = fmt.Sprintf("%s passed %s of %s (%s %s)",
			low.name, least, k.failed, exactPercent(confidence), intervalOf(low.FPR))
		if low.TPR == nil {
			return k.before + text + k.after + "." + truePassSentence(low.Slice), sorted
		}
		text += " and " + valueOf(low.TPR) + " of successful ones"
		return k.before + text + k.after + ".", sorted
	case n == 2 && least == most:
		text = fmt.Sprintf("%s and %s each passed %s of %s", low.name, high.name, least, k.failed)
	case n == 2:
		text = fmt.Sprintf("%s passed %s of %s and %s passed %s",
			low.name, least, k.failed, high.name, most)
	case least == most:
		text = fmt.Sprintf("%s of %d judges passed %s of %s",
			opening("Each", "each"), n, least, k.failed)
	case valueOf(judges[0].FPR) != least:
		// The lowest FPR may be so only for the verdicts that are missing.
		text = fmt.Sprintf("%d judges passed from %s (%s) to %s (%s) of %s",
			n, least, low.name, most, high.name, k.failed)
	default:
		text = fmt.Sprintf("%s %d judges, %s passed the fewest %s (%s) and %s the most (%s)",
			opening("Of", "of"), n, low.name, k.failed, least, high.name, most)
	}
	return k.before + text + k.after + ".", []ratedJudge{low, high}
}

func (j ratedJudge) isSetApart() bool {
	return !j.MostlyAnswered() || j.Uninformative() ||
		slices.Contains(j.Caveats, finding.EqualsLabel)
}

// qualifiers is what the headline must say of the judges, with a space before each sentence.
// Those with the same caveat share one.
func qualifiers(judges []ratedJudge) (text string) {
	var codes []finding.Code
	names := map[finding.Code][]string{}
	for _, j := range judges {
		for _, code := range j.Caveats {
			if names[code] == nil {
				codes = append(codes, code)
			}
			names[code] = append(names[code], j.name)
		}
	}
	for _, code := range codes {
		which, phrase := names[code], caveatPhrases[code]
		if len(which) > 1 {
			phrase = sharedCaveatPhrases[code]
		}
		text += " " + joinWithAnd(which) + " " + phrase + "."
	}
	for _, j := range judges {
		if all := &j.score.All; !j.MostlyAnswered() {
			verdicts := all.TP + all.FP + all.TN + all.FN + all.Missing
			text += fmt.Sprintf(" %s lacks %s of its %s.",
				j.name, words.Number(all.Missing), words.Counted(verdicts, "verdict"))
		}
	}
	return text
}

func (j ratedJudge) sentence(kind runKind) string {
	before := kind.before
	if kind == withoutTraps {
		before = "Not counting traps, "
	}
	return before + joinSentences(fprSentences(j.name, j.Slice)...)
}

// headlineWithoutLabels says what the judges said, and that it is not known to be right.
func headlineWithoutLabels(s *measure.Scores) string {
	names := PageNamesOf(s)
	judges := s.WithoutLabels.Judges
	unproven := "Whether the judges are right is not known yet: none of these runs has a label."
	if len(judges) == 1 {
		unproven = "Whether it is right is not known yet: none of these runs has a label."
	}
	answered := filter(judges, func(j *measure.JudgePasses) bool { return j.All.Passed != nil })
	slices.SortStableFunc(answered, func(a, b *measure.JudgePasses) int {
		return cmp.Compare(a.All.Passed.Value, b.All.Passed.Value)
	})
	if len(answered) == 0 {
		return "No judge has returned a verdict yet, and none of these runs has a label."
	}
	low, high := answered[0], answered[len(answered)-1]
	first, least := names.Short(low.Name), valueOf(low.All.Passed)
	last, most := names.Short(high.Name), valueOf(high.All.Passed)
	switch n := len(answered); {
	case n == 1:
		return fmt.Sprintf("%s passed %s of the %s that it judged (%s %s). %s",
			first, least, words.Counted(low.All.Answered, "run"),
			exactPercent(s.Confidence), intervalOf(low.All.Passed), unproven)
	case least == most:
		return fmt.Sprintf("Each of %d judges passed %s of the runs that it judged. %s",
			n, least, unproven)
	case n == 2:
		return fmt.Sprintf("%s passed %s of the runs that it judged and %s passed %s. %s",
			first, least, last, most, unproven)
	default:
		return fmt.Sprintf("Of %d judges, %s passed the fewest runs (%s) and %s the most (%s). %s",
			n, first, least, last, most, unproven)
	}
}
