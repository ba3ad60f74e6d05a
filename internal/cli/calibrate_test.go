package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/need"
)

// halvedTable has the same 100 failed and 100 successful runs in each half. The
// failed ones score 0.00 to 0.99 and the others 0.505 to 1.495. a and b each pass
// another fifth of the failed runs, and all the successful ones.
func halvedTable() string {
	var rows strings.Builder
	rows.WriteString("run_id,task_id,split,gt_success,rm_score,a_verdict,b_verdict\n")
	for _, split := range []string{"calibration", "test"} {
		for i := range 100 {
			fmt.Fprintf(&rows, "r,%s-f%d,%[1]s,false,%.2[3]f,%v,%v\n", split, i, float64(i)/100, i < 20, i >= 20 && i < 40)
			fmt.Fprintf(&rows, "r,%s-s%d,%[1]s,true,%.3[3]f,true,true\n", split, i, 0.505+float64(i)/100)
		}
	}
	return rows.String()
}

// inStudy makes a study of those files, and returns a way to run commands in it with JSON output.
func inStudy(t *testing.T, plugs Plugs, config string, files ...string) (dir string, run func(stdin string, args ...string) printed) {
	t.Helper()
	dir = t.TempDir()
	writeFile(t, dir, "overrule.yaml", config)
	run = func(stdin string, args ...string) printed {
		t.Helper()
		return overruleWith(t, plugs, stdin, append([]string{"-C", dir, "--format", "json"}, args...)...)
	}
	for _, file := range files {
		run("", "import", file).exits(t, 0)
	}
	return dir, run
}

// has fails the test unless a path in the output is that JSON, spacing aside.
func (r printed) has(t *testing.T, path, want string) printed {
	t.Helper()
	if got := r.get(t, path).Get("@ugly").Raw; got != want {
		t.Errorf("%s is %s, want %s\n%s", path, got, want, r.stderr)
	}
	return r
}

func TestCalibrateAFile(t *testing.T) {
	path := writeFile(t, t.TempDir(), "v.csv", halvedTable())
	// 1 of 100 bounds at 4.7% and 2 of 100 at 6.2%, so the walk stops before 0.98.
	overrule(t, "calibrate", path, "--judge", "rm", "--max-fpr", "0.05", "--format", "json").exits(t, 0).
		has(t, "[judge,threshold,calibration.fp,test.fp,test.tp,stored]", `["rm",0.985,1,1,52,false]`)
	overrule(t, "calibrate", path, "--max-fpr", "5%", "--details").exits(t, 0, "scores it 0.985 or more", "AUC is 0.87")
	overrule(t, "calibrate", path, "--max-fpr", "0.01", "--format", "json").exits(t, 3, "takes 299 failed runs, each from a different task", "as much as 100 from").has(t, "threshold", "null")
	overrule(t, "calibrate", path, "--judge", "a", "--max-fpr", "0.05").exits(t, 2, "no scores")
	overrule(t, "calibrate", path, "--max-fpr", "0").exits(t, 2, "above 0")
	overrule(t, "calibrate", path).exits(t, 2, "max-fpr")
}

func TestAStoredThresholdIsScoredOnTheTestTasksAlone(t *testing.T) {
	_, run := inStudy(t, Plugs{}, "", writeFile(t, t.TempDir(), "v.csv", halvedTable()))
	const figures = `[judges.#(name=="rm").all.[fp,tn,missing],judges.#(name=="a").all.runs]`
	run("", "calibrate", "--max-fpr", "0.05", "--dry-run").exits(t, 0)
	run("", "score").has(t, figures, "[[100,100,0],400]")
	run("", "calibrate", "--max-fpr", "0.05").exits(t, 0)
	run("", "score").has(t, figures, "[[1,99,0],400]")
	overruleWith(t, Plugs{}, run("", "export", "verdicts").stdout, "score", "-", "--format", "json").has(t, figures, "[[1,99,0],400]")

	run("", "calibrate", "--max-fpr", "0.05").exits(t, 0).has(t, "[threshold,calibration.runs]", "[0.985,200]")
	run("", "calibrate", "--max-fpr", "0.01").exits(t, 3, "keeps its stored threshold")
	run("", "calibrate", "--judge", "rm", "--forget").exits(t, 0)
	run("", "score").has(t, figures, "[[100,100,0],400]")
}

func TestCalibrateRefusesAScoreThatTiesAtItsTop(t *testing.T) {
	args := []string{need.Corpus(t, "verdicts", "sgv.csv"), "--format", "json", "--col", "run=gold_source+domain_task_id", "--col", "task=domain_task_id",
		"--col", "truth=gold_score", "--col", "judge=config_name", "--col", "verdict=predicted_score", "--col", "score=success_prob"}
	for _, name := range overrule(t, append([]string{"score"}, args...)...).get(t, "judges.#.name").Array() {
		for _, target := range []string{"0.05", "0.2"} {
			overrule(t, append([]string{"calibrate", "--judge", name.Str, "--max-fpr", target}, args...)...).exits(t, 3).has(t, "threshold", "null")
		}
	}
}

// Each half of halvedTable has 200 runs, and the calibration half chose the threshold.
func TestEveryCommandCountsTheSameRunsOfACalibratedJudge(t *testing.T) {
	unlabelled := "r,new,test,,0.99,true,true\n" + "r2,new,test,,0.1,true,true\nr3,new,test,,0.1,true,true\n"
	_, run := inStudy(t, Plugs{}, "", writeFile(t, t.TempDir(), "v.csv", halvedTable()+unlabelled))
	run("", "calibrate", "--max-fpr", "0.05").exits(t, 0).has(t, "threshold", "0.985")
	for _, typed := range [][]string{nil, {"--threshold", "rm=0.985"}, {"--threshold", "rm=0.9"}} {
		for _, c := range [][2]string{
			{"score --judges rm", "judges.0.all"},
			{"estimate --judge rm", "judges.0.labelled"},
			{"panel --judges rm,a --rule all", "panels.0.all"},
		} {
			counts := run("", append(strings.Fields(c[0]), typed...)...).exits(t, 0).get(t, c[1]+".[tp,fp,tn,fn]")
			total := int64(0)
			for _, n := range counts.Array() {
				total += n.Int()
			}
			if total != 200 {
				t.Errorf("%s %v counts %s, want 200 runs in all", c[0], typed, counts.Raw)
			}
		}
	}
}

func TestReportCallsOnlyTheCalibratedThresholdCalibrated(t *testing.T) {
	_, run := inStudy(t, Plugs{}, "", writeFile(t, t.TempDir(), "v.csv", halvedTable()))
	run("", "calibrate", "--max-fpr", "0.05").exits(t, 0)
	for threshold, want := range map[string]bool{"0.985": true, "0.1": false} {
		page := run("", "report", "--format", "markdown", "--threshold", "rm="+threshold).exits(t, 0).stdout
		if got := strings.Contains(page, threshold+" (calibrated)"); got != want {
			t.Errorf("at %s, called calibrated: %v", threshold, got)
		}
	}
}
