package page

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
)

// Audit is what a study's audits have found.
type Audit struct {
	HardSets   []*result.HardSet `json:"hard_sets,omitempty"`
	Mechanisms *result.Mix       `json:"mechanisms,omitzero"`
	// Missed has the runs behind each judge's count of misses in Mechanisms.
	Missed map[string][]int64 `json:"-"`
}

// stage is a part of a funnel.
type stage struct {
	name, meaning, fill string
	count               func(result.Funnel) int
}

var stages = []stage{
	{"candidates", "a screening judge disagreed with the label", "ink", func(f result.Funnel) int { return f.Candidates }},
	{"kept", "the label stands, so the judge was wrong", "blue", func(f result.Funnel) int { return f.Kept }},
	{"given", "imported, with no audit on record", "pale", func(f result.Funnel) int { return f.Given }},
	{"defects", "the label was wrong, or the run was removed", "orange", func(f result.Funnel) int { return f.Defects }},
	{"disputed", "it could not be decided", "pale", func(f result.Funnel) int { return f.Disputed }},
	{"waiting", "for reviews or a ruling", "hollow", func(f result.Funnel) int { return f.Waiting }},
}

// InFunnel lists the candidates of a hard set that r asks for. A set or stage that is not known is bad input.
func (a *Audit) InFunnel(r Runs) (runs []int64, err error) {
	set := slices.IndexFunc(a.HardSets, func(h *result.HardSet) bool { return h.Set == r.Funnel })
	at := slices.IndexFunc(stages, func(s stage) bool { return s.name == r.Stage || r.Stage == "" })
	if set < 0 || at < 0 {
		return nil, bad.Errorf("there is no hard set %q with a stage %q", r.Funnel, r.Stage)
	}
	for _, c := range a.HardSets[set].Candidates {
		var alone result.Funnel
		alone.Count(c.Outcome)
		if stages[at].count(alone) > 0 && (r.DecidedBy == "" || r.DecidedBy == string(c.Origin)) && (r.Outcome == "" || r.Outcome == string(c.Status)) {
			runs = append(runs, c.Run)
		}
	}
	return runs, nil
}

// The values of Runs.Miss.
const (
	confirmedMiss    = "confirmed"
	unclassifiedMiss = "unclassified"
)

// MissedBy lists the confirmed misses of a judge that r asks for.
func (a *Audit) MissedBy(r Runs) ([]int64, error) {
	if r.Judge == "" || !slices.Contains([]string{"", confirmedMiss, unclassifiedMiss}, r.Miss) {
		return nil, bad.Errorf("a list of misses takes a judge, and a mechanism or a miss that is %s or %s", confirmedMiss, unclassifiedMiss)
	}
	mechanisms := map[int64]string{}
	for _, miss := range a.Mechanisms.Misses {
		if miss.Judge == r.Judge {
			mechanisms[miss.Run] = miss.Mechanism
		}
	}
	return slices.DeleteFunc(slices.Clone(a.Missed[r.Judge]), func(run int64) bool {
		return r.Mechanism != "" && mechanisms[run] != r.Mechanism || r.Miss == unclassifiedMiss && mechanisms[run] != ""
	}), nil
}

func (l *layout) funnel() *Section {
	s := &Section{ID: "audit", Short: "Audit", Title: "How many apparent errors survived the audit"}
	for _, h := range l.Audit.HardSets {
		// A set that was imported with only its survivors would make it look as if all had survived.
		if h.Screened == 0 && h.Funnel.Given+h.Funnel.Kept == h.Funnel.Candidates {
			continue
		}
		t := &Table{Header: texts("stage", "", "meaning", "runs"), Labels: 3}
		var before Place
		for i, stage := range stages {
			count := stage.count(h.Funnel)
			if count == 0 && stage.name == "given" {
				continue
			}
			bar := stacked([]Key{{Name: stage.name, Fill: stage.fill}}, []int{count}, h.Funnel.Candidates)
			if i > 0 && count > 0 {
				bar[0].From, before = before, before+bar[0].Width
			}
			t.add(Cell{Text: stage.name}, Cell{Bar: bar}, Cell{Text: stage.meaning}, l.countOf(count, Runs{Funnel: h.Set, Stage: stage.name}))
		}
		s.add(Part{Heading: "The hard set " + h.Set}, Part{Table: t})
		s.add(l.decidedBy(h)...)
		for _, w := range h.Warnings {
			s.add(Part{Text: "Warning: " + w.Message})
		}
	}
	return s
}

// Deciders words who stands behind an audit's outcome.
var Deciders = map[label.Origin]string{
	label.Reviewed: "models' reviews",
	label.Ruled:    "a person's ruling here",
	label.External: "an audit done elsewhere",
}

func (l *layout) decidedBy(h *result.HardSet) []Part {
	t := &Table{Header: texts("decided by", "outcome", "runs"), Labels: 2}
	for _, origin := range slices.Sorted(maps.Keys(h.Funnel.ByOrigin)) {
		counts := h.Funnel.ByOrigin[origin]
		for _, status := range slices.Sorted(maps.Keys(counts)) {
			t.add(Cell{Text: Deciders[origin]}, Cell{Text: string(status)}, l.countOf(counts[status], Runs{Funnel: h.Set, DecidedBy: string(origin), Outcome: string(status)}))
		}
	}
	if len(t.Rows) == 0 {
		return nil
	}
	return []Part{{Table: t}}
}

func (l *layout) mechanisms() *Section {
	s, mix := &Section{ID: "mechanisms", Short: "Mechanisms", Title: "Why the judges missed"}, l.Audit.Mechanisms
	if mix == nil || len(mix.Misses) == 0 {
		return s
	}
	keys := mechanismKeys(mix.Mechanisms)
	t := &Table{Header: texts("judge", ""), Labels: 2}
	for _, mechanism := range mix.Mechanisms {
		t.Header = append(t.Header, Cell{Text: strings.ReplaceAll(mechanism, "_", " ")})
	}
	t.Header = append(t.Header, texts("not classified", "misses")...)
	for _, j := range mix.Judges {
		row, shares, rest := []Cell{l.names.Cell(j.Name), {}}, make([]int, len(keys)), j.Misses
		for i, mechanism := range mix.Mechanisms {
			count := j.Counts[mechanism]
			row = append(row, l.countOf(count, Runs{Filter: measure.Filter{Judge: j.Name}, Mechanism: mechanism}))
			shares[min(i, len(keys)-1)] += count
			rest -= count
		}
		row[1].Bar = stacked(keys, shares, j.Misses)
		judge := measure.Filter{Judge: j.Name}
		t.add(append(row, l.countOf(rest, Runs{Filter: judge, Miss: unclassifiedMiss}), l.countOf(j.Misses, Runs{Filter: judge, Miss: confirmedMiss}))...)
	}
	s.add(Part{Text: fmt.Sprintf("Model-labelled: %s read each judge's own reasoning on the misses that the audit confirmed.", mix.Reader)})
	if mix.DifferentReasons != nil {
		s.add(Part{Text: fmt.Sprintf("Of %s that several judges missed, they did so for different reasons on %s.", report.Counted(mix.SharedRuns, "run"), report.Between(mix.DifferentReasons))})
	}
	s.add(Part{Legend: keys}, Part{Table: t})
	for _, w := range mix.Warnings {
		s.add(Part{Text: "Warning: " + w.Message})
	}
	return s
}

// mechanismKeys gives the commonest mechanisms a fill each, and the others one together.
func mechanismKeys(mechanisms []string) (keys []Key) {
	fills := []string{"orange", "blue", "ink", "pale", "hollow"}
	for i, mechanism := range mechanisms[:min(len(mechanisms), len(fills))] {
		keys = append(keys, Key{Name: strings.ReplaceAll(mechanism, "_", " "), Fill: fills[i]})
	}
	if len(mechanisms) > len(keys) {
		keys[len(keys)-1].Name = "others"
	}
	return keys
}
