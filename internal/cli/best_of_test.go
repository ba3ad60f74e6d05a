package cli

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/need"
)

const fourRollouts = "task_id,run_id,gt_success,rm_score\nt,a,0,9\nt,b,1,7\nt,c,0,7\nt,d,1,2\n"

func onPiped(t *testing.T, table, command string) printed {
	t.Helper()
	return overruleWith(t, Plugs{}, table, append(strings.Fields(command), "-")...)
}

// sheetCell finds a cell of CSV output by its row, from 1, and its column's name.
func sheetCell(t *testing.T, r printed, row int, column string) string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(r.stdout)).ReadAll()
	if err != nil || !slices.Contains(rows[0], column) {
		t.Fatalf("no column %s: %v\n%s", column, err, r.stdout)
	}
	return rows[row][slices.Index(rows[0], column)]
}

func TestBestOfInEveryFormat(t *testing.T) {
	const score = "score --threshold rm=8 --best-of 4,1,2 --best-of 3,2"
	expectFigures(t, onPiped(t, fourRollouts, score+" --format json").get(t, "judges.0"), 1e-6,
		map[string]float64{
			"best_of.#": 4, "best_of.3.n": 4, "best_of.3.tasks": 1,
			"best_of.0.picked.value": 0.5, "best_of.1.picked.value": 0.25,
			"best_of.2.picked.value": 0.125, "best_of.3.picked.value": 0,
			"best_of.0.oracle.value": 0.5, "best_of.1.oracle.value": 0.833333,
			"best_of.2.oracle.value": 1, "best_of.3.oracle.value": 1,
			"auc": 0.125, "groups.verdict.no_signal.value": 0,
			"groups.verdict.failed_above_mean.value": 0.5, "groups.score.failed_above_mean.value": 1,
		})
	const sentence = "best of 4 by rm succeeds 0% of the time; at random 50%; at best 100%"
	for _, command := range []string{score, score + " --format markdown", "report --format text"} {
		onPiped(t, fourRollouts, command).exits(t, 0, sentence)
	}
	onPiped(t, fourRollouts, "report").exits(t, 0, sentence, "Best of n by rm")
	onPiped(t, fourRollouts, "report --best-of 3").exits(t, 0, "best of 3 by rm succeeds 12")
	if got := sheetCell(t, onPiped(t, fourRollouts, score+" --format csv"), 1, "best_of_3"); got != "0.125" {
		t.Errorf("the sheet has %s for the best of 3", got)
	}
	if plain := onPiped(t, fourRollouts, "score --format json"); strings.Contains(plain.stdout, "best_of") {
		t.Errorf("nobody asked for best_of:\n%s", plain.stdout)
	}
}

func TestBestOfOnJudgeBench(t *testing.T) {
	scores := overrule(t, "score", need.Corpus(t, "verdicts", "judgebench.csv"),
		"--best-of", "2", "--format", "json").exits(t, 0)
	for name, want := range map[string][3]float64{
		"skywork27b": {0.647143, 0.594811, 0.696975}, "grm2b": {0.594286, 0.540796, 0.646166},
	} {
		expectFigures(t, scores.get(t, `judges.#(name=="`+name+`").best_of.0.picked`), 1e-6,
			map[string]float64{"value": want[0], "low": want[1], "high": want[2]})
	}
}

func TestBestOfRefusesWhatItCannotCount(t *testing.T) {
	for _, c := range [][3]string{
		{fourRollouts, "2,5", "needs a task with 5 runs, and the largest has 4"},
		{fourRollouts, "0", "whole numbers of runs from 1"},
		{fourRollouts, "-2", "whole numbers of runs from 1"},
		{fourRollouts, "2.5", "whole numbers of runs from 1"},
		{fourRollouts, "2,,4", "whole numbers of runs from 1"},
		{"gt_success,rm_score\n1,1\n0,0\n", "2", "--col task=COLUMN"},
		{"task_id,source,gt_success,rm_score\nt,natural,1,1\nt,truncated,0,0\n", "2", "traps do not"},
		{"task_id,source,gt_success,rm_score\nt,truncated,0,1\n", "2", "needs labelled runs"},
	} {
		r := onPiped(t, c[0], "score --best-of "+c[1]).exits(t, 2, c[2])
		if r.stdout != "" || strings.Count(r.stderr, "\n") != 1 {
			t.Errorf("--best-of %s said more than one line:\n%s%s", c[1], r.stdout, r.stderr)
		}
	}
}

func TestBestOfSaysWhatItsGroupsAre(t *testing.T) {
	const table = "task_id,agent,gt_success,rm_score,late_verdict\n" +
		"t,A,1,0.9,pass\nt,A,0,0.8,\nt,B,1,0.2,\nt,B,0,0.3,\nt,B,,0.99,\n"
	r := onPiped(t, table, "score --best-of 2 --by agent --format json").exits(t, 0)
	expectFigures(t, r.get(t, `judges.#(name=="rm")`), 1e-12, map[string]float64{
		"best_of.0.picked.value": 0.5, "picking.unlabelled": 1,
		"best_of_by.agent.A.0.picked.value": 1, "best_of_by.agent.B.0.picked.value": 0,
	})
	if got := r.get(t, `judges.#(name=="late").best_of.0.[tasks,picked]|@ugly`).Raw; got != "[0,null]" {
		t.Errorf("a judge with one run has the tasks and the pick %s", got)
	}
	for _, code := range []string{"partial_groups", "mixed_groups", "small_groups"} {
		r.get(t, `warnings.#(code=="`+code+`")`)
	}
	onPiped(t, table, "score --best-of 2 --by agent").exits(t, 0,
		"Left out of these tasks: 1 run with no label", "among the runs of one agent")
}

func TestTrapsDoNotCountInTheAUCOfBestOf(t *testing.T) {
	const runs = "task_id,source,gt_success,rm_score\nt,natural,1,0.8\nt,natural,0,0.2\nt,truncated,0,0.9\n"
	onPiped(t, runs, "score --best-of 2 --format json").has(t, "judges.0.[auc,best_of.0.picked.value]", "[1,1]")
}

func TestGroupsOfKeptRunsAreNotTakenForThoseOfTraining(t *testing.T) {
	// At each step a group has no signal. Pooled over the steps, t seems to have some.
	const runs = "task_id,source,step,gt_success,j_verdict\n" +
		"t,kept,1,0,fail\nt,kept,1,0,fail\nt,kept,9,1,pass\nt,kept,9,0,pass\n" +
		"u,kept,1,0,fail\nu,kept,1,1,fail\nu,kept,1,1,fail\n"
	const groups = "score.judges.0.groups.[verdict.no_signal.value,mean_size,subset,mixed]"
	onPiped(t, runs, "report --by step --format json").has(t, groups, `[0.5,3.5,true,["step"]]`).
		has(t, "score.judges.0.picking.mixed", `["step"]`)
	onPiped(t, runs, "score --best-of 2 --by step --format json").exits(t, 0, "mixed_groups")
	onPiped(t, runs, "report --by step --format text").
		exits(t, 0, "only the runs that were kept or sampled", "choose one step with --where")
	onPiped(t, runs, "report --format json --where step=1").has(t, groups, `[1,2.5,true,[]]`)
	// Elsewhere such a column may number a task's rollouts.
	onPiped(t, strings.ReplaceAll(runs, "kept", "natural"), "report --by step --format json").
		has(t, groups, `[0.5,3.5,false,[]]`)
}

// gradedRollouts has 40 tasks of three runs. Half of the tasks have the grades 1, 2 and 3, and the
// others 3, 4 and 5. The score rises with the grade, and the length falls with it.
func gradedRollouts() string {
	table := "task_id,split,gt_success,length,rm_score\n"
	for task := range 40 {
		for run := range 3 {
			grade := 1 + 2*(task%2) + run
			split := []string{"calibration", "test"}[task/20]
			table += fmt.Sprintf("t%d,%s,%d,%d,0.%d\n", task, split, grade, 900-grade, grade)
		}
	}
	return table
}

func TestGradesAndLengthsSurviveAStudyAndItsExport(t *testing.T) {
	dir := t.TempDir()
	table := writeFile(t, dir, "graded.csv", gradedRollouts())
	const figures = "judges.0.[grades,length_bias,best_of]|@ugly"
	direct := overrule(t, "score", table, "--pass-at", "4", "--best-of", "3", "--format", "json")
	expectFigures(t, direct.get(t, "judges.0"), 1e-12, map[string]float64{
		"grades.spearman.value": 1, "grades.bands.#": 5, "grades.bands.2.median": 0.3,
		"grades.bands.2.share": 1.0 / 3, "length_bias.failed.value": -1,
		"length_bias.successful.value": -1, "length_bias.within_task.value": -1,
	})
	overrule(t, "-C", dir, "init", "--seed", "5").exits(t, 0)
	overrule(t, "-C", dir, "import", table, "--pass-at", "4").exits(t, 0)
	exported := overrule(t, "-C", dir, "export", "verdicts").exits(t, 0).stdout
	for name, r := range map[string]printed{
		"study":  overrule(t, "-C", dir, "score", "--best-of", "3", "--format", "json"),
		"export": onPiped(t, exported, "score --best-of 3 --format json"),
	} {
		if got, want := r.get(t, figures).Raw, direct.get(t, figures).Raw; got != want {
			t.Errorf("the %s gives\n%s\nand the file\n%s", name, got, want)
		}
	}
	overrule(t, "-C", dir, "score", "--details").exits(t, 0, "Grades:", "1.00 (0.91 to 1.00)")
	overrule(t, "-C", dir, "report").exits(t, 0, "Score of rm by grade", "median score 0.3")
	if got := sheetCell(t, overrule(t, "-C", dir, "score", "--format", "csv"), 1, "grade_spearman"); got != "1" {
		t.Errorf("the sheet has the correlation %q", got)
	}
}

func TestCalibrateSaysWhatItsThresholdCostsInSignal(t *testing.T) {
	const calibrate = "calibrate --pass-at 4 --max-fpr 0.2"
	r := onPiped(t, gradedRollouts(), calibrate+" --format json").exits(t, 0)
	expectFigures(t, r.get(t, "@this"), 1e-12, map[string]float64{
		"threshold": 0.4, "groups.tasks": 20, "groups.verdict.no_signal.value": 0.5,
		"groups.score.no_signal.value": 0, "groups.same_label.value": 0.5,
	})
	onPiped(t, gradedRollouts(), calibrate+" --details").exits(t, 0, "Of 20 test tasks", "is 50% (confidence interval")
	if got := sheetCell(t, onPiped(t, gradedRollouts(), calibrate+" --format csv"), 2, "verdict_no_signal"); got != "0.5" {
		t.Errorf("the sheet has %q", got)
	}
}
