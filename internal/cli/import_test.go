package cli

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/need"
)

func importStudy(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	overrule(t, "init", "-C", dir).exits(t, 0)
	return dir
}

// imported is the summary's runs, pass, fail, unlabelled and added.
func (r printed) imported(t *testing.T, code int, want string) printed {
	t.Helper()
	if got := r.exits(t, code).get(t, "[runs,pass,fail,unlabelled,added]").Raw; got != want {
		t.Errorf("got %s, want %s\n%s", got, want, r.stderr)
	}
	return r
}

func TestImportGivesTheCorpusCounts(t *testing.T) {
	for folder, want := range map[string][3]int{
		"harbor/openclaw": {26, 32, 2}, "harbor/oracle-and-errors": {3, 0, 2}, "atif/phoenix": {0, 0, 14}, "atif/scout": {0, 0, 3},
		"osworld/karakuri": {0, 2, 1}, "osworld/2024-03": {0, 0, 2}, "osworld/jedi": {1, 0, 0},
		"swe-bench/mini-v1": {20, 20, 0}, "swe-bench/mini-v2": {12, 12, 0}, "swe-bench/swe-agent": {5, 7, 0},
		"swe-bench/leaderboard": {4, 4, 0}, "swe-bench/swe-agent-2024": {0, 0, 1},
		"tau2/airline.json": {28, 22, 0}, "tau2/telecom.json": {14, 6, 0}, "tau2/airline-one-crash.json": {49, 0, 1}, "tau2/voice-directory": {0, 0, 3},
		"tau/gpt-4o-airline.json": {84, 116, 0}, "tau/retail-with-crashes": {17, 16, 3}, "itbench": {0, 0, 5}, "dtap": {3, 0, 1},
		"terminal-bench-1":   {4, 4, 1},
		"inspect/inspect-ai": {12, 8, 11}, "inspect/zstd": {0, 0, 2}, "inspect/scout": {64, 37, 0}, "inspect/several-scorers": {9, 18, 0},
	} {
		t.Run(folder, func(t *testing.T) {
			path := need.Corpus(t, "runs", folder)
			runs := want[0] + want[1] + want[2]
			// One Inspect log is there in both formats, and one DTap run is a Git LFS pointer.
			added, code := runs-map[string]int{"inspect/inspect-ai": 1}[folder], map[string]int{"dtap": 1}[folder]
			overrule(t, "import", "-C", importStudy(t), "--format", "json", path).imported(t, code, fmt.Sprintf("[%d,%d,%d,%d,%d]", runs, want[0], want[1], want[2], added))
		})
	}
}

func TestHalfOfMiniSWEAgentsClaimsAreFalse(t *testing.T) {
	path, dir := need.Corpus(t, "runs/swe-bench/mini-v1"), importStudy(t)
	overrule(t, "import", "-C", dir, path).exits(t, 0)
	if got := overrule(t, "claims", "-C", dir, "--format", "json").exits(t, 0).get(t, "[runs,all.true_success,all.false_success]").Raw; got != "[40,20,20]" {
		t.Errorf("got %s", got)
	}
}

const twoRunsToImport = `{"run_id":"r1","task_id":"t1","instruction":"Save","steps":["click"],"level":"easy"}
{"run_id":"r2","task_id":"t2","instruction":"Send","steps":["type"],"gt_success":true}
`

func TestLabelsAndVerdictsJoinImportedRuns(t *testing.T) {
	files := t.TempDir()
	runs := writeFile(t, files, "runs.jsonl", twoRunsToImport)
	verdicts := writeFile(t, files, "verdicts.csv", "run_id,task_id,gt_success,vlm_verdict\nr1,t1,false,pass\nr2,t2,true,pass\n")
	labels := writeFile(t, t.TempDir(), "labels.csv", "case,gold\nr1,fail\n")

	later := importStudy(t)
	overrule(t, "import", "-C", later, "--format", "json", runs).imported(t, 0, "[2,1,0,1,2]")
	overrule(t, "import", "-C", later, "--format", "json", labels, "--col", "run=case", "--col", "truth=gold").imported(t, 0, "[1,0,1,0,0]")
	overrule(t, "import", "-C", later, verdicts).exits(t, 0, "New to the study: 2 verdicts.")
	together, folder := importStudy(t), importStudy(t)
	overrule(t, "import", "-C", together, "--format", "json", verdicts, runs).imported(t, 0, "[2,1,1,0,2]")
	overrule(t, "import", "-C", folder, "--format", "json", files).imported(t, 0, "[2,1,1,0,2]")
	for _, dir := range []string{later, together, folder} {
		if got := overrule(t, "score", "-C", dir, "--judges", "vlm", "--format", "json").exits(t, 0).get(t, "[runs,judges.0.all.tp,judges.0.all.fp]").Raw; got != "[2,1,1]" {
			t.Errorf("got %s", got)
		}
	}
	overrule(t, "import", "-C", importStudy(t), "--format", "json", runs, "--labels", labels, "--col", "run=case", "--col", "truth=gold").imported(t, 0, "[2,1,1,0,2]")
}

func TestImportExitCodes(t *testing.T) {
	dir, files := importStudy(t), t.TempDir()
	good, cut := writeFile(t, files, "good.jsonl", twoRunsToImport), writeFile(t, files, "cut.jsonl", `{"run_id":"r9","instruction":"Go"}`+"\n{")
	overrule(t, "import", "-C", dir, good, filepath.Join(files, "absent")).exits(t, 2, "absent")
	overrule(t, "import", "-C", dir, cut).exits(t, 2, "cut.jsonl, line 2")
	overrule(t, "import", "-C", dir, t.TempDir()).exits(t, 2, "holds no runs")
	overrule(t, "import", "-C", dir, good, "--from", "tau3").exits(t, 2, "tau2")
	overrule(t, "import", "-C", dir, good, "--from", "harbor").exits(t, 2, "harbor")
	overrule(t, "import", "-C", dir, "--format", "json", cut, good).imported(t, 1, "[2,1,0,1,2]")
	other := writeFile(t, files, "other.jsonl", strings.ReplaceAll(twoRunsToImport, "click", "tap"))
	overrule(t, "import", "-C", dir, other).exits(t, 2, "--batch")
	overrule(t, "import", "-C", dir, "--format", "json", other, "--batch", "tonight").imported(t, 0, "[2,1,0,1,2]")
}

func TestExportedRunsComeBackThroughAPipe(t *testing.T) {
	first, second := importStudy(t), importStudy(t)
	overruleWith(t, Plugs{}, twoRunsToImport, "import", "-C", first, "-").exits(t, 0, "standard input")
	exported := overrule(t, "export", "runs", "-C", first).exits(t, 0).stdout
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	if _, err := zipped.Write([]byte(exported)); err != nil || zipped.Close() != nil {
		t.Fatal("cannot pack the export")
	}
	overruleWith(t, Plugs{}, packed.String(), "import", "-C", second, "--format", "json", "-").imported(t, 0, "[2,1,0,1,2]")
	if again := overrule(t, "export", "runs", "-C", second).stdout; again != exported {
		t.Errorf("exported\n%s\nand then\n%s", exported, again)
	}
	if id := overrule(t, "export", "runs", "-C", second, "--where", "level=easy").get(t, "run_id").Str; id != "r1" {
		t.Errorf("the selected run is %s", id)
	}
}

func TestImportReadsALongLineWhole(t *testing.T) {
	dir, long := importStudy(t), strings.Repeat("x", 15<<20)+"the end"
	overrule(t, "import", "-C", dir, writeFile(t, t.TempDir(), "long.jsonl", `{"steps":[{"observation":"`+long+`"}],"run_id":"r","instruction":"Go"}`)).exits(t, 0)
	if !strings.Contains(overrule(t, "export", "runs", "-C", dir).stdout, long) {
		t.Error("the observation is not whole")
	}
}

func TestRunsKnownOnlyFromATableSurviveAnExportAndGetTheirContentLater(t *testing.T) {
	first, second := importStudy(t), importStudy(t)
	overruleWith(t, Plugs{}, "run_id,task_id,gt_success,claimed\nr1,t1,false,true\n", "import", "-C", first, "-").exits(t, 0)
	exported := overrule(t, "export", "runs", "-C", first).exits(t, 0).stdout
	overruleWith(t, Plugs{}, exported, "import", "-C", first, "--format", "json", "-").imported(t, 0, "[1,0,1,0,0]")
	overruleWith(t, Plugs{}, exported, "import", "-C", second, "--format", "json", "-").imported(t, 0, "[1,0,1,0,1]")
	overruleWith(t, Plugs{}, twoRunsToImport, "import", "-C", second, "-").exits(t, 0)
	if got := overrule(t, "export", "runs", "-C", second, "--where", "task_id=t1").get(t, "[instruction,claimed,gt_success]").Raw; got != `["Save",true,false]` {
		t.Errorf("got %s", got)
	}
	overruleWith(t, Plugs{}, overrule(t, "export", "runs", "-C", second).stdout, "import", "-C", second, "--format", "json", "-").imported(t, 0, "[2,1,1,0,0]")
}
