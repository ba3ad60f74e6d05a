package cli

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/must"
)

const labelAdvice = "overrule label"

// unlabelledTable has 20 runs. The judge a passes 3, and b passes 8 of the 16 that it answers.
// They differ on 7: a alone passes 1, and b alone 6.
func unlabelledTable(t *testing.T) string {
	return tableOfRows(t, "agent,gt_success,claimed,a_verdict,b_verdict,rm_score",
		"2*old,,true,pass,pass,0.9", "1*old,,true,pass,fail,0.8", "7*old,,true,fail,fail,0.1",
		"6*new,,true,fail,pass,0.2", "4*new,,false,fail,timeout,0.3")
}

func TestScoreWithoutLabelsGivesWhatTheJudgesSaid(t *testing.T) {
	path := unlabelledTable(t)
	const score = "score --judges a,b --by agent"
	r := on(t, path, score).exits(t, 0).warns(t, "no_labels", true)
	r.has(t, "[judges.0.all.fpr,judges.0.all.accuracy,judges.0.all.tp,unlabelled]", "[null,null,0,20]")
	// The bounds are Clopper-Pearson's, for 3 of 20, 8 of 16 and 7 of 16.
	expectFigures(t, r.get(t, "without_labels"), 1e-4, map[string]float64{
		"judges.0.all.passed.value": 0.15, "judges.0.all.passed.low": 0.0321, "judges.0.all.passed.high": 0.3789,
		"judges.1.all.passed.value": 0.5, "judges.1.all.passed.low": 0.2465, "judges.1.all.causes.timeout": 4,
		"judges.1.all.passed_range.low": 0.4, "judges.1.all.passed_range.high": 0.6,
		"judges.0.by.agent.old.passed.value": 0.3, "judges.1.by.agent.new.passed.value": 1,
		"pairs.0.runs": 16, "pairs.0.only_a_passed": 1, "pairs.0.only_b_passed": 6,
		"pairs.0.disagree.low": 0.1975, "pairs.0.disagree.high": 0.7012, "any_two.disagreed": 7,
	})

	text := on(t, path, score+" --format text --details").exits(t, 0).says(t,
		"not how often they were right", "disagree on 7 of the 16 runs", "By agent", labelAdvice)
	if strings.Contains(text.stdout, "FPR") {
		t.Errorf("an FPR is named with no labels:\n%s", text.stdout)
	}

	sheet, err := csv.NewReader(strings.NewReader(on(t, path, score+" --format csv").exits(t, 0).stdout)).ReadAll()
	must.Succeed(t, err)
	for column, want := range map[string]string{
		"judge": "a", "fpr": "", "says_pass": "0.15", "disagrees_with_b": "0.4375", "unlabelled_fails": "17",
	} {
		if got := sheet[1][slices.Index(sheet[0], column)]; got != want {
			t.Errorf("%s is %q, want %q", column, got, want)
		}
	}
}

func TestWithoutLabelsARunCountsOnceAndByItsWeight(t *testing.T) {
	const table = "run_id,gt_success,inclusion_probability,judge,trial,verdict\n" +
		"1,,0.5,j,1,pass\n1,,0.5,j,2,pass\n1,,0.5,j,3,fail\n1,,0.5,j,4,pass\n2,,0.25,j,1,fail\n"
	// Three quarters at the weight 2, and none at the weight 4.
	onTable(t, table, "score", "--format", "json").exits(t, 0).
		has(t, "without_labels.judges.0.all.[passed.value,passes,fails,runs]", "[0.25,3,2,2]")
}

func TestOneLabelEndsTheFiguresWithoutLabels(t *testing.T) {
	r := on(t, tableOfRows(t, "gt_success,a_verdict", "1*false,pass", "9*,pass"), "score").exits(t, 0)
	if strings.Contains(r.stdout, "without_labels") || strings.Contains(r.stdout+r.stderr, labelAdvice) {
		t.Errorf("a labelled table is taken for one with no labels:\n%s", r.stdout)
	}
}

func TestTheReportWithoutLabelsShowsNoErrorRate(t *testing.T) {
	r := on(t, unlabelledTable(t), "report --by agent --format html").exits(t, 0).says(t, "is not known yet", labelAdvice)
	want := []string{"passes", "disagreement", "missing", "groups", "method"}
	if got := sectionsOf(r.stdout); !slices.Equal(got, want) || strings.Contains(r.stdout, "FPR") {
		t.Errorf("the sections are %v, want %v and no FPR", got, want)
	}
}

func TestATrendWithoutLabelsHasPassRatesAlone(t *testing.T) {
	path := tableOfRows(t, "step,gt_success,a_verdict", "4*1,,fail", "4*2,,fail", "4*3,,pass")
	r := on(t, path, "report --by step --format text").exits(t, 0).says(t, "What changes along step", "100% (40-100)")
	if strings.Contains(r.stdout, "undefined") {
		t.Errorf("the trend has figures that need labels:\n%s", r.stdout)
	}
}

func TestEveryCommandThatFindsNoLabelsPointsToLabel(t *testing.T) {
	path := unlabelledTable(t)
	_, run := inStudy(t, Plugs{}, "")
	run("", "import", path, "--format", "text").exits(t, 0, labelAdvice)
	for command, code := range map[string]int{
		"score": 0, "report": 0, "claims": 0, "compare": 0, "panel --judges a,b": 0, "hardset": 0, "history add": 0,
		"sample --max-fpr 0.05": 0, "sample --name some --size 5 --by gt_success": 2, "check": 3, "estimate": 3,
		"score --best-of 1": 2, "trap": 0, "audit queue": 0,
		// No gate is met, however loose.
		"score --max-fpr 0.99": 3, "score --min-tpr 0.01": 3, "report --max-fpr 0.99": 3,
		"calibrate --judge rm --max-fpr 0.99": 3, "panel --judges a,b --max-fpr 0.99": 3,
	} {
		t.Run(command, func(t *testing.T) {
			for _, format := range []string{"text", "json"} {
				run("", append(strings.Fields(command), "--format", format)...).exits(t, code, labelAdvice)
			}
		})
	}
	run("", "plan").exits(t, 0, labelAdvice)
	noColumn := tableOfRows(t, "claimed,a_verdict", "2*true,pass")
	for _, command := range []string{"score", "report", "claims"} {
		on(t, noColumn, command).exits(t, 2, "--col truth=COLUMN", "import the runs into a study", labelAdvice)
	}
}

func TestARewardAndATrainingSetWithoutLabelsPointToLabel(t *testing.T) {
	const line = `{"run_id":"r1","instruction":"Save it","final_message":"Saved.","claimed":true}`
	_, run := inStudy(t, Plugs{}, "", writeFile(t, t.TempDir(), "runs.jsonl", line))
	run("", "judge", "self-report").exits(t, 0)
	run(line, "reward", "self-report").exits(t, 0, labelAdvice)
	run("", "export", "runs", "--passed-by", "self-report").exits(t, 0, labelAdvice)
}
