package tabular

import (
	"cmp"
	"errors"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/overrule/overrule/internal/data/verdict"
)

// verdictFields are the columns that one verdict is read from. Any may be nil.
type verdictFields struct {
	verdict, score, cost, cause, trial, threshold, leftOut *field
	// empty is the cause of a verdict of which the row says nothing.
	empty verdict.Cause
}

// addVerdicts reads each row in its own shape, so that the result does not
// depend on the order of rows that have different keys. It runs beside
// addRuns on a later batch, and so touches nothing of the sheet's runs.
func (s *builder) addVerdicts(in *boundBatch) error {
	long := &verdictFields{
		verdict: in.role[Verdict], score: in.role[Score], cost: in.role[Cost], cause: in.role[Cause],
		trial: in.role[Trial], threshold: in.role[Threshold], leftOut: in.role[LeftOut], empty: verdict.Blank,
	}
	name := in.role[Judge]
	isLong := func(row int) bool {
		return name.has(row) && (long.verdict.has(row) || long.score.has(row) || in.wideJudges(row) == 0)
	}
	for _, w := range in.wide {
		if err := s.addWide(in, w, isLong); err != nil {
			return err
		}
	}
	if name == nil && long.verdict == nil && long.score == nil {
		return nil
	}
	// Beside wide judges or in a file of labels, a plain "score" is seldom a judge's.
	isMapped := s.Columns[Verdict] != nil || s.Columns[Score] != nil
	isMeant := func(row int) bool { return name.has(row) || isMapped || !s.isLabels && in.wideJudges(row) == 0 }
	unnamed := *long
	unnamed.empty = verdict.NotJudged
	finder := verdictAdder{builder: s, in: in, identity: in.role[Identity]}
	for row := range in.rows() {
		var err error
		if text := in.text(name, row); len(text) > 0 && isLong(row) {
			err = finder.add(text, long, row)
		} else if len(in.text(long.verdict, row))+len(in.text(long.score, row)) > 0 && isMeant(row) {
			in.file.firstNoJudge = cmp.Or(in.file.firstNoJudge, in.file.position(in.batch, row))
			err = finder.add([]byte(s.defaultJudgeName()), &unnamed, row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// defaultJudgeName names the judge of a table that has verdicts and no column of judges.
func (s *builder) defaultJudgeName() string {
	for _, role := range []Role{Verdict, Score} {
		if mapped := s.Columns[role]; mapped != nil {
			name, _, _ := wideColumn(mapped[0])
			return cmp.Or(name, strings.TrimSpace(mapped[0]))
		}
	}
	return string(Judge)
}

// wideJudges counts the judges that a row has a wide cell for.
func (r *boundBatch) wideJudges(row int) (n int) {
	for _, w := range r.wide {
		if w.has(row) {
			n++
		}
	}
	return n
}

func (s *builder) addWide(in *boundBatch, w *wideJudge, isLong func(int) bool) error {
	own := verdictFields{verdict: w.verdict, score: w.score, cost: w.cost, trial: in.role[Trial], empty: verdict.NotJudged}
	alone := own
	alone.cost = cmp.Or(w.cost, in.role[Cost])
	name, finder := []byte(w.name), verdictAdder{builder: s, in: in, identity: in.role[Identity]}
	passedOver := false
	for row := range in.rows() {
		if !w.has(row) {
			continue
		}
		if isLong(row) {
			passedOver = passedOver || w.verdict.has(row)
			continue
		}
		from := &own
		if alone.cost != own.cost && in.wideJudges(row) == 1 {
			from = &alone
		}
		if err := finder.add(name, from, row); err != nil {
			return err
		}
	}
	if passedOver {
		s.warnings.Addf("column_not_read", "column %s is not read as a judge in rows that have their own judge and verdict", w.verdict.name)
	}
	if finder.last != nil && alone.cost != own.cost && len(in.wide) > 1 {
		s.warnings.Addf("column_not_read", "column %s is not read in rows with several judges: give each its own NAME_cost_usd", alone.cost.name)
	}
	for _, f := range []*field{w.verdict, w.score, w.cost} {
		if f != nil && finder.last != nil {
			s.judgeColumns[f.key] = true
		}
	}
	return nil
}

// verdictAdder adds a batch's verdicts to their judges.
type verdictAdder struct {
	*builder
	in       *boundBatch
	identity *field
	last     *judgeAnswers
}

func (f *verdictAdder) add(name []byte, from *verdictFields, row int) error {
	identity := f.in.text(f.identity, row)
	if f.last == nil || f.last.name != string(name) || f.last.identity != string(identity) {
		if f.last = f.judges[judgeKey{string(name), string(identity)}]; f.last == nil {
			here := f.in.file.position(f.in.batch, row)
			if !utf8.Valid(name) || !utf8.Valid(identity) {
				return f.in.file.errorAt(here, "", "%w", errEncoding)
			} else if len(f.judges) == maxJudges {
				return f.in.file.errorAt(here, "", "the table has more than the limit of %d judges", maxJudges)
			}
			f.last = &judgeAnswers{judgeKey: judgeKey{string(name), string(identity)}}
			f.judges[f.last.judgeKey] = f.last
		}
	}
	return f.addVerdict(f.last, f.in, from, row)
}

func (s *builder) addVerdict(j *judgeAnswers, in *boundBatch, from *verdictFields, row int) error {
	a := parsedVerdict{trial: unnumbered}
	if err := s.readOutcome(&a, in, from, row); err != nil {
		return err
	}
	var err error
	if from.cost != nil {
		if a.cost, err = in.number(from.cost, row, "a cost", func(n float64) bool { return n >= 0 }); err != nil {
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
	if from.threshold != nil || from.leftOut != nil {
		if err := j.readCalibration(in, from, row); err != nil {
			return err
		}
	}
	// A cell that says nothing is as a row that is not there, unless it was paid for.
	if a.cause != verdict.NotJudged || a.cost.value > 0 {
		j.add(in.run[row], in.file.position(in.batch, row), &a)
	}
	return nil
}

// readCalibration takes what an export says of the judge's threshold.
func (j *judgeAnswers) readCalibration(in *boundBatch, from *verdictFields, row int) error {
	if parseWord(in.text(from.leftOut, row)) == Pass {
		j.leftOut = padded(j.leftOut, int(in.run[row])+1)
		j.leftOut[in.run[row]] = true
	}
	threshold, err := in.number(from.threshold, row, "a threshold", func(float64) bool { return true })
	if threshold.known && j.threshold.known && threshold != j.threshold {
		return in.errorf(row, from.threshold, "judge %s has two thresholds, %v and %v", j.name, j.threshold.value, threshold.value)
	}
	if threshold.known {
		j.threshold = threshold
	}
	return err
}

// readOutcome lets a verdict stand over the score beside it, and a cause over a bare score.
func (s *builder) readOutcome(a *parsedVerdict, in *boundBatch, from *verdictFields, row int) error {
	said, text := from.verdict, in.text(from.verdict, row)
	word := parseWord(text)
	if scoreText := in.text(from.score, row); len(scoreText) > 0 {
		score, err := parseNumber(scoreText, in.decimalComma)
		switch {
		case err == nil && !math.IsInf(score, 0):
			a.score = number{score, true}
		case err != nil && !errors.Is(err, errNotNumber):
			return in.errorf(row, from.score, "%w", err)
		case word == Empty && err == nil:
			a.cause = verdict.OutOfRange
			return nil
		case word == Empty:
			said, text, word = from.score, scoreText, parseWord(scoreText)
		}
	}
	if word == Pass || word == Fail {
		a.outcome = verdict.OutcomeOf(word == Pass)
		return nil
	}
	if word == Unrecognised {
		s.unrecognisedVerdicts.add(said.name, text)
	}
	if a.cause = givenCause(in.text(from.cause, row)); a.cause != "" {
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
	Errored: verdict.Error, TimedOut: verdict.Timeout, NoAnswer: verdict.Blank, Unrecognised: verdict.Unrecognised,
}

func givenCause(text []byte) verdict.Cause {
	if parseWord(text) == Empty {
		return ""
	}
	return verdict.Cause(strings.Join(strings.Fields(strings.ToLower(strings.ToValidUTF8(string(text), "\uFFFD"))), "_"))
}

// number reads a cell that is empty or holds a finite number of a kind.
func (r *boundBatch) number(f *field, row int, kind string, isValid func(float64) bool) (number, error) {
	text := r.text(f, row)
	if word := parseWord(text); word == Empty || word == NoAnswer {
		return number{}, nil
	}
	value, err := parseNumber(text, r.decimalComma)
	if err != nil && !errors.Is(err, errNotNumber) {
		return number{}, r.errorf(row, f, "%w", err)
	} else if err != nil || math.IsInf(value, 0) || !isValid(value) {
		return number{}, r.errorf(row, f, "%s is not %s", quote(string(text)), kind)
	}
	return number{value, true}, nil
}
