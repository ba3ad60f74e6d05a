package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// This file is what score says without --details. For three judges that fits 25 lines with its
// warnings, so sentences share a paragraph wherever they can.

// mostInAnswer is how many judges or groups an answer lists.
const mostInAnswer = 10

// addAnswer gives the headline, and a table of the same runs.
func (b *scoreBuilder) addAnswer(h *headline) {
	s := b.scores
	b.Add(document.Paragraph(h.text))
	onFPR := func(g measure.Gate) bool { return g.Figure == measure.FigureFPR }
	if !slices.ContainsFunc(s.Gates, onFPR) { // which counts missing verdicts as wrong already
		b.sayIfAny(mostHiddenByMissing(h.judges))
	}
	b.sayIfAny(gateOutcome(s.Gates))
	b.Add(answerTable(s, h))
	b.addRestOfJudges()
	b.Add(document.Note(joinSentences(ratesKey(s.Confidence), gateKey(s))))
	counts := answerCounts(s, h.about)
	if slices.ContainsFunc(s.Judges, isTuned) {
		counts = "In all there are " + counts
	}
	b.Add(document.Note(joinSentences(
		counts, answerScope(s), b.answerThresholds(), answerPlan(s.Plan))))
}

// mostHiddenByMissing speaks of the judge whose missing verdicts could take its FPR furthest
// beyond its confidence interval. It is empty if no judge's could.
func mostHiddenByMissing(judges []ratedJudge) string {
	beyond := func(j ratedJudge) float64 {
		if j.FPR == nil || j.Missing == 0 {
			return 0
		}
		return j.FPRRange.High - j.FPR.High
	}
	j := slices.MaxFunc(judges, func(a, b ratedJudge) int {
		return cmp.Compare(beyond(a), beyond(b))
	})
	if beyond(j) <= 0 {
		return ""
	}
	verdicts := "missing verdicts"
	if j.SetAside > 0 {
		verdicts = "missing or set-aside verdicts"
	}
	return fmt.Sprintf("If %s's %s were all wrong, its FPR would be %s.",
		j.name, verdicts, percent(j.FPRRange.High))
}

func (b *scoreBuilder) sayIfAny(sentence string) {
	if sentence != "" {
		b.Add(document.Paragraph(sentence))
	}
}

func (b *scoreBuilder) addRestOfJudges() {
	if all := len(b.scores.Judges); all > mostInAnswer {
		b.Notef("These are the first %d and the last of %s judges.", mostInAnswer-1, words.Number(all))
	}
}

// firstAndLast cuts a long list of judges down to what addRestOfJudges says.
func firstAndLast[T any](judges []T) []T {
	if len(judges) <= mostInAnswer {
		return judges
	}
	return append(slices.Clone(judges[:mostInAnswer-1]), judges[len(judges)-1])
}

// answerTable has the rates of the headline's runs, and a column for each other kind of run.
func answerTable(s *measure.Scores, h *headline) *document.Table {
	t := document.NewTable(1, "judge")
	judges := firstAndLast(h.judges)
	for _, j := range judges {
		t.AddRow(j.name)
	}
	add := func(applies bool, header string, text func(ratedJudge) string) {
		if !applies {
			return
		}
		t.AddColumns(header)
		for i, j := range judges {
			t.Rows[i] = append(t.Rows[i], document.Cell{Text: text(j)})
		}
	}
	fprOn := func(part measure.Part) func(ratedJudge) string {
		return func(j ratedJudge) string {
			return estimateText(cmp.Or(j.score.Parts[part], &measure.Slice{}).FPR)
		}
	}
	add(true, "FPR", func(j ratedJudge) string { return estimateText(j.FPR) })
	add(true, "TPR", func(j ratedJudge) string { return estimateText(j.TPR) })
	add(h.about == outsideTraining, "FPR in training", fprOn(measure.PartKept))
	add(h.about.part != "" && s.Traps > 0, "traps passed", fprOn(measure.PartTraps))
	lacksAny := func(j ratedJudge) bool { return j.score.All.Missing > 0 }
	// Gates need the room, and a warning counts the missing verdicts too.
	add(len(s.Gates) == 0 && slices.ContainsFunc(judges, lacksAny), "missing verdicts",
		func(j ratedJudge) string { return words.Number(j.score.All.Missing) })
	for _, gates := range gatesByFigure(s.Gates) {
		add(true, gateFlag(gates[0]), func(j ratedJudge) string {
			return gateCell(gates, j.score.Name)
		})
	}
	return t
}

// answerCounts counts the runs that the table's FPR and TPR are over, and then the others.
func answerCounts(s *measure.Scores, about runKind) string {
	if about.part == "" {
		return countsSentence(s.Basis)
	}
	var others []string
	if s.Kept > 0 {
		others = append(others, words.Counted(s.Kept, "labelled run")+" kept in training")
	}
	if s.Traps > 0 {
		others = append(others, words.Counted(s.Traps, "trap")+" ("+trapMeaning+")")
	}
	return fmt.Sprintf("%s Apart from these: %s.",
		countsSentence(*s.Ordinary), strings.Join(others, " and "))
}

// answerScope is what basisLimits says that neither the headline nor a warning does.
func answerScope(s *measure.Scores) string {
	var sentences []string
	if s.Scope != measure.ScopePooled {
		sentences = scopeLimits(s.Scope, s.Traps)
	} else if s.Judges[0].All.Weighted {
		sentences = scopeLimits(measure.ScopeSample, 0)
	}
	if s.ModelLabels > 0 {
		sentences = append(sentences, modelLabelled(words.Counted(s.ModelLabels, "run")))
	}
	return joinSentences(sentences...)
}

// answerThresholds says at which scores the judges pass, and who is scored on fewer runs.
func (b *scoreBuilder) answerThresholds() string {
	const mostNamed = 3
	var thresholds, sentences []string
	var tuned []*measure.JudgeScore
	for _, j := range b.scores.Judges {
		name := b.names.Short(j.Name)
		if j.Threshold != nil {
			// The words are not repeated after the first judge.
			format := "%s %v or more%s"
			if len(thresholds) == 0 {
				format = "%s passes a score of %v or more%s"
			}
			about := aboutThreshold(b.scores.Warnings, j.Name)
			thresholds = append(thresholds, fmt.Sprintf(format, name, *j.Threshold, about))
		}
		if isTuned(j) {
			tuned = append(tuned, j)
		}
	}
	if n := len(thresholds); n > mostNamed {
		sentences = append(sentences, words.Counted(n, "judge")+" pass a run by a threshold.")
	} else if n > 0 {
		sentences = append(sentences, strings.Join(thresholds, "; ")+".")
	}
	switch n := len(tuned); {
	case n == 1:
		sentences = append(sentences, b.tunedSentence(tuned[0]))
	case n > 1:
		sentences = append(sentences, words.Counted(n, "judge")+
			" were tuned on the calibration tasks, so they are scored without them.")
	}
	return joinSentences(sentences...)
}

func isTuned(j *measure.JudgeScore) bool { return j.CalibrationRuns > 0 }

// tunedSentence counts the runs that a tuned judge's rates are over, which are not all the runs.
func (b *scoreBuilder) tunedSentence(j *measure.JudgeScore) string {
	sentence := b.names.Short(j.Name) + " was tuned on the calibration tasks, so it is scored on "
	rated := cmp.Or(j.Parts[measure.PartOrdinary], &j.All)
	if rated.Failed.Runs+rated.Successful.Runs == 0 {
		return sentence + "the others alone."
	}
	return fmt.Sprintf("%sthe others alone: %s failed and %s successful runs.",
		sentence, words.Number(rated.Failed.Runs), words.Number(rated.Successful.Runs))
}

func answerPlan(a *measure.Adherence) string {
	switch {
	case a == nil:
		return ""
	case len(a.Departures) > 0:
		return "These figures depart from " + a.File + "."
	}
	return "These figures follow " + a.File + "."
}

// addGroupsInAnswer shows the first values of each column that was asked for.
func (b *scoreBuilder) addGroupsInAnswer() {
	const mostAcross = 5
	s := b.scores
	judges := firstN(s.Judges, mostAcross)
	for _, column := range groupColumns(s) {
		values := groupValues(s, column)
		title, t := "FPR", document.NewTable(1, column)
		if len(judges) == 1 {
			title = "FPR and TPR"
			t.AddColumns("FPR", "TPR", "failed runs", "successful runs")
		} else {
			for _, j := range judges {
				t.AddColumns(b.names.Short(j.Name))
			}
		}
		for _, value := range firstN(values, mostInAnswer) {
			row := []string{GroupName(column, value)}
			for _, j := range judges {
				group := cmp.Or(j.By[column][value], &measure.Slice{})
				row = append(row, estimateText(group.FPR))
				if len(judges) == 1 {
					row = append(row, estimateText(group.TPR))
					row = append(row, numbers(group.Failed.Runs, group.Successful.Runs)...)
				}
			}
			t.AddRow(row...)
		}
		b.Headingf("%s by %s%s", title, column, allRuns(s.Basis).after)
		b.Add(t)
		addRestOfValues(b.Blocks, len(values))
		if len(s.Judges) > mostAcross {
			b.Notef("These are the first %d of %s judges.", mostAcross, words.Number(len(s.Judges)))
		}
	}
}

func addRestOfValues(b *document.Blocks, values int) {
	if values > mostInAnswer {
		b.Notef("These are the first %d of %s values.", mostInAnswer, words.Number(values))
	}
}

// statedInAnswer are the warnings that the answer's own sentences make needless.
func statedInAnswer(s *measure.Scores, h *headline) finding.List {
	stated := append(slices.Clone(h.stated), s.Warnings.Only(finding.ModelLabels)...)
	if h.about == outsideTraining {
		stated.Add(s.Warnings.Only(finding.KeptPooled)...)
	}
	return stated
}
