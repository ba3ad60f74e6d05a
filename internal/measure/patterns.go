package measure

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure/stats"
)

// fewestPatternTasks is how many tasks must have a feature, and lack it, for it to be tried.
const fewestPatternTasks = 3

// Pattern is a feature with which a judge errs more often than chance explains.
type Pattern struct {
	// Feature completes "a run that ...", and Opposite does so for the runs without it.
	Feature  string      `json:"feature"`
	Opposite string      `json:"opposite"`
	Kind     FeatureKind `json:"kind"`
	// Direction says what the rates are: of false passes among failed runs, or of false fails
	// among successful ones.
	Direction Result    `json:"direction"`
	With      *Estimate `json:"with"`
	Without   *Estimate `json:"without"`
	// Difference is With minus Without. Its interval does not allow for the other features.
	Difference    Estimate    `json:"difference"`
	PHolm         float64     `json:"p_holm"`
	WithCounts    ErrorCounts `json:"with_counts"`
	WithoutCounts ErrorCounts `json:"without_counts"`
	// Overlapping are weaker patterns that add nothing to this one, and are not listed themselves.
	Overlapping []string `json:"overlapping"`

	sideOf func(row int) side
}

// ErrorCounts counts some runs with a verdict, their tasks, and those with a wrong one.
type ErrorCounts struct {
	Runs  int `json:"runs"`
	Tasks int `json:"tasks"`
	Wrong int `json:"wrong"`
}

// errorSearch is the runs that can err in one direction.
type errorSearch struct {
	*Runs
	judge     *table.Judge
	direction Result
}

// division is one way to divide the runs of a search in two.
type division struct {
	errorSearch
	// features all divide them alike, with the same runs on the same side. The first names it.
	features []feature
	p, z     float64
}

// FindPatterns tries each feature on the failed runs and on the successful ones, never pooled,
// and keeps those that Holm's method over all of them leaves significant.
func (e *JudgeErrors) FindPatterns(sources PatternSources) {
	if len(e.Wrong()) == 0 {
		return
	}
	columns, copies := e.voted.patternColumns(e.judge)
	var divisions []*division
	for _, direction := range Directions {
		if len(e.In(direction)) > 0 {
			search := errorSearch{e.answered[direction], e.judge, direction}
			divisions = append(divisions, search.divisions(search.features(sources, columns))...)
		}
	}
	e.Tried = len(divisions)
	if len(copies) > 0 {
		e.Warnings.Addf(finding.CopiesVerdict,
			"no pattern was sought in %s, which gives away the verdict of %s on every run",
			shortList(copies), e.Judge)
	}
	ps := make([]float64, len(divisions))
	inParallel(len(divisions), func(i int) {
		divisions[i].test(e.Confidence)
		ps[i] = divisions[i].p
	})
	for i, p := range stats.Holm(ps) {
		divisions[i].p = p
	}
	divisions = slices.DeleteFunc(divisions, func(c *division) bool { return c.p >= 1-e.Confidence })
	slices.SortStableFunc(divisions, func(a, b *division) int { return cmp.Compare(b.z, a.z) })
	e.listPatterns(divisions)
}

// divisions drops the features with too few tasks on a side, and joins those that divide the
// runs alike, so that neither costs the others power.
func (s errorSearch) divisions(features []feature) (all []*division) {
	bySides := map[[sha256.Size]byte]*division{}
	firstSides := map[*division]side{}
	sides := make([]byte, s.Len())
	for _, f := range features {
		if s.counts(f, with).Tasks < fewestPatternTasks || s.counts(f, without).Tasks < fewestPatternTasks {
			continue
		}
		// Sides are noted relative to the first run's, so that a feature matches its opposite.
		first := neither
		for i, row := range s.rows {
			side := f.sideOf(int(row))
			first = cmp.Or(first, side)
			sides[i] = byte(side * first)
		}
		key := sha256.Sum256(sides)
		c := bySides[key]
		if c == nil {
			c = &division{errorSearch: s}
			bySides[key], firstSides[c], all = c, first, append(all, c)
		}
		if first != firstSides[c] {
			f = f.opposite()
		}
		c.features = append(c.features, f)
	}
	return all
}

func (s errorSearch) counts(f feature, wanted side) (n ErrorCounts) {
	for task := range s.Tasks() {
		before := n.Runs
		for _, row := range task {
			if f.sideOf(int(row)) == wanted {
				wrong, _ := s.wrongVerdicts(s.judge, int(row))
				n.Runs++
				n.Wrong += oneIf(wrong > 0)
			}
		}
		n.Tasks += oneIf(n.Runs > before)
	}
	return n
}

// contrast sets the error rate with a feature against that without. It is nil if a side is empty.
func (s errorSearch) contrast(f feature) *contrast {
	truth := label.TruthOf(s.direction == FalseFail)
	on := func(wanted side) func(row int) (float64, float64) {
		return func(row int) (float64, float64) {
			if f.sideOf(row) != wanted {
				return 0, 0
			}
			return shares(s.wrongVerdicts(s.judge, row))
		}
	}
	sides := [2]func(int) (float64, float64){on(with), on(without)}
	return s.contrastOf(sides, s.minPseudoWeight(truth))
}

// test also turns the features so that the judge errs more with them than without.
func (c *division) test(confidence float64) {
	contrast := c.contrast(c.features[0])
	c.p, c.z = contrast.test(confidence)
	if contrast.rates[0].Value() < contrast.rates[1].Value() {
		for i, f := range c.features {
			c.features[i] = f.opposite()
		}
	}
	// "has agent=b" says more than "lacks agent=a".
	first := c.features[0]
	if i := slices.IndexFunc(c.features, func(f feature) bool {
		return f.kind == first.kind && !f.negated
	}); i > 0 {
		c.features[0], c.features[i] = c.features[i], first
	}
}

// listPatterns takes the strongest first, and files under each the weaker ones that it explains.
func (e *JudgeErrors) listPatterns(significant []*division) {
	var listed []*division
	// filed has the features of each listed pattern, its own first.
	filed := map[int][]feature{}
	for _, c := range significant {
		i := slices.IndexFunc(listed, func(stronger *division) bool {
			return stronger.explains(c, e.Confidence)
		})
		if i < 0 {
			i, listed = len(listed), append(listed, c)
			e.Patterns = append(e.Patterns, c.pattern(e.Confidence))
		}
		for _, f := range c.features {
			if !slices.ContainsFunc(filed[i], f.restates) {
				filed[i] = append(filed[i], f)
			}
		}
	}
	for i, p := range e.Patterns {
		for _, f := range filed[i][1:] {
			p.Overlapping = append(p.Overlapping, f.has)
		}
		for _, w := range e.In(p.Direction) {
			if p.sideOf(w.Row) == with {
				w.Patterns = append(w.Patterns, p.Feature)
			}
		}
	}
}

// leastOverlap is how much commoner a feature must be on one side of another to be put down to it.
const leastOverlap = 0.1

// explains reports whether a weaker pattern adds nothing: it goes with this one, and makes no
// clear difference either among the runs that have this one or among the others.
func (c *division) explains(weaker *division, confidence float64) bool {
	own, other := c.features[0], weaker.features[0]
	if c.direction != weaker.direction {
		return false
	}
	if own.ordered && other.restates(own) && own.negated == other.negated {
		return true
	}
	var shareWithOther [2]float64
	for i, hasOwn := range []bool{true, false} {
		part := c.errorSearch
		part.Runs = c.Keep(func(row int) bool { return (own.sideOf(row) == with) == hasOwn })
		if contrast := part.contrast(other); contrast != nil && contrast.difference(confidence).Low > 0 {
			return false
		}
		shareWithOther[i] = float64(part.counts(other, with).Runs) / float64(part.Len())
	}
	return shareWithOther[0]-shareWithOther[1] >= leastOverlap
}

func (c *division) pattern(confidence float64) *Pattern {
	f := c.features[0]
	contrast := c.contrast(f)
	return &Pattern{
		Feature: f.has, Opposite: f.lacks, Kind: f.kind, Direction: c.direction,
		PHolm: c.p, sideOf: f.sideOf,
		With:       EstimateOf(contrast.rates[0], confidence),
		Without:    EstimateOf(contrast.rates[1], confidence),
		Difference: contrast.difference(confidence),
		WithCounts: c.counts(f, with), WithoutCounts: c.counts(f, without),
	}
}
