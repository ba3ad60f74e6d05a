// Package release writes an audited hard set as a benchmark, in a public and a
// held-out part that share nothing.
package release

import (
	"context"
	"crypto/rand"
	"slices"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/workspace"
)

// The folders of a release.
const (
	publicPart  = "public"
	heldOutPart = "held-out"
)

// Options say how a set is released.
type Options struct {
	Dir string
	// PublicShare is the share of the runs to make public, above 0 and at most 1.
	PublicShare float64
	// SharedFiles lets both parts hold the same screenshot or file.
	SharedFiles bool
	Seed        uint64
	Confidence  float64
	// Canary is drawn at random if it is empty.
	Canary string
}

// item is one run of the set.
type item struct {
	row     int
	id      int64
	run     *run.Run
	content string
	// label is the one that counts, and checked the one from before any audit.
	label, checked label.Label
	// outcome has the reviewers' votes also where a person ruled after them.
	outcome ledger.Outcome
}

// release is a release while it is written.
type release struct {
	Options
	tx    *study.Tx
	set   *result.HardSet
	table *table.Table
}

// Write releases the selected runs of a hard set, or with no set named of the latest one.
// The folder must be new or empty, and is filled whole or not at all.
func Write(
	ctx context.Context, w *workspace.Workspace, selection table.Selection, o Options,
) (*result.Release, error) {
	set, t, err := w.Releasable(ctx, selection)
	if err != nil {
		return nil, err
	}
	s, err := w.Study(ctx)
	if err != nil {
		return nil, err
	}
	if err := checkEmpty(o.Dir); err != nil {
		return nil, err
	}
	if o.Canary == "" {
		o.Canary = "BENCHMARK DATA, NOT FOR TRAINING. CANARY " + rand.Text()
	}
	released := &result.Release{
		Set: set.Set, Dir: o.Dir, Canary: o.Canary, Warnings: slices.Clone(t.Warnings),
	}
	return released, s.View(ctx, func(tx *study.Tx) error {
		r := &release{o, tx, set, t}
		items, err := r.items()
		if err != nil {
			return err
		}
		public, heldOut, err := split(items, o)
		if err != nil {
			return err
		}
		released.Public, released.HeldOut = sizeOf(public), sizeOf(heldOut)
		r.warn(released, items, public)
		return fillWhole(o.Dir, func(dir string) error {
			err := r.writePart(dir, publicPart, public, released)
			if err != nil || len(heldOut) == 0 {
				return err
			}
			return r.writePart(dir, heldOutPart, heldOut, released)
		})
	})
}

func (r *release) items() (items []*item, err error) {
	outcomes := map[int64]ledger.Outcome{}
	for _, c := range r.set.Candidates {
		outcomes[c.Run] = c.Outcome
	}
	for row, id := range r.table.Stored {
		it := &item{row: row, id: id, outcome: outcomes[id]}
		if err := it.read(r.tx); err != nil {
			return nil, err
		}
		items = append(items, it)
	}
	return items, nil
}

func (it *item) read(tx *study.Tx) (err error) {
	it.run, err = tx.Run(it.id)
	if err != nil {
		return err
	}
	it.content, err = tx.ContentHash(it.id)
	if err != nil {
		return err
	}
	it.label, err = tx.Label(it.id)
	if err != nil {
		return err
	}
	it.checked, err = tx.LabelBefore(it.id, label.Reviewed)
	if err != nil {
		return err
	}
	history, err := tx.OutcomeHistory(it.id)
	for _, earlier := range slices.Backward(history) {
		if it.outcome.Votes == nil && earlier.Passed == it.label.Passed {
			it.outcome.Votes = earlier.Votes
		}
	}
	return err
}

func (r *release) warn(released *result.Release, items, public []*item) {
	differs := func(it *item) bool { return it.label.Passed != public[0].label.Passed }
	if !slices.ContainsFunc(public, differs) {
		released.Warnings.Addf(finding.OneSided, "the public runs all have one label, "+
			"so a judge that always gives that verdict looks faultless on them")
	}
	if slices.ContainsFunc(items, func(it *item) bool { return !it.run.Recorded() }) {
		released.Warnings.Addf(finding.NothingRecorded,
			"some runs have no instruction or steps in the study, so only their labels "+
				"and verdicts are released, and no new judge can be run on them")
	}
	if r.SharedFiles {
		released.Warnings.Addf(finding.SharedFiles,
			"a screenshot or a file may be in both parts (--allow-shared-files)")
	}
	if r.set.Funnel.Given > 0 {
		released.Warnings.Addf(finding.NotAudited,
			"%d of the runs came in an imported set, and have no audit on record",
			r.set.Funnel.Given)
	}
}

func sizeOf(items []*item) result.Part {
	size := result.Part{Runs: len(items)}
	tasks := map[string]bool{}
	for _, it := range items {
		if it.run.Task == "" || !tasks[it.run.Task] {
			size.Tasks++
		}
		tasks[it.run.Task] = true
	}
	return size
}
