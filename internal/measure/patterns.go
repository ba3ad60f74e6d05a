package measure

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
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
	// Subject is the same for the patterns that read one column or quantity, and else empty.
	Subject string `json:"-"`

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
	direction Result
	// wrong is each row's share of wrong verdicts, and minPseudo as for the judge's overall rate.
	wrong     []float64
	minPseudo float64
}

func (e *JudgeErrors) search(direction Result) errorSearch {
	runs := e.answered[direction]
	s := errorSearch{Runs: runs, direction: direction, wrong: make([]float64, runs.table.Len())}
	for _, w := range e.In(direction) {
		s.wrong[w.Row], _ = shares(w.Wrong, w.Trials)
	}
	s.minPseudo = e.voted.minPseudoWeight(label.TruthOf(direction == FalseFail))
	return s
}

// division is one way to divide the runs of a search in two.
type division struct {
	errorSearch
	// features all divide them alike, with the same runs on the same side. The first names it.
	features []feature
	p, z     float64
	// gap is how far apart the error rates of its two sides are.
	gap      float64
	extremes [2]*contrast
}

// FindPatterns tries each feature on the failed runs and on the successful ones, never pooled,
// and keeps those that Holm's method over all the testable ones leaves significant.
func (e *JudgeErrors) FindPatterns(sources PatternSources) {
	if len(e.Wrong()) == 0 {
		return
	}
	columns, copies := e.voted.patternColumns(e.judge)
	var divisions []*division
	for _, direction := range Directions {
		if len(e.In(direction)) > 0 {
			search := e.search(direction)
			divisions = append(divisions, search.divisions(search.features(sources, columns))...)
		}
	}
	if len(copies) > 0 {
		e.Warnings.Addf(finding.CopiesVerdict,
			"no pattern was sought in %s, which gives away the verdict of %s on every run",
			shortList(copies), e.Judge)
	}
	inParallel(len(divisions), func(i int) { divisions[i].test(e.Confidence) })
	all := len(divisions)
	divisions = stats.Testable(divisions, 1-e.Confidence, (*division).canReach)
	e.Tried, e.Untestable = len(divisions), all-len(divisions)
	ps := make([]float64, len(divisions))
	for i, d := range divisions {
		ps[i] = d.p
	}
	for i, p := range stats.Holm(ps) {
		divisions[i].p = p
	}
	divisions = slices.DeleteFunc(divisions, func(d *division) bool {
		return d.p >= 1-e.Confidence
	})
	slices.SortStableFunc(divisions, func(a, b *division) int { return cmp.Compare(b.z, a.z) })
	e.listPatterns(divisions)
}

// canReach reports whether some placing of the errors would give a p below that one. Most
// divisions by a rare tool cannot, and none can in a direction with two errors.
func (d *division) canReach(p float64) bool {
	return d.p < p || slices.ContainsFunc(d.extremes[:], func(extreme *contrast) bool {
		difference := extreme.difference(1 - p)
		return !difference.holds(0)
	})
}

// divisions drops the features with too few tasks on a side, and joins those that divide the
// runs alike, so that neither costs the others power.
func (s errorSearch) divisions(features []feature) (all []*division) {
	bySides := map[[sha256.Size]byte]*division{}
	firstSides := map[*division]side{}
	sides := make([]byte, s.Len())
	for _, f := range features {
		if !s.hasEnoughTasks(f, with) || !s.hasEnoughTasks(f, without) {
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
		d := bySides[key]
		if d == nil {
			d = &division{errorSearch: s}
			bySides[key], firstSides[d], all = d, first, append(all, d)
		}
		if first != firstSides[d] {
			f = f.opposite()
		}
		d.features = append(d.features, f)
	}
	return all
}

func (s errorSearch) hasEnoughTasks(f feature, wanted side) bool {
	tasks := 0
	for task := range s.Tasks() {
		tasks += oneIf(slices.ContainsFunc(task, func(row int32) bool {
			return f.sideOf(int(row)) == wanted
		}))
		if tasks == fewestPatternTasks {
			return true
		}
	}
	return false
}

func (s errorSearch) counts(f feature, wanted side) (n ErrorCounts) {
	for task := range s.Tasks() {
		before := n.Runs
		for _, row := range task {
			if f.sideOf(int(row)) == wanted {
				n.Runs++
				n.Wrong += oneIf(s.wrong[row] > 0)
			}
		}
		n.Tasks += oneIf(n.Runs > before)
	}
	return n
}

// contrast sets the error rate with a feature against that without. It is nil if a side is empty.
func (s errorSearch) contrast(f feature) *contrast {
	on := func(wanted side) func(row int) (float64, float64) {
		return func(row int) (float64, float64) {
			if f.sideOf(row) != wanted {
				return 0, 0
			}
			return s.wrong[row], 1 - s.wrong[row]
		}
	}
	sides := [2]func(int) (float64, float64){on(with), on(without)}
	return s.contrastOf(sides, s.minPseudo)
}

// weightSquares sums the squared weights of the runs with a feature, and of those without.
func (s errorSearch) weightSquares(f feature) (sums [2]float64) {
	for row := range s.each() {
		if side := f.sideOf(row); side != neither {
			sums[oneIf(side == without)] += s.Weight(row) * s.Weight(row)
		}
	}
	return sums
}

// test also turns the features so that the judge errs more with them than without.
func (d *division) test(confidence float64) {
	contrast := d.contrast(d.features[0])
	d.p, d.z = contrast.test(confidence)
	d.extremes = contrast.extremes(d.weightSquares(d.features[0]))
	if d.gap = contrast.rates[0].Value() - contrast.rates[1].Value(); d.gap < 0 {
		d.gap = -d.gap
		for i, f := range d.features {
			d.features[i] = f.opposite()
		}
	}
	// "has agent=b" says more than "lacks agent=a".
	first := d.features[0]
	if i := slices.IndexFunc(d.features, func(f feature) bool {
		return f.kind == first.kind && !f.negated
	}); i > 0 {
		d.features[0], d.features[i] = d.features[i], first
	}
}

// listPatterns takes the strongest first, and files under each the weaker ones that it explains.
func (e *JudgeErrors) listPatterns(significant []*division) {
	var listed []*division
	// filed has the features of each listed pattern, its own first.
	filed := map[int][]feature{}
	for _, d := range significant {
		i := slices.IndexFunc(listed, func(stronger *division) bool {
			return stronger.explains(d, e.Confidence)
		})
		if i < 0 {
			i, listed = len(listed), append(listed, d)
			e.Patterns = append(e.Patterns, d.pattern(e.Confidence))
		}
		for _, f := range d.features {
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

// leastExplained is how much of a weaker pattern's difference must follow from its overlap with a
// stronger one, for it to be put down to that one.
const leastExplained = 0.25

// explains reports whether a weaker pattern adds nothing: it goes with this one, and makes no
// clear difference either among the runs that have this one or among the others.
func (d *division) explains(weaker *division, confidence float64) bool {
	own, other := d.features[0], weaker.features[0]
	if d.direction != weaker.direction {
		return false
	}
	// Another cut of one quantity says the same, and so does a column's value with few errors.
	sameWay := own.ordered && own.negated == other.negated
	if mirrors := !own.ordered && other.negated; other.restates(own) && (sameWay || mirrors) {
		return true
	}
	// These are by whether a run has the weaker feature.
	var runs, withOwn [2]float64
	for row := range d.each() {
		if side := other.sideOf(row); side != neither {
			runs[oneIf(side == with)] += d.Weight(row)
			withOwn[oneIf(side == with)] += d.Weight(row) * float64(oneIf(own.sideOf(row) == with))
		}
	}
	if overlap := withOwn[1]/runs[1] - withOwn[0]/runs[0]; overlap*d.gap < leastExplained*weaker.gap {
		return false
	}
	return !slices.ContainsFunc([]bool{true, false}, func(hasOwn bool) bool {
		part := d.errorSearch
		part.Runs = d.Keep(func(row int) bool { return (own.sideOf(row) == with) == hasOwn })
		contrast := part.contrast(other)
		return contrast != nil && contrast.difference(confidence).Low > 0
	})
}

func (d *division) pattern(confidence float64) *Pattern {
	f := d.features[0]
	contrast := d.contrast(f)
	return &Pattern{
		Feature: f.has, Opposite: f.lacks, Kind: f.kind, Direction: d.direction,
		PHolm: d.p, Subject: f.subject, sideOf: f.sideOf,
		With:       EstimateOf(contrast.rates[0], confidence),
		Without:    EstimateOf(contrast.rates[1], confidence),
		Difference: contrast.difference(confidence),
		WithCounts: d.counts(f, with), WithoutCounts: d.counts(f, without),
	}
}
