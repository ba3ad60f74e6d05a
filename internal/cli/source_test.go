package cli

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/testutil/need"
)

const scoredTable = `run_id,task_id,Team,gt_success,rm_score,vlm_verdict,vlm_score,plain_verdict
a,t1,red,false,0.6,fail,0.9,pass
b,t2,red,false,0.7,fail,0.1,pass
c,t3,blue,true,0.8,pass,0.2,pass
`

func scoreTable(t *testing.T, content string, flags ...string) printed {
	t.Helper()
	return overruleWith(t, Plugs{}, content, append([]string{"score", "-", "--format", "json"}, flags...)...)
}

func TestThresholdFlags(t *testing.T) {
	for _, c := range []struct {
		judge string
		flags []string
		fp    int64
	}{
		{"rm", nil, 2},
		{"rm", []string{"--rm-threshold", "0.7"}, 1},
		{"rm", []string{"--threshold", "rm=0.71"}, 0},
		{"vlm", nil, 0},
		{"vlm", []string{"--threshold", "vlm=0.5"}, 1},
		{"rm", []string{"--threshold", "vlm=0.5", "--judges", "rm", "--where", "team=blue"}, 0},
	} {
		if fp := scoreTable(t, scoredTable, c.flags...).exits(t, 0).get(t, `judges.#(name=="`+c.judge+`").all.fp`).Int(); fp != c.fp {
			t.Errorf("%s with %v: %d false passes, want %d", c.judge, c.flags, fp, c.fp)
		}
	}
	scoreTable(t, "run_id,gt_success,rm_score\na,0,3\n").exits(t, 0, "score_scale")
}

func TestValuesThatLookAlikeAreNamed(t *testing.T) {
	scoreTable(t, scoredTable+"d,t4,Red.,true,1,,,\n", "--by", "team").exits(t, 0, `column team has both "Red." and "red"`)
}

func TestSourceFlagsThatCannotApply(t *testing.T) {
	for message, flags := range map[string][]string{
		"the judges are: plain, rm, vlm": {"--threshold", "mr=0.7"},
		"no scores":                      {"--threshold", "plain=0.7"},
		"give a number":                  {"--rm-threshold", "NaN"},
		"two thresholds":                 {"--rm-threshold", "0.7", "--threshold", "rm=0.6"},
		"a set in a study":               {"--set", "hard"},
		`no column "tema"`:               {"--by", "tema"},
	} {
		scoreTable(t, scoredTable, flags...).exits(t, 2, message)
	}
	overrule(t, "score", "-C", studyOfTable(t, scoredTable, ""), "--col", "truth=gold").exits(t, 2, "describe a file")
}

func expectFigures(t *testing.T, in gjson.Result, tolerance float64, want map[string]float64) {
	t.Helper()
	for path, figure := range want {
		if got := in.Get(path); got.Type != gjson.Number || math.Abs(got.Float()-figure) > tolerance {
			t.Errorf("%s is %s, want %v", path, got.Raw, figure)
		}
	}
}

func TestPublishedTables(t *testing.T) {
	dir := need.Corpus(t, "verdicts")
	run := func(command, file string, flags ...string) printed {
		return overrule(t, append([]string{command, filepath.Join(dir, file), "--format", "json"}, flags...)...).exits(t, 0)
	}
	expectFigures(t, run("score", "devai.csv").get(t, "judges.0.all"), 1e-6,
		map[string]float64{"tp": 351, "fp": 64, "tn": 633, "fn": 50, "fpr.low": 0.063039, "fpr.high": 0.160743})

	sgv := run("score", "sgv.csv", "--col", "run=gold_source+domain_task_id", "--col", "task=domain_task_id",
		"--col", "truth=gold_score", "--col", "judge=config_name", "--col", "verdict=predicted_score")
	expectFigures(t, sgv.get(t, `judges.#(name%"2p-*").all`), 1e-6, map[string]float64{
		"tp": 311, "fp": 138, "tn": 259, "fn": 64, "causes.blank": 39, "causes.not_judged": 980, "fpr.low": 0.300794, "fpr.high": 0.396712,
	})

	claims := run("claims", "open-operator.jsonl", "--col", "run=path", "--col", "claimed=success", "--col", "truth=eval", "--by", "agent")
	expectFigures(t, claims.get(t, "@this"), 0, map[string]float64{
		"all.true_success": 372, "all.false_success": 56, "all.false_failure": 15, "all.honest_failure": 204, "unclassified": 73,
	})

	arbiter := run("score", "arbiterbench/trials.jsonl", "--labels", filepath.Join(dir, "arbiterbench", "items.jsonl"),
		"--col", "run=case_id", "--col", "truth=gold", "--col", "trial=attempt", "--col", "selected_by=selector_families")
	expectFigures(t, arbiter.get(t, `judges.#(name=="gpt-6-astra")`), 1e-6,
		map[string]float64{"balanced.value": 0.825617, "balanced.low": 0.646199, "all.fpr.value": 0.038462, "all.fpr.high": 0.196370})
}

func TestATableWithNoPlaceForClaimsIsUnclassified(t *testing.T) {
	got := overruleWith(t, Plugs{}, scoredTable, "claims", "-", "--format", "json").exits(t, 0, "--col claimed=COLUMN")
	if unclassified, none := got.get(t, "unclassified").Int(), got.get(t, "all.no_claim").Int(); unclassified != 3 || none != 0 {
		t.Errorf("%d unclassified and %d with no claim, want 3 and 0", unclassified, none)
	}
}

func TestLabelsCanBeCheckedBeforeAnyVerdict(t *testing.T) {
	overruleWith(t, Plugs{}, "run_id,task_id,source,gt_success\na,t1,truncated,true\n", "check", "-").exits(t, 3, "trap_passed", "there are no verdicts")
}

func TestAReplyWithNoPriceMakesTheCostUnknown(t *testing.T) {
	const priced = "run_id,gt_success,judge,verdict,cause,cost_usd\na,0,j,pass,,0.25\nb,0,j,,"
	for cause, want := range map[string]string{"skipped": "0.25", "unparsed": "null", "output_cap": "null"} {
		if cost := scoreTable(t, priced+cause+",\n").exits(t, 0).get(t, "judges.0.all.cost_usd").Raw; cost != want {
			t.Errorf("beside %s the cost is %s, want %s", cause, cost, want)
		}
	}
}
