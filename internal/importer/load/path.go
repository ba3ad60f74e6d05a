package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/study"
)

// pathImport stores the runs of one path.
type pathImport struct {
	*importJob
	tree        *importer.Tree
	displayPath string
	tx          *study.Tx

	sources     int
	found       []importer.Found
	stored      []countedRun
	labelsAdded int
	broken      []error
	notes       warningLog
	labels      map[int64]labelAt
	// sourceKinds holds the folder and extension of each source, as a pattern.
	sourceKinds map[string]bool
	// traps are linked to their parents at the end, since a parent may come after its trap.
	traps map[int64]run.Key
}

type labelAt struct {
	passed label.Truth
	place  string
}

func (p *pathImport) store(ctx context.Context, tx *study.Tx) error {
	p.tx, p.traps, p.sourceKinds = tx, map[int64]run.Key{}, map[string]bool{}
	for _, format := range formats {
		if p.From != "" && p.From != format.Name {
			continue
		}
		sources := format.Find(p.tree)
		p.sources += len(sources)
		for _, source := range sources {
			p.sourceKinds[path.Dir(source.Name)+"/*"+path.Ext(source.Name)] = true
		}
		found := importer.Found{Path: p.displayPath, Format: format.Name}
		if err := p.readAll(ctx, sources, func(it readResult) error { return p.accept(it, &found.Counts) }); err != nil {
			return err
		}
		if found.Runs > 0 {
			p.found = append(p.found, found)
		}
	}
	switch {
	case p.sources == 0:
		return nil
	case len(p.found) > 0:
		return cmp.Or(p.notes.checkScorer(p.Scorer, p.displayPath), p.linkTraps())
	case len(p.broken) > 1:
		return fmt.Errorf("%w (and %d more that cannot be read)", p.broken[0], len(p.broken)-1)
	case len(p.broken) == 1:
		return p.broken[0]
	}
	return bad.At(p.displayPath, 0, "there are no runs in it")
}

// accept stores a run, or sets it aside as broken if it lies in a folder.
func (p *pathImport) accept(it readResult, counts *importer.Counts) error {
	err := it.err
	if err == nil {
		err = p.add(it, counts)
	}
	if !bad.Is(err) {
		return err
	}
	if placed, _ := errors.AsType[*bad.Input](err); placed.File == "" {
		err = bad.At(p.tree.DisplayPath(it.source), it.Line, "%w", err)
	}
	if p.tree.NamedFile != "" {
		return err
	}
	p.broken = append(p.broken, err)
	return nil
}

func (p *pathImport) add(it readResult, counts *importer.Counts) error {
	r := it.Run
	r.Batch = cmp.Or(p.Batch, r.Batch)
	if r.Parent != nil {
		r.Parent.Batch = cmp.Or(p.Batch, r.Parent.Batch)
	}
	id, added, err := p.tx.ImportRun(r)
	if err != nil {
		return err
	}
	place := p.tree.DisplayPath(it.source)
	if it.Line > 0 {
		place += fmt.Sprintf(", line %d", it.Line)
	}
	earlier, repeated := p.labels[id]
	if passed := it.Label.Passed; passed != label.Unknown && earlier.passed != label.Unknown && passed != earlier.passed {
		return bad.Errorf("the run %s has another label at %s", r.Key, earlier.place)
	}
	if earlier.passed == label.Unknown {
		p.labels[id] = labelAt{it.Label.Passed, place}
	}
	labelled, err := p.tx.AddLabel(id, it.Label)
	if labelled && (it.Label.Passed != label.Unknown || it.Label.Achieved != label.Unknown) {
		p.labelsAdded++
	}
	if r.Parent != nil {
		p.traps[id] = *r.Parent
	}
	if added {
		counts.Added++
	}
	counts.Count(it.Label.Passed, 1)
	p.stored = append(p.stored, countedRun{r.Key, it.Label.Passed})
	p.notes.observe(&it.Record, place, repeated)
	return err
}

func (p *pathImport) linkTraps() error {
	for trap, key := range p.traps {
		parent, found, err := p.tx.FindRun(key)
		if found {
			err = p.tx.SetParent(trap, parent)
		} else {
			p.notes.Warnf("parent_absent", "some runs name a parent that is not in the study, so they are not paired with it")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
