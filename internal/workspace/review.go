package workspace

import (
	"context"
	"path/filepath"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/data/table"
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

// MechanismsRequest says who reads which of the judges' confirmed misses.
type MechanismsRequest struct {
	table.Selection
	audit.Spending
	// Reader is a reviewer or a judge. With none, the first reviewer by name reads.
	Reader string
	// Taxonomy is a file of mechanisms. With none, the study's own is used, or first written.
	Taxonomy string
}

// Mechanisms has a model say why each confirmed miss happened.
func (w *Workspace) Mechanisms(
	ctx context.Context, r MechanismsRequest,
) (mix *result.Mix, calls result.Calls, err error) {
	t, err := w.candidates(ctx, r.Selection)
	if err != nil {
		return nil, calls, err
	}
	classifier, err := w.classifier(ctx, r.Reader, r.Taxonomy)
	if err != nil {
		return nil, calls, err
	}
	progress := w.newProgress("reading")
	defer progress.stop()
	r.Start = progress.start
	return classifier.Classify(ctx, w.study, t, r.Spending, w.Confidence)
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
