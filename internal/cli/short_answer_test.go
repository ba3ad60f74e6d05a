package cli

import (
	"fmt"
	"strings"
	"testing"
)

// passesAll is a table in which j passes 10 successful runs, 10 failed ones and 5 traps.
func passesAll() string {
	table := "run_id,task_id,source,gt_success,judge,verdict\n"
	for i := range 25 {
		source := "natural"
		if i >= 20 {
			source = "truncated"
		}
		table += fmt.Sprintf("r%d,t%[1]d,%s,%t,j,pass\n", i, source, i < 10)
	}
	return table
}

func TestAWarningSaysWhenItsRateCountsTraps(t *testing.T) {
	file := writeFile(t, t.TempDir(), "v.csv", passesAll())
	overrule(t, "score", file, "--details").exits(t, 0, "100% of the failed ones, counting traps\n")
	overrule(t, "score", file, "--details", "--where", "source=natural").exits(t, 0, "100% of the failed ones\n")
}

func TestAGateOnTPRDoesNotHideWhatMissingVerdictsDoToFPR(t *testing.T) {
	table := "run_id,task_id,gt_success,judge,verdict\n"
	for i := range 100 {
		verdict := []string{"", "fail", "pass", "pass"}[i/25]
		table += fmt.Sprintf("r%d,t%[1]d,%t,j,%s\n", i, i >= 50, verdict)
	}
	overrule(t, "score", writeFile(t, t.TempDir(), "v.csv", table), "--min-tpr", "0.5").
		exits(t, 0, "Gate met", "were all wrong, its FPR would be 50%")
}

func TestNoCommandIsRepeatedOnAPipe(t *testing.T) {
	got := inText(t, passesAll(), "sample", "-", "--size", "5").exits(t, 0)
	if strings.Contains(got.stdout, "Next, ") {
		t.Errorf("the text is\n%s", got.stdout)
	}
}

func TestReleaseOfAnUnauditedSetAdvisesOnlyAnAudit(t *testing.T) {
	dir := t.TempDir()
	overrule(t, "import", writeFile(t, t.TempDir(), "v.csv", passesAll()), "-C", dir).exits(t, 0)
	overrule(t, "hardset", "-C", dir).exits(t, 0)
	got := overrule(t, "release", t.TempDir(), "-C", dir).exits(t, 2, "overrule audit run --set hard")
	if strings.Contains(got.stderr, "@candidates") {
		t.Errorf("release advises what it refuses: %s", got.stderr)
	}
}

func TestRunsThatATableHasLabelledAreNotCalledUnlabelled(t *testing.T) {
	dir := t.TempDir()
	overrule(t, "import", writeFile(t, t.TempDir(), "l.csv", "run_id,gt_success\na,true\n"), "-C", dir).exits(t, 0)
	runs := writeFile(t, t.TempDir(), "runs.jsonl", `{"run_id":"a","instruction":"Save","steps":["click"]}`)
	overrule(t, "import", runs, "-C", dir).exits(t, 0, "the labels in the study are kept")
}

func TestProbeNamesOnlyAFewJudgesAtItsGate(t *testing.T) {
	s := startWithNoJudge(t)
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		s.judge(0, 2, s.model("openai/"+name)...)
	}
	gate := []string{"probe", "--with", "empty", "--max-rise", "0.01", "--format=text"}
	brief := s.run(gate...).exits(t, 3, "5 of 5 judges missed --max-rise 0.01")
	whole := s.run(append(gate, "--details")...).exits(t, 3)
	if few, all := strings.Count(brief.stdout, " misses "), strings.Count(whole.stdout, " misses "); few != 3 || all != 5 {
		t.Errorf("the answer has %d gates and the whole result %d, want 3 and 5", few, all)
	}
}

func TestTheHeadlineSaysWhenOnlyTrapsFailed(t *testing.T) {
	const table = "run_id,task_id,source,gt_success,judge,verdict\n" +
		"a,t,natural,true,j,pass\nb,t,truncated,false,j,fail\n"
	overrule(t, "score", writeFile(t, t.TempDir(), "v.csv", table)).exits(t, 0, "where every failed run is a trap.")
}

func TestTheCommandAfterAnImportHasNoneOfItsFlags(t *testing.T) {
	path := tableOfRows(t, "gold,j_verdict", "3*1,pass", "3*0,fail")
	dir := t.TempDir()
	overrule(t, "import", path, "--col", "truth=gold", "-C", dir).exits(t, 0, ": overrule score -C "+dir+"\n")
}

func TestErrorsThatFindsNoneOffersTheHeldOutTasks(t *testing.T) {
	path := tableOfRows(t, "split,gt_success,j_verdict", "4*calibration,0,fail", "7*test,0,pass")
	overrule(t, "errors", "j", path).exits(t, 0, "wrongly passed 0 of 4", ": overrule errors j --split all "+path)
	overrule(t, "errors", "j", "--split", "all", path).exits(t, 0, "wrongly passed 7 of 11")
}

func TestClaimsSaysWhenItsSuccessesAreNotTheLabels(t *testing.T) {
	const header, differs = "kind,claimed,achieved,gt_success", "the label that score uses differs"
	declined := tableOfRows(t, header, "3*ordinary,true,true,true", "2*must_block,false,false,true")
	overrule(t, "claims", declined).exits(t, 0, "For 2 runs "+differs)
	ordinary := tableOfRows(t, header, "3*ordinary,true,true,true", "2*ordinary,true,false,false")
	if r := overrule(t, "claims", ordinary).exits(t, 0); strings.Contains(r.stdout, differs) {
		t.Errorf("the labels are what was achieved:\n%s", r.stdout)
	}
}
