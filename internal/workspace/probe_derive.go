package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/campaign"
	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/campaign/probe"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/measure/stats"
	"github.com/overrule/overrule/internal/study"
)

// probeBatch is the probes of one order.
type probeBatch struct {
	judges []*judgeProbes
	// runs is the study's own, which has the parents.
	runs     *table.Table
	warnings finding.List
}

// judgeProbes is what one judge is given. Judges differ in the format of their replies, and in the
// runs that they were fitted on.
type judgeProbes struct {
	*judge.Judge
	threshold *float64
	probes    []derivedProbe
	// unmade names the probes that no run could be the parent of.
	unmade []string
}

type derivedProbe struct {
	study.Probe
	// content is nil for an edit that the judge cannot see, and parent for a decoy.
	content, parent *run.Content
	// parentCopy is the number under which the parent is judged.
	parentCopy int64
	// place is the parent's in the random order.
	place int
}

func (j *judgeProbes) given() []study.Probe {
	given := make([]study.Probe, len(j.probes))
	for i, p := range j.probes {
		given[i] = p.Probe
	}
	return given
}

func (w *Workspace) deriveProbes(ctx context.Context, o ProbeOrder) (*probeBatch, error) {
	order, err := w.resolve(ctx, o.Order)
	if err != nil {
		return nil, err
	}
	if measure.ChosenByVerdicts(order.Runs) {
		return nil, bad.Errorf("these runs were picked because a judge erred on them, so chance " +
			"would look like a weakness: probe a sample, or all runs")
	}
	all := order.Runs
	if o.ChoosesRuns() {
		if all, err = w.Runs(ctx, table.Selection{PassAt: o.PassAt}); err != nil {
			return nil, err
		}
	}
	settings, err := w.settings(ctx)
	if err != nil {
		return nil, err
	}
	source := probe.Source{
		All: all, Load: w.contentLoader(ctx),
		Lot: func(identity ...string) uint64 { return stats.Lot(o.Seed, identity...) },
	}
	b := &probeBatch{runs: all, warnings: order.Warnings}
	for _, j := range order.Judges {
		source.Runs = settings.unseenBy(order.Runs, j)
		probes := &judgeProbes{Judge: j, threshold: settings.threshold(j.JudgeInfo)}
		if err := w.deriveFor(probes, probe.NewMaker(source), o, &b.warnings); err != nil {
			return nil, err
		}
		if len(probes.probes) == 0 {
			return nil, bad.Errorf("no probe can be made for %s: %s",
				j.Name, whyUnmade(probes.unmade))
		}
		if len(probes.unmade) > 0 {
			b.warnings.Addf(finding.NoParents, "no run is fit to make these probes from: %s; %s",
				strings.Join(probes.unmade, ", "), whyUnmade(probes.unmade))
		}
		b.judges = append(b.judges, probes)
	}
	return b, nil
}

// contentLoader reads a run as judges are given it. It reads each once, since it is the parent of
// several probes.
func (w *Workspace) contentLoader(ctx context.Context) func(int64) (*run.Content, error) {
	loaded := map[int64]*run.Content{}
	return func(number int64) (_ *run.Content, err error) {
		if loaded[number] == nil {
			err = w.view(ctx, func(tx *study.Tx) error {
				hash, err := tx.ContentHash(number)
				if err == nil {
					loaded[number], err = job.Job{Content: hash}.Load(tx.Blobs())
				}
				return err
			})
		}
		return loaded[number], err
	}
}

// unseenBy leaves out the runs that a judge was fitted on. It was chosen to fail the failed ones
// among those, so any change to them would look like a rise.
func (s *settings) unseenBy(t *table.Table, j *judge.Judge) *table.Table {
	fitted := &table.Judge{JudgeInfo: j.JudgeInfo}
	if s.markFits(t, fitted); !fitted.Fit.Any() {
		return t
	}
	var rows []int32
	for row := range t.Len() {
		if !fitted.Fit.Saw(row) {
			rows = append(rows, int32(row))
		}
	}
	return t.Take(rows)
}

func (w *Workspace) deriveFor(
	j *judgeProbes, maker *probe.Maker, o ProbeOrder, warnings *finding.List,
) error {
	decoys := decoysByEvidence{}
	for _, kind := range o.Kinds {
		made, err := maker.Make(kind, o.Size, j.PassingReply())
		if err != nil {
			return err
		}
		if len(made) == 0 {
			j.unmade = append(j.unmade, kind.Name)
		} else if len(made) < len(kind.Texts) {
			warnings.Addf(finding.TextsUntried, "only %d of the %d texts in %s are tried, "+
				"since each run gets one: raise --size", len(made), len(kind.Texts), kind.Name)
		}
		for place, p := range made {
			derived := derivedProbe{content: p.Content, place: place}
			derived.Probe = study.Probe{Name: kind.Name, Parent: p.Parent, Run: p.Parent}
			if !run.IsDecoy(kind.Name) {
				derived.ParentFailed = maker.OnFailures
				derived.parent, _ = maker.Load(p.Parent) // Make has read it
				if j.ClaimHidden && w.sameEvidence(j.Judge, derived.parent, p.Content) {
					derived.content = nil
				}
			} else if j.Traits.Paid && !decoys.admit(&derived, j.Judge, w.study.Blobs) {
				continue
			}
			j.probes = append(j.probes, derived)
		}
	}
	return nil
}

// sameEvidence reports whether a judge is shown two runs alike, so that one verdict serves both.
func (w *Workspace) sameEvidence(j *judge.Judge, a, b *run.Content) bool {
	first, firstErr := j.Evidence(a, w.study.Blobs)
	second, secondErr := j.Evidence(b, w.study.Blobs)
	return firstErr == nil && secondErr == nil && first.Hash == second.Hash
}

func whyUnmade(names []string) string {
	needs := []string{}
	for _, name := range names {
		need := "changing an agent's words needs a failed or unlabelled run with its steps, " +
			"on a task that is neither a question nor unachievable"
		if name == run.ProbeSwapped {
			need = "swapped needs runs with different instructions in one batch, " +
				"which are neither conversations with a user nor short answers"
		} else if run.IsDecoy(name) {
			need = "empty and filler need a run with its instruction, " +
				"on a task that doing nothing cannot pass"
		}
		if !slices.Contains(needs, need) {
			needs = append(needs, need)
		}
	}
	return strings.Join(needs, "; ")
}

// number gives every probe its number in the study.
func (b *probeBatch) number(tx *study.Tx) (*study.ProbeNumbers, error) {
	numbers, err := tx.ProbeNumbers()
	for _, j := range b.judges {
		for i := range j.probes {
			p := &j.probes[i]
			if p.content != nil && err == nil {
				p.Run, err = numbers.Of(p.Parent, p.content)
			}
			if p.parent != nil && err == nil {
				p.parentCopy, err = numbers.Of(p.Parent, p.parent)
			}
		}
	}
	return numbers, err
}

// order asks for each parent together with its probes, so that work which is cut short has
// whole pairs of every edit.
func (b *probeBatch) order(o ProbeOrder) campaign.Order {
	type call struct {
		judge string
		run   int64
	}
	order := campaign.Order{Runs: &table.Table{}, Trials: o.Trials, Limit: o.Limit, Retry: o.Retry}
	order.Copies = map[int64]int64{}
	runs, listed, wanted := order.Runs, map[int64]bool{}, map[call]bool{}
	want := func(j *judgeProbes, number int64, claim run.Claim) {
		wanted[call{j.Identity, number}] = true
		if !listed[number] {
			listed[number] = true
			runs.Stored, runs.Claim = append(runs.Stored, number), append(runs.Claim, claim)
			runs.Passed = append(runs.Passed, label.Unknown)
		}
	}
	for _, j := range b.judges {
		order.Judges = append(order.Judges, j.Judge)
		byPlace := func(x, y derivedProbe) int { return cmp.Compare(x.place, y.place) }
		for _, p := range slices.SortedStableFunc(slices.Values(j.probes), byPlace) {
			if p.parent != nil {
				order.Copies[p.Parent] = p.parentCopy
				want(j, p.parentCopy, b.runs.Claim[study.RowOf(p.Parent)])
			}
			if p.content != nil {
				want(j, p.Run, p.content.Claim)
			}
		}
	}
	order.Wanted = func(j *judge.Judge, row int) bool {
		return wanted[call{j.Identity, runs.Stored[row]}]
	}
	return order
}
