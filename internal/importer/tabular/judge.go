package tabular

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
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
	servedBy    string
	criteria    verdict.Criteria
}

type judgeKey struct{ name, identity string }

// judgeAnswers collects one judge's verdicts in the order of the input. A verdict with no
// trial number is held as trial 1, which is right for most.
type judgeAnswers struct {
	judgeKey
	table.JudgeBuilder
	threshold number
	positions []position
	// numbered may be shorter than the answers.
	numbered []bool
	// leftOut and tuned are by run, and may be shorter than the runs.
	leftOut, tuned []bool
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
	// The score is set separately, because a verdict's pointer to it would allocate for
	// each row.
	v := verdict.Verdict{Outcome: j.decide(a), Cause: a.cause, Criteria: a.criteria}
	i := j.Add(int(run), trial, v)
	if a.score.known {
		j.Score.Set(i, a.score.value)
	}
	if a.cost.known {
		j.Cost.Set(i, a.cost.value)
	}
	j.SetServedBy(i, a.servedBy)
}

// decide returns the verdict's outcome. A bare score is compared with the judge's
// threshold.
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

// verdictAt returns the verdict that was added at index i. A bare score has its outcome by
// now.
func (j *judgeAnswers) verdictAt(i int) parsedVerdict {
	a := parsedVerdict{outcome: j.Outcome[i], trial: unnumbered}
	if a.outcome == verdict.Missing {
		a.cause = j.CauseOf(i)
	}
	a.score.value, a.score.known = j.Score.At(i)
	a.cost.value, a.cost.known = j.Cost.At(i)
	if j.ServedBy != nil && i < len(j.ServedBy.Codes) {
		a.servedBy = j.ServedBy.At(i)
	}
	if j.Criteria != nil && i < len(j.Criteria.Codes) {
		a.criteria = j.CriteriaOf(i)
	}
	if i < len(j.numbered) && j.numbered[i] {
		a.trial = int32(j.TrialOf(i))
	}
	return a
}

// buildJudges gives the judges in the order of their names.
func (s *builder) buildJudges() ([]*table.Judge, error) {
	if len(s.judges)*s.runs() > maxCells {
		return nil, bad.At(fileNames(s.files), 0,
			"%d runs by %d judges are more than the limit of %d million cells",
			s.runs(), len(s.judges), maxCells/1_000_000)
	}
	identities := map[string][]string{}
	for key, j := range s.judges {
		if len(j.positions) > 0 {
			identities[key.name] = append(identities[key.name], key.identity)
		}
	}
	var built []*table.Judge
	keys := slices.SortedFunc(maps.Keys(s.judges), func(a, b judgeKey) int {
		return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.identity, b.identity))
	})
	for _, key := range keys {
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
		result.Threshold = j.Threshold
		if j.threshold.known {
			result.Threshold = new(j.threshold.value)
		}
		result.Defaulted = result.Threshold != nil && *result.Threshold == verdict.DefaultThreshold
		result.Outdated = j.Outdated
		if j.leftOut != nil {
			result.Fit.Runs = padded(j.leftOut, s.runs())
		}
		if j.tuned != nil {
			tuned := padded(j.tuned, s.runs())
			result.Fit.Include(table.Fit{Runs: tuned, Tuned: tuned})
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
	s.warnings.Addf(finding.SeveralIdentities,
		"the judge %s has %d versions in this table, which are measured apart as %s@IDENTITY",
		key.name, len(identities), key.name)
	short := key.identity
	if strings.Trim(short, "0123456789abcdef") == "" {
		short = verdict.ShortIdentity(short)
	}
	collides := func(other string) bool {
		return other != key.identity && strings.HasPrefix(other, short)
	}
	if slices.ContainsFunc(identities, collides) {
		short = key.identity
	}
	return verdict.NameOf(key.name).At(short)
}
