package tabular

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

const (
	unnumbered = -1
	maxTrial   = 1_000_000_000
)

type number struct {
	value float64
	known bool
}

// parsedVerdict is one verdict as its row gave it.
type parsedVerdict struct {
	outcome     verdict.Outcome
	cause       verdict.Cause
	score, cost number
	trial       int32
}

type judgeKey struct{ name, identity string }

// judgeAnswers gathers one judge's answers in the order of the input. Its builder
// holds unnumbered answers as trial 1, which most of them are.
type judgeAnswers struct {
	judgeKey
	table.JudgeBuilder
	threshold number
	positions []position
	// numbered may be shorter than the answers.
	numbered []bool
	// leftOut is by run, and may be shorter than the runs.
	leftOut []bool
}

func (j *judgeAnswers) add(run int32, at position, a *parsedVerdict) {
	if len(j.positions) == cap(j.positions) {
		j.reserve(1024)
	}
	j.positions = append(j.positions, at)
	trial := 1
	if a.trial != unnumbered {
		trial = int(a.trial)
		j.numbered = padded(j.numbered, len(j.positions))
		j.numbered[len(j.positions)-1] = true
	}
	// The score goes in apart from the verdict, whose pointer to it would be an allocation a row.
	i := j.Add(int(run), trial, verdict.Verdict{Outcome: j.decide(a), Cause: a.cause})
	if a.score.known {
		j.Score.Set(i, a.score.value)
	}
	if a.cost.known {
		j.Cost.Set(i, a.cost.value)
	}
}

func (j *judgeAnswers) decide(a *parsedVerdict) verdict.Outcome {
	if a.outcome != verdict.Scored {
		return a.outcome
	} else if j.threshold.known {
		return verdict.OutcomeOf(a.score.value >= j.threshold.value)
	}
	if j.Threshold == nil {
		j.Threshold = new(verdict.DefaultThreshold)
	}
	return verdict.OutcomeOf(a.score.value >= verdict.DefaultThreshold)
}

func (j *judgeAnswers) reserve(more int) {
	j.positions = grow(j.positions, more)
	j.Reserve(cap(j.positions))
}

// verdictAt gives back what was added, with a bare score decided.
func (j *judgeAnswers) verdictAt(i int) parsedVerdict {
	a := parsedVerdict{outcome: j.Outcome[i], trial: unnumbered}
	if a.outcome == verdict.Missing {
		a.cause = j.CauseOf(i)
	}
	a.score.value, a.score.known = j.Score.At(i)
	a.cost.value, a.cost.known = j.Cost.At(i)
	if i < len(j.numbered) && j.numbered[i] {
		a.trial = int32(j.TrialOf(i))
	}
	return a
}

// buildJudges gives the judges in the order of their names.
func (s *builder) buildJudges() ([]*table.Judge, error) {
	if len(s.judges)*s.runs() > maxCells {
		return nil, bad.At(fileNames(s.files), 0, "%d runs by %d judges are more than the limit of %d million cells", s.runs(), len(s.judges), maxCells/1_000_000)
	}
	identities := map[string][]string{}
	for key, j := range s.judges {
		if len(j.positions) > 0 {
			identities[key.name] = append(identities[key.name], key.identity)
		}
	}
	var built []*table.Judge
	for _, key := range slices.SortedFunc(maps.Keys(s.judges), func(a, b judgeKey) int {
		return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.identity, b.identity))
	}) {
		j, known := s.judges[key], identities[key.name]
		if len(j.positions) == 0 && len(known) > 0 {
			continue
		} else if len(known) == 0 {
			identities[key.name] = []string{key.identity}
		}
		settled, err := s.resolveRepeats(j)
		if err != nil {
			return nil, err
		}
		result := settled.Build(s.runs())
		result.Name, result.Identity = s.nameOf(key, known), key.identity
		result.ClaimHidden = result.Name.ClaimHidden()
		if result.Threshold = j.Threshold; j.threshold.known {
			result.Threshold = new(j.threshold.value)
		}
		if j.leftOut != nil {
			result.Calibrated, result.LeftOut = true, padded(j.leftOut, s.runs())
		}
		built = append(built, result)
	}
	return built, nil
}

// nameOf keeps apart the identities that share a name, as NAME@IDENTITY.
func (s *builder) nameOf(key judgeKey, identities []string) verdict.Name {
	if len(identities) < 2 {
		return verdict.ParseName(key.name, key.identity)
	}
	s.warnings.Addf("several_identities", "judge %s has %d identities, which are reported apart as %s@IDENTITY", key.name, len(identities), key.name)
	short := key.identity
	if strings.Trim(short, "0123456789abcdef") == "" {
		short = verdict.ShortIdentity(short)
	}
	if slices.ContainsFunc(identities, func(other string) bool { return other != key.identity && strings.HasPrefix(other, short) }) {
		short = key.identity
	}
	return verdict.NameOf(key.name).At(short)
}

// resolveRepeats deals with runs that a judge answered more than once. Answers with
// no trial number become further trials; a trial that is given twice counts once.
func (s *builder) resolveRepeats(j *judgeAnswers) (*judgeAnswers, error) {
	if !j.repeatsRuns(s.runs()) {
		return j, nil
	}
	settled := &judgeAnswers{judgeKey: j.judgeKey}
	var copies, further int
	var previous parsedVerdict
	order := j.byRunAndTrial(s.runs())
	for n, i := range order {
		a, sameRun := j.verdictAt(int(i)), n > 0 && j.Rows()[order[n-1]] == j.Rows()[i]
		switch {
		case a.trial == unnumbered && sameRun:
			a.trial = previous.trial + 1
			further++
		case a.trial == unnumbered:
			a.trial = 1
		case sameRun && a == previous:
			copies++
			continue
		case sameRun && a.trial == previous.trial:
			here := j.positions[i]
			return nil, s.fileAt(here).errorAt(here, "", "judge %s has another verdict on run %s at trial %d, on %s; number the trials apart, or tell the runs apart with --col run=A+B",
				j.name, s.keyOf(int(j.Rows()[i])), a.trial, s.describePosition(j.positions[order[n-1]], here))
		}
		settled.add(j.Rows()[i], j.positions[i], &a)
		previous = a
	}
	if copies > 0 {
		s.warnings.Addf("duplicate_rows", "%d of judge %s's verdicts repeat an earlier row's run and trial, and are counted once", copies, j.name)
	}
	if further > 0 {
		s.warnings.Addf("repeated_runs", "%d of judge %s's verdicts repeat a run with no trial number, and are counted as further trials; "+
			"name the trial with --col trial=COLUMN, or tell the runs apart with --col run=A+B", further, j.name)
	}
	return settled, nil
}

func (j *judgeAnswers) repeatsRuns(runs int) bool {
	seen := make([]bool, runs)
	for _, run := range j.Rows() {
		if seen[run] {
			return true
		}
		seen[run] = true
	}
	return false
}

// byRunAndTrial orders the answers, with a run's unnumbered ones last.
func (j *judgeAnswers) byRunAndTrial(runs int) []int32 {
	ends := make([]int32, runs+1)
	for _, run := range j.Rows() {
		ends[run+1]++
	}
	for run := range runs {
		ends[run+1] += ends[run]
	}
	order := make([]int32, len(j.positions))
	for i, run := range j.Rows() {
		order[ends[run]] = int32(i)
		ends[run]++
	}
	rank := func(i int32) int {
		if int(i) < len(j.numbered) && j.numbered[i] {
			return j.TrialOf(int(i))
		}
		return maxTrial + 1
	}
	var from int32
	for _, to := range ends[:runs] {
		slices.SortStableFunc(order[from:to], func(a, b int32) int { return cmp.Compare(rank(a), rank(b)) })
		from = to
	}
	return order
}
