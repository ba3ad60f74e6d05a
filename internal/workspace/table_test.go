package workspace

import (
	"testing"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/testutil/must"
)

func TestImportedWeightsApplyWhenTheyCoverTheStudy(t *testing.T) {
	w := newWorkspace(t, "run_id,gt_success,inclusion_probability,vlm_verdict\n"+
		"a,false,0.5,pass\nb,false,1,pass\n")
	loaded, err := w.Table(t.Context(), table.Selection{})
	must.Succeed(t, err)
	if loaded.Weight(0) != 2 || loaded.Weight(1) != 1 {
		t.Errorf("weights %v and %v, want 2 and 1", loaded.Weight(0), loaded.Weight(1))
	}
}

func TestVerdictsOnASampleNeedItsSet(t *testing.T) {
	w := newWorkspace(t,
		"run_id,gt_success\nnot drawn,false\n", "run_id,gt_success,vlm_verdict\ndrawn,false,pass\n")
	must.Succeed(t, w.update(t.Context(), func(tx *study.Tx) error {
		members := []study.Member{{Run: 2, Probability: new(0.5), Stratum: "fail"}}
		_, err := tx.AddSet(study.Set{Name: "half", Kind: study.Sample}, members)
		return err
	}))

	all, err := w.Table(t.Context(), table.Selection{})
	must.Succeed(t, err)
	if all.Len() != 2 || !all.Warnings.Has(finding.SetNotApplied) {
		t.Errorf("%d runs, warnings %v", all.Len(), all.Warnings)
	}

	half, err := w.Table(t.Context(), table.Selection{Set: "half"})
	must.Succeed(t, err)
	if half.Len() != 1 || half.ID.At(0) != "drawn" || len(half.Warnings) != 0 {
		t.Fatalf("got %+v", half)
	}
	if half.Weight(0) != 2 || half.Value(table.Stratum, 0) != "fail" {
		t.Errorf("weight %v in stratum %q", half.Weight(0), half.Value(table.Stratum, 0))
	}
}

func TestUnknownJudgeOrSetIsBadInput(t *testing.T) {
	w := newWorkspace(t, scoredRuns())
	for _, selection := range []table.Selection{
		{Judges: []string{"nobody"}}, {Judges: []string{"rm@abc"}}, {Set: "nothing"},
	} {
		if _, err := w.Table(t.Context(), selection); !bad.Is(err) {
			t.Errorf("%+v: got %v", selection, err)
		}
	}
}
