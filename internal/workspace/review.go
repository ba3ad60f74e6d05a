package workspace

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
)

// ReviewRequest says who reviews which candidates of a hard set.
type ReviewRequest struct {
	// With no set, Selection means the latest hard set.
	table.Selection
	audit.Spending
	// With no Reviewers, all in the config review.
	Reviewers []string
	// AllowFewFamilies accepts reviewers of fewer than three model families.
	AllowFewFamilies bool
}

// Review has models review a hard set's labels blind.
// It returns the set as it then stands, and the calls that were made.
func (w *Workspace) Review(
	ctx context.Context, r ReviewRequest,
) (h *result.HardSet, calls result.Calls, err error) {
	s, c, err := w.studyAndConfig(ctx)
	if err != nil {
		return nil, calls, err
	}
	board, err := audit.NewBoard(ctx, c, r.Reviewers, w.JudgeEnv(), r.AllowFewFamilies)
	if err != nil {
		return nil, calls, err
	}
	h, err = audit.HardSet(ctx, s, r.Set)
	if err != nil {
		return nil, calls, err
	}
	r.Set = h.Set
	t, err := w.candidates(ctx, r.Selection)
	if err != nil {
		return nil, calls, err
	}
	progress := w.newProgress("reviewing")
	r.Start = progress.start
	calls, warnings, err := board.Review(ctx, s, t, r.Spending)
	progress.stop()
	if err != nil {
		return nil, calls, err
	}
	// An interrupted audit still shows how far it came.
	h, err = w.storedHardSet(context.WithoutCancel(ctx), h.Set)
	if err != nil {
		return nil, calls, err
	}
	h.Warnings.Add(warnings...)
	return h, calls, nil
}

// MechanismsRequest says who reads which of the judges' misses.
type MechanismsRequest struct {
	table.Selection
	audit.Spending
	// Reader is a reviewer or a judge. With none, the first reviewer by name reads.
	Reader string
	// Taxonomy is a file of mechanisms. With none, the study's own is used, or first written.
	Taxonomy string
	// Errors reads what [Workspace.Errors] lists, in place of the misses that an audit confirmed.
	// It goes without saying in a study that has no hard set.
	Errors bool
}

// Mechanisms has a model say why each miss happened.
func (w *Workspace) Mechanisms(
	ctx context.Context, r MechanismsRequest,
) (mix *result.Mix, calls result.Calls, err error) {
	s, err := w.Study(ctx)
	if err != nil {
		return nil, calls, err
	}
	hardSets, err := audit.HardSets(ctx, s)
	if err != nil {
		return nil, calls, err
	}
	readErrors, split := r.Errors || len(hardSets) == 0, SplitForErrors(r.Selection)
	if r.Split == measure.BothSplits {
		r.Split = ""
	}
	load := w.candidates
	if readErrors {
		load = w.Table
	}
	t, err := load(ctx, r.Selection)
	if err != nil {
		return nil, calls, err
	}
	classifier, err := w.classifier(ctx, r.Reader, r.Taxonomy)
	if err != nil {
		return nil, calls, err
	}
	var read []*measure.JudgeErrors
	if readErrors {
		read = classifier.ReadErrors(t, split, w.Confidence)
		// No hard set bounds these, and a study can have thousands.
		r.Announce = func(calls int, costUSD *float64) {
			w.Observer.Notef("%s has %s to read, at a call each; likely cost: %s",
				classifier.Name, words.Counted(calls, "error"), words.Cost(costUSD))
		}
	}
	progress := w.newProgress("reading")
	defer progress.stop()
	r.Start = progress.start
	mix, calls, err = classifier.Classify(ctx, s, t, r.Spending, w.Confidence)
	if err != nil || !readErrors {
		return mix, calls, err
	}
	mix.ErrorsOn = split
	mix.Warnings.Add(measure.LacksLabels(t)...)
	for _, e := range read {
		// Nothing is learnt of a judge until one of its errors has been read.
		shown := slices.ContainsFunc(mix.Misses, func(m result.Miss) bool { return m.Judge == e.Judge })
		if shown && e.TestTasks > 0 {
			mix.Warnings.Add(testTasksRead(e))
			err = cmp.Or(err, w.countTestUse(context.WithoutCancel(ctx), t, e))
		}
	}
	return mix, calls, err
}

func (w *Workspace) classifier(
	ctx context.Context, reader, path string,
) (*audit.Classifier, error) {
	c, err := w.Config()
	if err != nil {
		return nil, err
	}
	if path == "" {
		path = filepath.Join(w.Dir, audit.TaxonomyFile)
		if err := audit.WriteTaxonomy(path); err != nil {
			return nil, err
		}
	}
	taxonomy, err := audit.ReadTaxonomy(path)
	if err != nil {
		return nil, err
	}
	return audit.NewClassifier(ctx, c, reader, w.JudgeEnv(), taxonomy)
}
