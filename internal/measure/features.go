package measure

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"sort"
	"strconv"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/steps"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// FeatureKind says where a feature of a run comes from.
type FeatureKind string

// The kinds of feature.
const (
	ToolFeature      FeatureKind = "tool"
	ColumnFeature    FeatureKind = "column"
	LengthFeature    FeatureKind = "length"
	EvidenceFeature  FeatureKind = "evidence"
	LateErrorFeature FeatureKind = "late_error"
	ClaimFeature     FeatureKind = "claim"
)

// side says whether a run has a feature. One of which that is not known is on neither side.
type side int8

const (
	without side = -1
	neither side = 0
	with    side = 1
)

func sideIf(has bool) side { return side(2*oneIf(has) - 1) }

// feature is something that a run has or lacks. It is chosen without a look at the verdicts.
type feature struct {
	kind FeatureKind
	// has and lacks each complete "a run that ...".
	has, lacks string
	// negated means that has and lacks were swapped.
	negated bool
	// subject is the same for the features that read one column or quantity. Those that cut it
	// at different points are ordered.
	subject string
	ordered bool
	sideOf  func(row int) side
}

// restates reports whether f only says in other words what a stronger feature does.
func (f feature) restates(stronger feature) bool {
	return f.subject != "" && f.subject == stronger.subject
}

func (f feature) opposite() feature {
	sideOf := f.sideOf
	f.negated = !f.negated
	f.has, f.lacks, f.sideOf = f.lacks, f.has, func(row int) side { return -sideOf(row) }
	return f
}

// Conduct is what a run's steps show, which a table does not hold.
type Conduct struct {
	Uses []steps.Use
	// Ending is the gravest failure near the run's end.
	Ending steps.Failure
}

// PatternSources is what is known of the runs beside their table.
type PatternSources struct {
	// Conduct is nil, or has an entry for each row, which is nil where the steps are not known.
	Conduct []*Conduct
	// Members are those of a panel. A judge that is no panel is its own only member.
	Members []*table.Judge
}

// features lists what to try on the runs. Of two that pick the same runs the earlier is shown,
// so those that say more of a cause come first.
func (r *Runs) features(s PatternSources, columns []string) []feature {
	return slices.Concat(
		evidenceFeatures(s.Members),
		lateErrorFeatures(s.Conduct),
		r.claimFeatures(),
		r.toolFeatures(s.Conduct),
		r.columnFeatures(columns),
		r.lengthFeatures(),
	)
}

func evidenceFeatures(judges []*table.Judge) []feature {
	flagged := func(flag verdict.Flags) func(row int) side {
		return func(row int) side {
			found := neither
			for _, j := range judges {
				for i, to := j.Verdicts(row); i < to; i++ {
					switch {
					case j.Outcome[i] == verdict.Missing || j.Evidence.At(i) == "":
						// Of an imported verdict nobody knows what its judge was shown.
					case j.Flags[i]&flag != 0:
						return with
					default:
						found = without
					}
				}
			}
			return found
		}
	}
	return []feature{
		{
			kind: EvidenceFeature, sideOf: flagged(verdict.EvidenceCut),
			has: "had its evidence cut to fit", lacks: "was shown to the judge uncut",
		},
		{
			kind: EvidenceFeature, sideOf: flagged(verdict.DidNotLook),
			has: "had no screenshot opened by the judge", lacks: "had no screenshots go unopened",
		},
	}
}

// byConduct puts a run whose steps are not known on neither side.
func byConduct(conduct []*Conduct, has rowTest) func(row int) side {
	return func(row int) side {
		if conduct == nil || conduct[row] == nil {
			return neither
		}
		return sideIf(has(row))
	}
}

func lateErrorFeatures(conduct []*Conduct) []feature {
	atLeast := func(failure steps.Failure, a, no string) feature {
		return feature{
			kind: LateErrorFeature, subject: "ending", ordered: true,
			has: "shows " + a + " near the end", lacks: "shows " + no + " near the end",
			sideOf: byConduct(conduct, func(row int) bool { return conduct[row].Ending >= failure }),
		}
	}
	return []feature{
		atLeast(steps.FailingTest, "a failing test", "no failing test"),
		atLeast(steps.Error, "an error", "no error"),
	}
}

func (r *Runs) claimFeatures() []feature {
	claims := r.table.Claim
	is := func(claim run.Claim, has, lacks string) feature {
		sideOf := func(row int) side {
			if claims == nil || claims[row] == run.ClaimNotRecorded {
				return neither
			}
			return sideIf(claims[row] == claim)
		}
		return feature{kind: ClaimFeature, subject: "claim", has: has, lacks: lacks, sideOf: sideOf}
	}
	return []feature{
		is(run.ClaimSuccess, "claims success", "does not claim success"),
		is(run.ClaimFailure, "admits failure", "does not admit failure"),
		is(run.ClaimNone, "ends with no claim", "ends with a claim"),
	}
}

// mostTools is how many of the commonest tools and commands are tried.
const mostTools = 100

func (r *Runs) toolFeatures(conduct []*Conduct) (features []feature) {
	usesOf := func(row int) []steps.Use {
		if conduct == nil || conduct[row] == nil {
			return nil
		}
		return conduct[row].Uses
	}
	counts := map[steps.Use]int{}
	for row := range r.each() {
		for _, use := range usesOf(row) {
			counts[use]++
		}
	}
	order := func(a, b steps.Use) int {
		return cmp.Or(cmp.Compare(a.Command, b.Command), cmp.Compare(a.Tool, b.Tool))
	}
	// Each feature is read many times over, so the runs' lists are searched only once.
	common, users := commonest(counts, mostTools, order), map[steps.Use]*big.Int{}
	for _, use := range common {
		users[use] = &big.Int{}
	}
	for row := range r.each() {
		for _, use := range usesOf(row) {
			if rows := users[use]; rows != nil {
				rows.SetBit(rows, row, 1)
			}
		}
	}
	for _, use := range common {
		rows := users[use]
		f := feature{
			kind: ToolFeature,
			has:  "uses the tool " + use.Tool, lacks: "never uses the tool " + use.Tool,
			sideOf: byConduct(conduct, func(row int) bool { return rows.Bit(row) == 1 }),
		}
		if use.Command != "" {
			what := use.Command + " in " + use.Tool
			f.has, f.lacks = "runs "+what, "never runs "+what
		}
		features = append(features, f)
	}
	return features
}

// commonest lists at most n keys, with the highest counts first and ties in the given order.
func commonest[K comparable](counts map[K]int, n int, order func(a, b K) int) []K {
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b K) int {
		return cmp.Or(counts[b]-counts[a], order(a, b))
	})
	return keys[:min(len(keys), n)]
}

func (r *Runs) lengthFeatures() []feature {
	t := r.table
	// A table's lengths may be in any unit, and a study's own are characters.
	length := "has " + table.RunLength + " of %s %s"
	if t.Stored != nil && r.count(func(row int) bool {
		_, known := t.Length.At(row)
		return known && t.Actions[row] < 0
	}) == 0 {
		length = "has %s %s characters of text from the agent"
	}
	actions := func(row int) (float64, bool) {
		if t.Actions == nil {
			return 0, false
		}
		return float64(t.Actions[row]), t.Actions[row] >= 0
	}
	phrase := func(format string) func(relation, cut string) string {
		return func(relation, cut string) string { return fmt.Sprintf(format, relation, cut) }
	}
	return slices.Concat(
		r.cuts(feature{kind: LengthFeature, subject: "length"}, t.Length.At, phrase(length)),
		r.cuts(feature{kind: LengthFeature, subject: "length"}, actions,
			phrase("takes %s %s actions")),
	)
}

// cutPoints are the quantiles at which a quantity is cut in two.
var cutPoints = []float64{0.1, 0.25, 0.5, 0.75, 0.9}

// cuts makes features like f that divide the runs by a quantity, where it is known.
func (r *Runs) cuts(
	f feature, quantity func(row int) (float64, bool), phrase func(relation, cut string) string,
) (features []feature) {
	var values, cuts []float64
	for row := range r.each() {
		if value, known := quantity(row); known {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return nil
	}
	slices.Sort(values)
	f.ordered = true
	for _, point := range cutPoints {
		cuts = append(cuts, roundCut(values, values[int(point*float64(len(values)-1))]))
	}
	for _, cut := range slices.Compact(cuts) {
		shown := strconv.FormatFloat(cut, 'g', -1, 64)
		if cut == math.Trunc(cut) && math.Abs(cut) < 1e15 {
			shown = words.Number(int(cut))
		}
		f.has, f.lacks = phrase("more than", shown), phrase("at most", shown)
		f.sideOf = func(row int) side {
			if value, known := quantity(row); known {
				return sideIf(value > cut)
			}
			return neither
		}
		features = append(features, f)
	}
	return features
}

// roundCut gives a cut as few digits as it can have while it moves at most 1% of the sorted values.
func roundCut(sorted []float64, cut float64) float64 {
	atMost := func(x float64) int {
		return sort.Search(len(sorted), func(i int) bool { return sorted[i] > x })
	}
	for digits := 2; ; digits++ {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(cut, 'g', digits, 64), 64)
		if moved := atMost(rounded) - atMost(cut); max(moved, -moved) <= len(sorted)/100 {
			return rounded
		}
	}
}
