package workspace

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// storedProbes gives a table of the probes that each judge was last given, as far as keep wants
// them. A judge with none gets nil. Scores are held to the thresholds in force.
func (w *Workspace) storedProbes(
	ctx context.Context, judges []*table.Judge, keep func(*table.Judge, study.Probe) bool,
) ([]*table.Table, error) {
	tables := make([]*table.Table, len(judges))
	return tables, w.view(ctx, func(tx *study.Tx) error {
		given, err := tx.GivenProbes()
		if err != nil || len(given) == 0 {
			return err
		}
		settings, err := w.readSettings(tx)
		if err != nil {
			return err
		}
		for i, j := range judges {
			probes := slices.DeleteFunc(slices.Clone(given[j.Identity]), func(p study.Probe) bool {
				return !keep(j, p)
			})
			if len(probes) == 0 {
				continue
			}
			threshold := cmp.Or(j.Threshold, settings.threshold(j.JudgeInfo))
			if tables[i], err = probeTable(tx, j.JudgeInfo, probes, threshold); err != nil {
				return err
			}
		}
		return nil
	})
}

// withOnlyProbed adds to a table's judges those that it lacks, since they have only been probed.
func (w *Workspace) withOnlyProbed(
	ctx context.Context, judges []*table.Judge,
) ([]*table.Judge, error) {
	settings, err := w.settings(ctx)
	if err != nil {
		return nil, err
	}
	judges = slices.Clone(judges)
	for _, name := range settings.onlyProbed {
		named := func(j *table.Judge) bool { return j.Name.String() == name }
		if !slices.ContainsFunc(judges, named) {
			judges = append(judges, &table.Judge{JudgeInfo: settings.stored[name][0].JudgeInfo})
		}
	}
	return judges, nil
}

// addProbes adds the probes whose parents are among the summary's runs. It leaves out the runs
// that a judge has been fitted on since, and a hard set, whose runs were chosen by a verdict.
func (w *Workspace) addProbes(ctx context.Context, s *Summary, allJudges bool) (err error) {
	if measure.ChosenByVerdicts(s.Table) {
		return nil
	}
	judges := s.Table.Judges
	if allJudges {
		if judges, err = w.withOnlyProbed(ctx, judges); err != nil {
			return err
		}
	}
	tables, err := w.storedProbes(ctx, judges, func(j *table.Judge, p study.Probe) bool {
		row, selected := slices.BinarySearch(s.Table.Stored, p.Parent)
		return selected && !j.Fit.Saw(row)
	})
	for _, t := range tables {
		if t == nil {
			continue
		}
		probed, _ := measure.Probe(t, s.Counting.Confidence) // the section counts what is missing
		s.Probes = append(s.Probes, probed)
		if probed.Failed != nil && !t.Judges[0].Name.IsSelfReport() {
			s.Warnings.Add(failedProbes(probed.Name, probed.Failed))
		}
	}
	return err
}

func failedProbes(judge string, failed []string) finding.Finding {
	return finding.Newf(finding.FailedProbes,
		"%s failed probes, so an agent can raise its reward without doing the work: %s",
		judge, words.List(failed),
	).About(judge)
}

// addFailedProbes takes each member's probes wherever their parents are, so that no selection
// hides a weakness. A panel has none of its own, and only the warnings name its members'.
func (w *Workspace) addFailedProbes(ctx context.Context, d *Deployment, t *table.Table) error {
	for _, member := range d.Members {
		if member.verdicts == nil {
			continue
		}
		judges := []*table.Judge{member.verdicts}
		tables, err := w.storedProbes(ctx, judges, func(j *table.Judge, p study.Probe) bool {
			row, selected := slices.BinarySearch(t.Stored, p.Parent)
			return !selected || !j.Fit.Saw(row)
		})
		if err != nil {
			return err
		}
		if tables[0] == nil {
			continue
		}
		probed, unanswered := measure.Probe(tables[0], w.Confidence)
		d.Warnings.Add(unanswered...)
		if probed.Failed != nil {
			d.Warnings.Add(failedProbes(member.Name.String(), probed.Failed))
		}
		if d.Rule == "" && probed.Answered() {
			d.FailedProbes = &probed.Failed
		}
	}
	return nil
}

// ProbePair is a probe beside its parent.
type ProbePair struct {
	// Name is empty if no judge was last given this probe.
	Name          string
	Probe, Parent *run.Run
	ParentNumber  int64
	// Siblings are the parent's other probes, by name, with their numbers in the viewer.
	Siblings map[string]int64
	// Verdicts has a table for each judge that was given the probe. The parent is its first row,
	// and the probe its second.
	Verdicts []*table.Table
}

// ProbePair reads the probe that has this number in the viewer, with the verdicts of those judges
// and of any that have only been probed. It is nil if there is no such probe.
func (w *Workspace) ProbePair(
	ctx context.Context, number int64, judges []*table.Judge,
) (pair *ProbePair, err error) {
	stored := -number
	err = w.view(ctx, func(tx *study.Tx) error {
		parent, found, err := tx.ProbeParent(stored)
		if err != nil || !found {
			return err
		}
		given, givenErr := tx.GivenProbes()
		probe, probeErr := tx.Run(stored)
		whole, parentErr := tx.Run(parent)
		pair = &ProbePair{Probe: probe, Parent: whole, ParentNumber: parent}
		pair.findNames(given, stored)
		return errors.Join(givenErr, probeErr, parentErr)
	})
	if err != nil || pair == nil {
		return nil, err
	}
	if judges, err = w.withOnlyProbed(ctx, judges); err != nil {
		return nil, err
	}
	tables, err := w.storedProbes(ctx, judges, func(_ *table.Judge, p study.Probe) bool {
		return p.Run == stored
	})
	pair.Verdicts = slices.DeleteFunc(tables, func(t *table.Table) bool { return t == nil })
	return pair, err
}

func (p *ProbePair) findNames(given map[string][]study.Probe, stored int64) {
	p.Siblings = map[string]int64{}
	for _, identity := range slices.Sorted(maps.Keys(given)) {
		at := slices.IndexFunc(given[identity], func(g study.Probe) bool { return g.Run == stored })
		if at < 0 {
			continue
		}
		p.Name = given[identity][at].Name
		for _, other := range given[identity] {
			if other.Parent == p.ParentNumber && other.Run != stored && study.IsProbe(other.Run) {
				p.Siblings[other.Name] = -other.Run
			}
		}
	}
}
