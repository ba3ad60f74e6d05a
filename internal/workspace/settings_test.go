package workspace

import (
	"testing"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/testutil/must"
)

func TestTypedThresholdBeatsCalibratedWhichBeatsDeclared(t *testing.T) {
	w := newWorkspace(t, scoredRuns())
	expect := func(when string, source Source, want tally) {
		t.Helper()
		if got := tallyOf(t, w, source); got != want {
			t.Errorf("%s: got %+v, want %+v", when, got, want)
		}
	}
	expect("by default", only("rm"), tally{Runs: 200, Passed: 200})

	writeConfig(t, w, "judges:\n  rm: {kind: command, command: [rm-score], threshold: 0.95}\n")
	expect("as declared", only("rm"), tally{Runs: 200, Passed: 0})

	_, _, err := w.Calibrate(t.Context(), only("rm"), 0.1, false)
	must.Succeed(t, err)
	expect("as calibrated", only("rm"), tally{Runs: 100, Passed: 50})

	typed := only("rm")
	typed.Thresholds = map[string]float64{"rm": 0.1}
	expect("as typed", typed, tally{Runs: 100, Passed: 100})

	_, err = w.ForgetThreshold(t.Context(), only("rm"))
	must.Succeed(t, err)
	expect("once forgotten", only("rm"), tally{Runs: 200, Passed: 0})
}

func TestPromptIsNotScoredOnTheTasksItWasTunedOn(t *testing.T) {
	w := newWorkspace(t, scoredRuns())
	loaded, err := w.Table(t.Context(), table.Selection{})
	must.Succeed(t, err)
	fit := study.Fit{
		Kind: study.PromptFit, Subject: loaded.Judge("rm").Identity,
		On: table.TaskSet{Tasks: []string{"t0", "t100", "t101"}},
	}
	must.Succeed(t, w.update(t.Context(), func(tx *study.Tx) error { return tx.SetFit(fit) }))
	if rm, lax := tallyOf(t, w, only("rm")), tallyOf(t, w, only("lax")); rm.Runs != 197 || lax.Runs != 200 {
		t.Errorf("rm counts %d runs and lax %d, want 197 and 200", rm.Runs, lax.Runs)
	}

	_, err = w.ScorePanels(t.Context(), Source{}, panel.All, "both")
	must.Succeed(t, err)
	if got := tallyOf(t, w, only("both")); got.Runs != 197 {
		t.Errorf("a panel with rm in it counts %d runs, want 197", got.Runs)
	}

	// The 98 test runs that it was not tuned on are halved: one half chooses, and the other counts.
	c, stored, err := w.Calibrate(t.Context(), only("rm"), 0.2, false)
	must.Succeed(t, err)
	if !stored || c.Calibration.Runs+c.Test.Runs != 98 {
		t.Fatalf("stored is %v, on %d and %d runs, want 98 in all", stored, c.Calibration.Runs, c.Test.Runs)
	}
	if got := tallyOf(t, w, only("rm")); got.Runs != c.Test.Runs {
		t.Errorf("tuned and calibrated, rm counts %d runs, want the %d that it was tested on", got.Runs, c.Test.Runs)
	}
}

func TestPanelVotesAtItsMembersThresholdsAndSaysWhenTheyChange(t *testing.T) {
	w := newWorkspace(t, scoredRuns())
	_, err := w.ScorePanels(t.Context(), Source{}, panel.All, "both")
	must.Succeed(t, err)
	writeConfig(t, w, "judges:\n  rm: {kind: command, command: [rm-score], threshold: 0.7}\n")
	if got := tallyOf(t, w, only("both")); got != (tally{Runs: 200, Passed: 100}) {
		t.Errorf("got %+v, want the 100 successful runs of 200 to pass", got)
	}
	loaded, err := w.Table(t.Context(), table.Selection{})
	must.Succeed(t, err)
	if !loaded.Warnings.Has(finding.PanelChanged) {
		t.Errorf("warnings %v", loaded.Warnings)
	}
}
