package runlist

import (
	"slices"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
)

// Stage is a part of a hard set's funnel.
type Stage string

// The values of Filter.Stage.
const (
	Candidates Stage = "candidates"
	Kept       Stage = "kept"
	Given      Stage = "given"
	Defects    Stage = "defects"
	Disputed   Stage = "disputed"
	Waiting    Stage = "waiting"
)

var stageCounts = map[Stage]func(result.Funnel) int{
	Candidates: func(f result.Funnel) int { return f.Candidates },
	Kept:       func(f result.Funnel) int { return f.Kept },
	Given:      func(f result.Funnel) int { return f.Given },
	Defects:    func(f result.Funnel) int { return f.Defects },
	Disputed:   func(f result.Funnel) int { return f.Disputed },
	Waiting:    func(f result.Funnel) int { return f.Waiting },
}

// Count is how many of a funnel's candidates are at the stage.
func (s Stage) Count(f result.Funnel) int { return stageCounts[s](f) }

// InFunnel lists the candidates of a hard set that the filter asks for.
// A set or stage that is not known is bad input.
func (f Filter) InFunnel(sets []*result.HardSet) ([]int64, error) {
	set := slices.IndexFunc(sets, func(h *result.HardSet) bool { return h.Set == f.Funnel })
	stage := Stage(f.Stage)
	if stage == "" {
		stage = Candidates
	}
	if set < 0 || stageCounts[stage] == nil {
		return nil, bad.Errorf("there is no hard set %q with a stage %q", f.Funnel, f.Stage)
	}
	var runs []int64
	for _, c := range sets[set].Candidates {
		// Counting it as the funnel does keeps a list as long as the count that links to it.
		var alone result.Funnel
		alone.Count(c.Outcome)
		atStage := stage.Count(alone) > 0
		if atStage && allows(f.DecidedBy, c.Origin) && allows(f.Outcome, c.Status) {
			runs = append(runs, c.Run)
		}
	}
	return runs, nil
}

// allows reports whether a field of a filter is empty or is the value.
func allows[T ~string](field string, value T) bool {
	return field == "" || field == string(value)
}

// The values of Filter.Miss.
const (
	ConfirmedMiss    = "confirmed"
	UnclassifiedMiss = "unclassified"
)

// Misses lists the confirmed misses of a judge that the filter asks for.
// The runs that each judge missed are in missed, and their mechanisms in mix.
func (f Filter) Misses(missed map[string][]int64, mix *result.Mix) ([]int64, error) {
	if f.Judge == "" || !slices.Contains([]string{"", ConfirmedMiss, UnclassifiedMiss}, f.Miss) {
		return nil, bad.Errorf(
			"a list of misses takes a judge, and a mechanism or a miss that is %s or %s",
			ConfirmedMiss, UnclassifiedMiss)
	}
	mechanisms := map[int64]string{}
	for _, miss := range mix.Misses {
		if miss.Judge == f.Judge {
			mechanisms[miss.Run] = miss.Mechanism
		}
	}
	var runs []int64
	for _, run := range missed[f.Judge] {
		mechanism := mechanisms[run]
		if allows(f.Mechanism, mechanism) && (f.Miss != UnclassifiedMiss || mechanism == "") {
			runs = append(runs, run)
		}
	}
	return runs, nil
}
