package tabular

import (
	"cmp"
	"errors"
	"math"
	"strings"

	"github.com/overrule/overrule/internal/base/numeral"
	"github.com/overrule/overrule/internal/data/verdict"
)

func (s *builder) addVerdict(j *judgeAnswers, in *boundBatch, from *verdictFields, row int) error {
	a := parsedVerdict{trial: unnumbered}
	if err := s.readOutcome(&a, j.name, in, from, row); err != nil {
		return err
	}
	var err error
	if from.cost != nil {
		a.cost, err = in.number(from.cost, row, "a cost", func(n float64) bool { return n >= 0 })
		if err != nil {
			return err
		}
	}
	if from.trial != nil {
		isTrial := func(n float64) bool { return n >= 0 && n <= maxTrial && n == math.Trunc(n) }
		if trial, err := in.number(from.trial, row, "a trial's number", isTrial); err != nil {
			return err
		} else if trial.known {
			a.trial = int32(trial.value)
		}
	}
	if from.servedBy != nil {
		a.servedBy = string(in.text(from.servedBy, row))
	}
	if answers := in.text(from.criteria, row); len(answers) > 0 {
		a.criteria = verdict.Criteria(answers)
		if a.cause == verdict.NotJudged {
			a.cause = verdict.Blank
		}
	}
	if from.threshold != nil || from.leftOut != nil || from.tuned != nil || from.outdated != nil {
		if err := j.readExported(in, from, row); err != nil {
			return err
		}
	}
	// An empty cell is treated as an absent row, unless the verdict has a cost.
	if a.cause != verdict.NotJudged || a.cost.value > 0 {
		j.add(in.run[row], in.file.position(in.batch, row), &a)
		if from.reason != nil {
			reason := strings.ToValidUTF8(string(in.text(from.reason, row)), "\uFFFD")
			j.SetReason(len(j.positions)-1, reason)
		}
	}
	return nil
}

// readExported takes what an export says of the judge and its threshold.
func (j *judgeAnswers) readExported(in *boundBatch, from *verdictFields, row int) error {
	if parseWord(in.text(from.outdated, row)) == Pass {
		j.Outdated = true
	}
	if parseWord(in.text(from.leftOut, row)) == Pass {
		j.leftOut = padded(j.leftOut, int(in.run[row])+1)
		j.leftOut[in.run[row]] = true
	}
	if parseWord(in.text(from.tuned, row)) == Pass {
		j.tuned = padded(j.tuned, int(in.run[row])+1)
		j.tuned[in.run[row]] = true
	}
	threshold, err := in.number(from.threshold, row, "a threshold", func(float64) bool {
		return true
	})
	if threshold.known && j.threshold.known && threshold != j.threshold {
		return in.errorf(row, from.threshold, "judge %s has two thresholds, %v and %v",
			j.name, j.threshold.value, threshold.value)
	}
	if threshold.known {
		j.threshold = threshold
	}
	return err
}

// readOutcome reads a verdict, its score and its cause. A verdict takes precedence over a
// score, and a cause over a score that has no verdict.
func (s *builder) readOutcome(
	a *parsedVerdict, judge string, in *boundBatch, from *verdictFields, row int,
) error {
	said, text := from.verdict, in.text(from.verdict, row)
	word := parseWord(text)
	if scoreText := in.text(from.score, row); len(scoreText) > 0 {
		score, err := numeral.Parse(scoreText, in.decimalComma)
		switch {
		case err == nil && !math.IsInf(score, 0):
			a.score = number{score, true}
		case err != nil && !errors.Is(err, numeral.ErrNotNumber):
			return in.errorf(row, from.score, "%w", err)
		case word == Empty && err == nil:
			a.cause = verdict.OutOfRange
			return nil
		case word == Empty:
			said, text, word = from.score, scoreText, parseWord(scoreText)
		}
	}
	if word == Pass || word == Fail {
		if said == from.verdict {
			from.scale.addVerdict(text)
		}
		a.outcome = verdict.OutcomeOf(word == Pass)
		return nil
	}
	if word == Unrecognised {
		s.unrecognisedVerdicts.add(wordSource{said.name, judge}, text)
		if n, err := numeral.Parse(text, true); err == nil && said == from.verdict {
			from.scale.add(n)
		}
	}
	a.cause = givenCause(in.text(from.cause, row))
	if a.cause != "" {
		return nil
	}
	if word == Empty && a.score.known {
		a.outcome = verdict.Scored
	} else {
		a.cause = cmp.Or(wordCauses[word], from.empty)
	}
	return nil
}

var wordCauses = [Unrecognised + 1]verdict.Cause{
	Errored:      verdict.Error,
	TimedOut:     verdict.Timeout,
	NoAnswer:     verdict.Blank,
	Unrecognised: verdict.Unrecognised,
}

func givenCause(text []byte) verdict.Cause {
	if parseWord(text) == Empty {
		return ""
	}
	words := strings.Fields(strings.ToLower(strings.ToValidUTF8(string(text), "\uFFFD")))
	return verdict.Cause(strings.Join(words, "_"))
}

// number reads a cell that is empty or holds a finite, valid number. Kind names it in
// messages.
func (r *boundBatch) number(
	f *field, row int, kind string, isValid func(float64) bool,
) (number, error) {
	text := r.text(f, row)
	if word := parseWord(text); word == Empty || word == NoAnswer {
		return number{}, nil
	}
	value, err := numeral.Parse(text, r.decimalComma)
	if err != nil && !errors.Is(err, numeral.ErrNotNumber) {
		return number{}, r.errorf(row, f, "%w", err)
	} else if err != nil || math.IsInf(value, 0) || !isValid(value) {
		return number{}, r.errorf(row, f, "%s is not %s", quote(string(text)), kind)
	}
	return number{value, true}, nil
}
