package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
)

// HardSet mines the source's runs that its judges get wrong, as the set of that name.
// A set never changes: if the source asks for nothing new and the set exists,
// HardSet returns it as it stands.
func (w *Workspace) HardSet(
	ctx context.Context, source Source, name string,
) (*result.HardSet, error) {
	s, err := w.Study(ctx)
	if err != nil {
		return nil, err
	}
	choices := len(source.Judges) + len(source.Where) + len(source.Thresholds)
	if choices == 0 && source.Split == "" && (name == "" || source.Set == "") {
		if h, err := w.storedHardSet(ctx, cmp.Or(name, source.Set)); !bad.Is(err) {
			return h, err
		}
	}
	t, err := w.loadRuns(ctx, source, needs{verdicts: true, truth: true})
	if err != nil {
		return nil, err
	}
	h, err := audit.Mine(ctx, s, t, source.Selection, name)
	if err == nil {
		h.Warnings.Add(t.Warnings.Only(
			finding.NoLabels, finding.JudgeOutdated, finding.ThresholdBeyondScores)...)
	}
	return h, err
}

// storedHardSet is a hard set as it stands, or with no name the latest one.
// Its warnings include those about its reviewers.
func (w *Workspace) storedHardSet(ctx context.Context, name string) (*result.HardSet, error) {
	s, err := w.Study(ctx)
	if err != nil {
		return nil, err
	}
	h, err := audit.HardSet(ctx, s, name)
	if err != nil {
		return nil, err
	}
	t, err := w.candidates(ctx, table.Selection{Set: h.Set})
	if err != nil {
		return nil, err
	}
	h.Warnings.Add(t.Warnings.Only(reviewerDisclosures...)...)
	return h, nil
}

// candidates is [Workspace.Table], except that a hard set means all of its candidates.
func (w *Workspace) candidates(
	ctx context.Context, selection table.Selection,
) (*table.Table, error) {
	selection.Set = audit.WithAllCandidates(selection.Set)
	return w.Table(ctx, selection)
}

// Releasable is an audited hard set with the table of its kept runs, and with
// only the warnings that may be published.
func (w *Workspace) Releasable(
	ctx context.Context, selection table.Selection,
) (*result.HardSet, *table.Table, error) {
	h, err := w.storedHardSet(ctx, selection.Set)
	if err != nil {
		return nil, nil, err
	}
	if strings.HasSuffix(selection.Set, audit.AllCandidates) {
		return nil, nil, bad.Errorf("a release holds only the runs that an audit has kept: "+
			`give --set %s, once "overrule audit run" has reviewed them`, h.Set)
	}
	if f := h.Funnel; f.Kept+f.Given == 0 && f.Waiting > 0 {
		return nil, nil, bad.Errorf("a release holds only the runs that an audit has kept, and the "+
			`candidates of %s are still waiting: review them with "overrule audit run --set %[1]s", `+
			`or rule on them with "overrule audit queue --set %[1]s"`, h.Set)
	}
	selection.Set = h.Set
	t, err := w.loadRuns(ctx, Source{Selection: selection}, needs{verdicts: true, texts: true})
	if err != nil {
		return nil, nil, err
	}
	// Other warnings may name a run of the held-out part.
	t.Warnings = slices.Concat(h.Warnings, t.Warnings.Only(finding.AuditUnfinished))
	return h, t, nil
}
