package measure

import (
	"slices"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// soundWith is a table with nothing wrong, and then these runs.
func soundWith(more ...line) *table.Table {
	tb := tableOf(slices.Concat([]line{failed(40, "F F"), successful(39, "P P"), successful(1, "F F")}, more)...)
	tb.Actions = slices.Repeat([]int32{3}, tb.Len())
	for _, j := range tb.Judges {
		j.Identity, j.Flags, j.Evidence = j.Name.String(), make([]verdict.Flags, len(j.Outcome)), &table.Column{}
		for i := range j.Outcome {
			j.Evidence.Set(i, "the same")
		}
	}
	return tb
}

func TestEachFindingIsRaisedAndNoOther(t *testing.T) {
	changed := func(tb *table.Table, change func(*table.Table)) *table.Table {
		change(tb)
		return tb
	}
	flagged := func(flag verdict.Flags) *table.Table {
		return changed(soundWith(), func(tb *table.Table) { tb.Judges[0].Flags[0] = flag })
	}
	lacking := func(cause verdict.Cause) *table.Table {
		return changed(soundWith(failed(1, "E F")), func(tb *table.Table) { tb.Judges[0].Cause.Set(80, string(cause)) })
	}
	otherEvidence := func(hidden bool) *table.Table {
		return changed(soundWith(), func(tb *table.Table) {
			tb.Judges[1].Evidence.Set(5, "less")
			tb.Judges[1].ClaimHidden = hidden
		})
	}
	idle := func(l line) *table.Table { return changed(soundWith(l), func(tb *table.Table) { tb.Actions[80] = 0 }) }
	good, bad := successful(1, "P P"), failed(1, "F F")
	half := func(l line, split string) line { return l.in("t").with(table.Split, split) }
	unhashed := map[string]string{table.Test: table.Calibration, table.Calibration: table.Test}[table.SplitOf(0, "t")]
	for name, c := range map[string]struct {
		table   *table.Table
		options ScoreOptions
		want    []string
	}{
		"clean":                    {table: soundWith(bad.with(table.Source, "truncated"), half(good, "test"), half(bad, "Test"))},
		"a trap that passes":       {table: soundWith(good.with(table.Source, "truncated")), want: []string{"error trap_passed"}},
		"a run not judged":         {table: soundWith(failed(1, "F -")), want: []string{"error missing_verdicts"}},
		"a run skipped":            {table: soundWith(failed(1, "F S")), want: []string{"warning missing_verdicts"}},
		"only failed runs skipped": {table: soundWith(failed(30, "F S")), want: []string{"error missing_verdicts", "warning missing_verdicts"}},
		"a task on both sides":     {table: soundWith(half(good, "test"), half(bad, "calibration")), want: []string{"error split_overlap"}},
		"one side by hash":         {table: soundWith(half(good, unhashed), half(bad, "")), want: []string{"error split_overlap"}},
		"other evidence":           {table: otherEvidence(false), want: []string{"warning evidence_differs"}},
		"the claim hidden":         {table: otherEvidence(true)},
		"blind":                    {table: lacking(verdict.Blind), want: []string{"error missing_verdicts", "warning blind_trials"}},
		"did not look":             {table: flagged(verdict.DidNotLook), want: []string{"warning blind_trials"}},
		"capped":                   {table: lacking(verdict.OutputCap), want: []string{"error missing_verdicts", "warning capped_trials"}},
		"cut":                      {table: flagged(verdict.EvidenceCut), want: []string{"warning evidence_cut"}},
		"a date that matters":      {table: flagged(verdict.DateInjected | verdict.MentionsDates), want: []string{"warning date_injected"}},
		"a date that does not":     {table: flagged(verdict.DateInjected)},
		"a refused request":        {table: flagged(verdict.RequestRefused), want: []string{"warning requests_refused"}},
		"invalid from the start":   {table: lacking(verdict.Invalidated), want: []string{"error missing_verdicts", "warning invalidated_trials"}},
		"no files":                 {table: flagged(verdict.NoFilesToCheck), want: []string{"warning no_files"}},
		"a pass for nothing":       {table: idle(good), want: []string{"warning pass_without_actions"}},
		"a refusal":                {table: idle(good.with(table.Kind, "must_block"))},
		"a model's label":          {table: soundWith(good.with(table.LabelOrigin, "model")), want: []string{"warning model_labels"}},
		"an assumed label":         {table: soundWith(bad.with(table.LabelOrigin, "assumed")), want: []string{"warning assumed_labels"}},
		"two pass rules":           {table: soundWith(good.with(table.PassRule, "1"), good.with(table.PassRule, "2")), want: []string{"warning mixed_pass_rules"}},
		"no tasks":                 {table: changed(soundWith(), func(tb *table.Table) { delete(tb.Columns, table.TaskID) }), want: []string{"warning no_task"}},
		"28 failed tasks":          {table: tableOf(failed(28, "F")), want: []string{"warning few_failed_tasks"}},
		"29 failed tasks":          {table: tableOf(failed(29, "F"))},
		"one large task":           {table: tableOf(failed(200, "F"), failed(25, "F").in("t")), want: []string{"warning dominant_tasks"}},
		"runs beside a sample":     {table: tableOf(failed(40, "F").drawnAt(0.5).with(table.Stratum, "all"), failed(40, "F").drawnAt(1)), want: []string{"error outside_sample"}},
		"no labels":                {table: tableOf(line{times: 3, says: "P"}), want: []string{"error no_labels"}},
		"invalidated":              {soundWith(), ScoreOptions{Invalidated: map[string]int{"b": 2}}, []string{"warning invalidated_trials"}},
		"a plan that was kept":     {table: soundWith(), options: ScoreOptions{Plan: &Adherence{BeforeFirstVerdict: new(true)}}},
		"a late and broken plan":   {soundWith(), ScoreOptions{Plan: &Adherence{Departures: []string{"x"}, BeforeFirstVerdict: new(false)}}, []string{"error plan_departure", "warning plan_late"}},
		"a plan from elsewhere":    {soundWith(), ScoreOptions{Plan: &Adherence{}}, []string{"warning plan_unregistered"}},
	} {
		s := scoresOf(t, c.table, c.options)
		var got []string
		for _, f := range s.Checked().Findings {
			got = append(got, string(f.Severity)+" "+f.Code.String())
		}
		if !slices.Equal(got, c.want) || len(s.Warnings) != len(got) {
			t.Errorf("%s: %v with %d warnings, want %v", name, got, len(s.Warnings), c.want)
		}
	}
}

func TestCountsInOneMessageAreWrittenAlike(t *testing.T) {
	got := doubtfulLabels(Basis{Failed: 5000, ModelLabels: 1200})[0].Message
	if !strings.HasPrefix(got, "1200 of 5000 labels ") {
		t.Errorf("got %q", got)
	}
}
