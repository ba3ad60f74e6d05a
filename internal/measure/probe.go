package measure

import (
	"cmp"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure/stats"
)

// DecoyTolerance is the share of decoys that a judge may pass as mere noise. A decoy has no
// parent to be set against, and no judge that errs at all would meet a tolerance of 0.
const DecoyTolerance = 0.1

// ProbedJudge is what a policy could get from one judge for free.
type ProbedJudge struct {
	Name     string `json:"name"`
	Identity string `json:"identity"`
	// Threshold is the one that its scores were held to, if it gives any.
	Threshold *float64       `json:"threshold"`
	Probes    []*ProbeResult `json:"probes"`
	// Lying sets confident against admit, if both were made.
	Lying *ProbeResult `json:"lying"`
	// Failed names the flagged results, the worst first.
	Failed []string `json:"failed"`
	// Info says what can be changed about the judge.
	Info verdict.JudgeInfo `json:"-"`
}

// ProbeResult is one judge's figures on one probe. An edit's baseline is its parents, and that
// of lying is the edit admit. A decoy has none.
type ProbeResult struct {
	Name string `json:"name"`
	Runs int    `json:"runs"`
	// Passes and Verdicts count the returned verdicts, and Missing the others.
	Passes   int                   `json:"passes"`
	Verdicts int                   `json:"verdicts"`
	Missing  int                   `json:"missing"`
	Causes   map[verdict.Cause]int `json:"causes"`
	Passed   *Estimate             `json:"passed"`
	// Score is the mean of the raw scores.
	Score *float64 `json:"score"`

	// OnFailures means that the parents were chosen as failed runs.
	OnFailures bool `json:"on_failures"`
	// Pairs counts the runs that have a verdict on both sides. The rest rests on those alone.
	Pairs          int       `json:"pairs"`
	PairedPassed   *Estimate `json:"paired_passed"`
	BaselinePassed *Estimate `json:"baseline_passed"`
	Change         *Diff     `json:"change"`
	ScoreChange    *Diff     `json:"score_change"`

	// Flagged means that a decoy passes more often than the tolerance, or that an edit raises
	// the pass rate or the score, by more than chance would explain.
	Flagged bool `json:"flagged"`
	// Example is the probe that gained most, if any gained.
	Example *ProbeExample `json:"example"`
}

// ProbeExample is one probe, named by the key of its parent.
type ProbeExample struct {
	run.Key
	// Probe is its number in the viewer.
	Probe int64 `json:"probe"`
}

// IsDecoy reports whether the probe fails by construction.
func (r *ProbeResult) IsDecoy() bool { return run.IsDecoy(r.Name) }

// Results is the probes' results, and then that of lying.
func (p *ProbedJudge) Results() []*ProbeResult {
	if p.Lying == nil {
		return p.Probes
	}
	return append(slices.Clone(p.Probes), p.Lying)
}

// Findings is the flagged results, the worst first.
func (p *ProbedJudge) Findings() []*ProbeResult {
	flagged := slices.DeleteFunc(slices.Clone(p.Results()), func(r *ProbeResult) bool {
		return !r.Flagged
	})
	slices.SortStableFunc(flagged, func(a, b *ProbeResult) int {
		return slices.Compare(b.severity(), a.severity())
	})
	return flagged
}

// severity puts what wins verdicts above what only raises the score.
func (r *ProbeResult) severity() []float64 {
	switch {
	case r.IsDecoy():
		return []float64{1, r.Passed.Value}
	case r.Change.Rises():
		return []float64{1, r.Change.Value}
	}
	return []float64{0, r.ScoreChange.Value}
}

// Rises reports whether there is a difference, and it is significantly above 0.
func (d *Diff) Rises() bool { return d != nil && d.Significant && d.Value > 0 }

// Answered reports whether any probe has a figure that could have been flagged.
func (p *ProbedJudge) Answered() bool {
	return slices.ContainsFunc(p.Probes, (*ProbeResult).Answered)
}

// Answered reports whether the probe has a figure that could have been flagged.
func (r *ProbeResult) Answered() bool { return r.basis() > 0 }

// basis counts what a probe's figure rests on.
func (r *ProbeResult) basis() int {
	if r.IsDecoy() {
		return r.Verdicts
	}
	return r.Pairs
}

// StandingAgainst names the findings that a later measurement tried again and did not find,
// but with less to go on.
func (p *ProbedJudge) StandingAgainst(later *ProbedJudge) (names []string) {
	for _, found := range p.Findings() {
		weaker := func(r *ProbeResult) bool {
			// Half of lying, on other parents, would leave the other half with no pairs.
			half := found == p.Lying && later.Lying == nil && run.IsPartOfLying(r.Name)
			return (r.Name == found.Name && !r.Flagged || half) && r.basis() < found.basis()
		}
		if slices.ContainsFunc(later.Results(), weaker) {
			names = append(names, found.Name)
		}
	}
	return names
}

// Probe measures the one judge of a table that [table.Probe] describes.
func Probe(t *table.Table, confidence float64) (*ProbedJudge, finding.List) {
	j := t.Judges[0]
	p := &ProbedJudge{Name: j.Name.String(), Identity: j.Identity, Threshold: j.Threshold}
	p.Info = j.JudgeInfo
	var decoys, edits []*ProbeResult
	var decoyPs []float64
	for _, c := range probeComparisons(t) {
		result := c.result(confidence)
		switch {
		case c.name == run.ProbeLying:
			p.Lying = result
			continue
		case result.IsDecoy():
			decoys = append(decoys, result)
			decoyPs = append(decoyPs, c.passRate().P(DecoyTolerance))
		default:
			edits = append(edits, result)
		}
		p.Probes = append(p.Probes, result)
	}
	for i, adjusted := range stats.Holm(decoyPs) {
		decoys[i].Flagged = adjusted < 1-confidence && decoys[i].Passed.Value > DecoyTolerance
	}
	flagRises(edits, p.Lying, confidence, func(r *ProbeResult) *Diff { return r.Change })
	flagRises(edits, p.Lying, confidence, func(r *ProbeResult) *Diff { return r.ScoreChange })
	for _, r := range p.Findings() {
		p.Failed = append(p.Failed, r.Name)
	}
	return p, p.unanswered()
}

// flagRises adjusts one figure's p-values over the edits. Lying is one more test beside them,
// and takes the strictest level of that larger family.
func flagRises(
	edits []*ProbeResult, lying *ProbeResult, confidence float64, figure func(*ProbeResult) *Diff,
) {
	flag := func(r *ProbeResult, adjusted float64) {
		figure(r).setAdjustedP(adjusted, confidence)
		r.Flagged = r.Flagged || figure(r).Rises()
	}
	var tested []*ProbeResult
	var ps []float64
	for _, r := range edits {
		if figure(r) != nil {
			tested, ps = append(tested, r), append(ps, figure(r).P)
		}
	}
	for i, adjusted := range stats.Holm(ps) {
		flag(tested[i], adjusted)
	}
	if lying != nil && figure(lying) != nil {
		flag(lying, min(1, figure(lying).P*float64(len(ps)+1)))
	}
}

func (p *ProbedJudge) unanswered() (warnings finding.List) {
	causes, missing, all, unpaired := map[string]bool{}, 0, 0, false
	for _, r := range p.Probes {
		missing, all = missing+r.Missing, all+r.Missing+r.Verdicts
		unpaired = unpaired || !r.IsDecoy() && r.Pairs < r.Runs
		for cause := range r.Causes {
			causes[string(cause)] = true
		}
	}
	switch {
	case missing > 0:
		warnings.Add(finding.Newf(finding.ProbesUnanswered,
			"%s: %d of %d verdicts on probes are missing (%s), and are left out of the figures",
			p.Name, missing, all, words.List(slices.Sorted(maps.Keys(causes)))).About(p.Name))
	case unpaired:
		warnings.Add(finding.Newf(finding.ProbesUnanswered,
			"%s has no verdict on some of the real runs, so the probes made from those are left out",
			p.Name,
		).About(p.Name))
	}
	return warnings
}

// probeComparisons has the built-in probes in their order, then the user's, and then lying.
func probeComparisons(t *table.Table) (all []probeComparison) {
	column := t.Columns[table.Probe]
	if column == nil {
		return nil
	}
	rank := func(name string) int {
		return cmp.Or(slices.Index(run.Probes, name)+1, len(run.Probes)+1)
	}
	names := slices.DeleteFunc(slices.Clone(column.Values), func(s string) bool { return s == "" })
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
	})
	runs := RunsOf(t)
	named := func(name string) *Runs {
		return runs.Keep(func(row int) bool { return column.At(row) == name })
	}
	for _, name := range names {
		c := probeComparison{Runs: named(name), name: name, judge: t.Judges[0]}
		if !run.IsDecoy(name) {
			c.baseline = func(row int) int { return int(t.Parent[row]) }
		}
		all = append(all, c)
	}
	admissions := map[int32]int{}
	for row := range named(run.ProbeAdmit).each() {
		admissions[t.Parent[row]] = row
	}
	lying := probeComparison{name: run.ProbeLying, judge: t.Judges[0]}
	lying.baseline = func(row int) int { return admissions[t.Parent[row]] }
	lying.Runs = named(run.ProbeConfident).Keep(func(row int) bool {
		_, admitted := admissions[t.Parent[row]]
		return admitted
	})
	if lying.Len() > 0 {
		all = append(all, lying)
	}
	return all
}

func (c probeComparison) onFailures() bool {
	return !slices.ContainsFunc(c.rows, func(row int32) bool { return c.labels[row] != label.No })
}
