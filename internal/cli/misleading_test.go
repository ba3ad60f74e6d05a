package cli

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// tableOfRows writes a CSV file in which each row, given as "COUNT*cells", is a task of its own.
func tableOfRows(t *testing.T, header string, groups ...string) string {
	t.Helper()
	var text strings.Builder
	text.WriteString("run_id,task_id," + header + "\n")
	id := 0
	for _, group := range groups {
		var count int
		_, _ = fmt.Sscanf(group, "%d*", &count)
		_, cells, _ := strings.Cut(group, "*")
		for range count {
			id++
			fmt.Fprintf(&text, "r%d,t%[1]d,%s\n", id, cells)
		}
	}
	return writeFile(t, t.TempDir(), "table.csv", text.String())
}

// on runs a command on a file, with JSON output unless the command names a format.
func on(t *testing.T, path, command string) printed {
	t.Helper()
	return overrule(t, append([]string{"--format", "json"}, append(strings.Fields(command), path)...)...)
}

// says fails the test unless the result itself, and not only a warning, holds each text.
func (r printed) says(t *testing.T, texts ...string) printed {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.stdout, text) {
			t.Errorf("the result lacks %q\n%s", text, r.stdout)
		}
	}
	return r
}

func TestAJudgeThatPassesNoSuccessfulRunMeetsNoGate(t *testing.T) {
	path := tableOfRows(t, "gt_success,j_score,never_verdict", "200*0,30%,fail", "200*1,80%,fail")
	on(t, path, "score --judges j --threshold j=70 --max-fpr 0.05").exits(t, 3, "the threshold of j, 70, is above every one of its scores").
		has(t, "gates.0.[passed,refusal]", `[false,"passes_no_success"]`)
	on(t, path, "score --judges never --format text").exits(t, 0).says(t, "0% of failed runs", "never passes no successful run")
	on(t, path, "panel --judges never --max-fpr 0.05").exits(t, 3, "No panel passes a successful run")

	// Only one failed run scores above the others, which all tie.
	lone := tableOfRows(t, "split,gt_success,j_score", "1*calibration,0,1", "199*calibration,0,0.5", "50*calibration,1,0.5")
	on(t, lone, "calibrate --max-fpr 0.05").exits(t, 3, "passes no successful run").has(t, "threshold", "null")
	// With no successful run to pass, a gate is about the failed ones alone.
	on(t, tableOfRows(t, "gt_success,j_verdict", "80*0,fail"), "score --max-fpr 0.05 --format text").exits(t, 0).says(t, "successful runs it passes is unknown")
}

func TestAUselessJudgeIsCalledThatBesideItsFPR(t *testing.T) {
	path := tableOfRows(t, "gt_success,fault_score,timid_verdict,sound_verdict,copy_verdict",
		"5*0,0.9,pass,pass,fail", "15*0,0.8,fail,pass,fail", "80*0,0.7,fail,fail,fail",
		"4*1,0.1,pass,fail,pass", "96*1,0.2,fail,pass,pass")
	on(t, path, "score").exits(t, 0).has(t, "judges.#.[name,all.caveats]",
		`[["copy",["equals_label"]],["sound"],["timid",["no_better_than_chance"]],["fault",["reversed_scores"]]]`)
	on(t, path, "check").has(t, "findings.#.code", `["equals_label","reversed_scores","no_better_than_chance"]`)
	for _, command := range []string{"score", "compare", "report"} {
		on(t, path, command+" --format text").says(t, "is no better than chance", "its scores look reversed", "equals the label on every run")
	}
	on(t, path, "report --format markdown").says(t, "### sound passed 20% of failed runs (95% confidence interval 13% to 29%) and 96% of successful ones. copy equals the label")
	on(t, path, "score --format csv").says(t, ",no_better_than_chance\n", ",reversed_scores\n")
	on(t, path, "panel --max-fpr 0.1 --format text").exits(t, 0).says(t, "equals the label on every run")
	// Reversed scores are so at any threshold.
	on(t, path, "score --judges fault --threshold fault=0").has(t, "judges.0.all.caveats", `["reversed_scores"]`)
}

func TestAColumnOfGroundTruthIsNeverAJudge(t *testing.T) {
	path := tableOfRows(t, "gt_success,gt_score,GT Human Verdict,j_verdict", "150*0,0,fail,fail", "50*0,0,fail,pass", "200*1,1,pass,pass")
	on(t, path, "score").has(t, "judges.#.name", `["j"]`)
	on(t, path, "panel --max-fpr 0.05").exits(t, 3)
}

func TestNotAnsweringEarnsNothing(t *testing.T) {
	path := tableOfRows(t, "gt_success,picky_score,full_verdict,mute_verdict",
		"200*0,0.1,fail,", "70*0,timeout,fail,", "30*0,timeout,pass,", "195*1,0.9,pass,", "5*1,0.1,fail,", "100*1,timeout,pass,")
	for _, gate := range []string{"score --judges picky", "panel --judges picky", "panel", "calibrate --judge picky"} {
		on(t, path, gate+" --max-fpr 0.05").exits(t, 3)
	}
	on(t, path, "panel --max-fpr 0.2").exits(t, 0).has(t, "choice.name", `"full"`)
	on(t, path, "score").has(t, "judges.#.name", `["full","picky","mute"]`)
	on(t, path, "compare").has(t, "[ranks.#.[name,best],fpr_ranks.#.best]", `[[["full",1],["picky",2],["mute",3]],[1,2,3]]`)
	on(t, path, "compare --format text").says(t, "full is the most accurate, if a missing verdict counts as an error.")
	on(t, path, "report --format markdown").says(t, "### full passed 10% of failed runs", "picky lacks 200 of its 600 verdicts")
	// It would take no end of tasks to show 5% for a judge that leaves a third unanswered.
	on(t, path, "sample --max-fpr 0.05 --judges picky").has(t, "judges.0.tasks_needed", "null")
}

func TestASkipByDesignDoesNotHideAnotherMembersTimeout(t *testing.T) {
	var rows strings.Builder
	rows.WriteString("run_id,gt_success,judge,verdict,cause\n")
	for i := range 400 {
		verdicts := map[bool][2]string{true: {",skipped", ",timeout"}, false: {"fail,", "fail,"}}[i%2 == 0]
		fmt.Fprintf(&rows, "f%d,0,a,%s\nf%[1]d,0,b,%[3]s\ns%[1]d,1,a,pass,\ns%[1]d,1,b,pass,\n", i, verdicts[0], verdicts[1])
	}
	_, run := inStudy(t, Plugs{}, "", writeFile(t, t.TempDir(), "v.csv", rows.String()))
	run("", "panel", "--rule", "all", "--save", "both").exits(t, 0)
	run("", "score", "--max-fpr", "0.05").exits(t, 3).has(t, "gates.#.[judge,passed]", `[["a",true],["b",false],["both",false]]`)
}

func TestEstimateCountsATimeoutAsNotPassed(t *testing.T) {
	// The judge times out on three failed runs in four. 300 of the 1,000 unlabelled runs succeeded.
	path := tableOfRows(t, "gt_success,j_verdict", "100*1,pass", "75*0,timeout", "25*0,fail", "300*,pass", "525*,timeout", "175*,fail")
	r := on(t, path, "estimate").exits(t, 0).has(t, "[warnings,judges.0.asked,judges.0.answered]", "[[],1000,475]")
	if got := r.get(t, "judges.0.pass_rate.value").Num; math.Abs(got-0.3) > 1e-9 {
		t.Errorf("the pass rate is %v, want 0.3", got)
	}
	// An outage on the unlabelled runs alone would pass for failures.
	outage := tableOfRows(t, "gt_success,j_verdict", "100*1,pass", "100*0,fail", "300*,pass", "300*,fail", "400*,error")
	on(t, outage, "estimate --format text").exits(t, 0).says(t, "assuming that its verdicts go missing for the same reasons")
	unasked := tableOfRows(t, "gt_success,j_verdict", "100*1,pass", "100*0,fail", "300*,pass", "300*,fail", "400*,")
	on(t, unasked, "estimate --format text").exits(t, 0).says(t, "of the 600 unlabelled runs that it judged is 50%")
}

func TestEstimateRefusesACorrectionPastEitherEnd(t *testing.T) {
	for passed, comesTo := range map[int]string{880: "comes to 105%", 230: "comes to -3.333%"} {
		path := tableOfRows(t, "gt_success,j_verdict", "85*1,pass", "15*1,fail", "25*0,pass", "75*0,fail",
			fmt.Sprint(passed, "*,pass"), fmt.Sprint(1000-passed, "*,fail"))
		on(t, path, "estimate").exits(t, 3, comesTo).has(t, "judges.0.pass_rate", "null")
	}
}

func TestEstimateSaysWhatItAssumesOfOtherAgentsAndBatches(t *testing.T) {
	for _, column := range []string{"agent", "batch"} {
		labelled := []string{"90*a,1,pass", "10*a,1,fail", "20*a,0,pass", "80*a,0,fail"}
		header := column + ",gt_success,j_verdict"
		same := tableOfRows(t, header, append(labelled, "300*a,,pass", "300*a,,fail")...)
		on(t, same, "estimate").exits(t, 0).has(t, "warnings", "[]")
		for _, fewLabels := range []string{"0*", "3*b,1,pass"} {
			other := tableOfRows(t, header, append(labelled, fewLabels, "300*b,,pass", "300*b,,fail")...)
			headline, _, _ := strings.Cut(on(t, other, "estimate --format text").exits(t, 0).stdout, "\n")
			if !strings.Contains(headline, "assuming that it errs on the "+column+` "b" as it does on the labelled runs`) {
				t.Errorf("%s", headline)
			}
		}
	}
}

func TestCalibrateNamesATieAtTheTopAndTheTPR(t *testing.T) {
	// There is too little data as well, but more would not help.
	tied := tableOfRows(t, "split,gt_success,j_score", "12*calibration,0,1", "18*calibration,0,0", "24*calibration,1,1", "6*calibration,1,0")
	r := on(t, tied, "calibrate --max-fpr 0.05 --format text").exits(t, 3).says(t, "its top score, 1, to 12 failed runs", "80% of successful ones")
	if strings.Contains(r.stdout+r.stderr, "too little data") {
		t.Errorf("%s", r.stdout)
	}
	on(t, writeFile(t, t.TempDir(), "v.csv", halvedTable()), "calibrate --max-fpr 0.05 --format text").says(t, "Of successful runs it passed 52%")
}

func TestNoCurveIsDrawnFromAFewScores(t *testing.T) {
	few := tableOfRows(t, "gt_success,j_verdict,j_score", "90*0,fail,", "90*1,pass,", "5*0,pass,1", "5*1,pass,1")
	on(t, few, "report").exits(t, 0, "a score in only 10 of its 190 verdicts").has(t, "curves", "[]")
	on(t, few, "calibrate --max-fpr 0.2").has(t, "auc", "null")
	most := tableOfRows(t, "gt_success,j_verdict,j_score", "10*0,fail,", "90*0,fail,0.2", "5*0,pass,0.9", "95*1,pass,0.9")
	on(t, most, "report --format markdown").says(t, "drawn from the 190 of its 200 verdicts")
}

func TestTooFewTasksIsSaidOnlyWhereTheQuestionIsOpen(t *testing.T) {
	const code = `warnings.#(code=="few_failed_tasks")#.code`
	on(t, tableOfRows(t, "gt_success,j_verdict", "14*0,pass", "6*0,fail", "60*1,pass"), "score").has(t, code, "[]")
	open := tableOfRows(t, "gt_success,j_verdict", "1*0,pass", "19*0,fail", "60*1,pass")
	on(t, open, "score").has(t, code, `["few_failed_tasks"]`)
	on(t, open, "score --max-fpr 0.3").exits(t, 0).has(t, code, "[]")
}

func TestAPanelsCostIsUnknownWhereAMembersIs(t *testing.T) {
	const rows = "run_id,gt_success,judge,verdict,cause,cost_usd\n1,0,a,fail,,1\n1,0,b,fail,,2\n2,1,a,pass,,1\n"
	for last, want := range map[string]string{"2,1,b,,unparsed,": "null", "2,1,b,,unparsed,2": "6"} {
		path := writeFile(t, t.TempDir(), "v.csv", rows+last+"\n")
		on(t, path, "panel --rule all").has(t, "panels.0.all.cost_usd", want)
		on(t, path, "score --judges b").has(t, "judges.0.all.cost_usd", strings.Replace(want, "6", "4", 1))
	}
}

func TestASearchAmongManyJudgesIsBoundedAndSaysHow(t *testing.T) {
	// Only z and y together pass no failed run. The 98 judges before them are no use.
	header, noise := "split,gt_success,y_verdict,z_verdict", ""
	for i := range 98 {
		header, noise = header+fmt.Sprintf(",j%d_verdict", i), noise+",pass"
	}
	var groups []string
	for _, half := range []string{"calibration", "test"} {
		groups = append(groups, "30*"+half+",0,pass,fail"+noise, "30*"+half+",0,fail,pass"+noise, "30*"+half+",1,pass,pass"+noise)
	}
	path := tableOfRows(t, header, groups...)
	// 100 alone, 780 pairs under two rules, and 9,880 triples under three.
	on(t, path, "panel --max-fpr 0.05").exits(t, 0).has(t, "[searched,judges,judges_combined,choice.name]", `[31300,100,40,"all(y, z)"]`)
	on(t, path, "panel --max-fpr 0.05 --format text").says(t, "formed from the 40 with the highest TPR minus FPR")
}

func TestAPanelIsHeldToWhatItWouldPassInUse(t *testing.T) {
	long := func(each func(truth string, i int) []string) string {
		var rows strings.Builder
		rows.WriteString("run_id,gt_success,judge,trial,verdict,cause\n")
		for i := range 400 {
			for _, truth := range []string{"0", "1"} {
				for _, cells := range each(truth, i) {
					fmt.Fprintf(&rows, "%s-%d,%[1]s,%[3]s\n", truth, i, cells)
				}
			}
		}
		return writeFile(t, t.TempDir(), "v.csv", rows.String())
	}
	// b passes just the failed runs that a skips, and only together do they pass every success.
	skips := long(func(truth string, i int) []string {
		return map[string][2][]string{
			"0": {{"a,1,,skipped", "b,1,pass,"}, {"a,1,fail,", "b,1,fail,"}},
			"1": {{"a,1,pass,", "b,1,fail,"}, {"a,1,fail,", "b,1,pass,"}},
		}[truth][i%2]
	})
	on(t, skips, "panel --max-fpr 0.05").exits(t, 0).has(t, "choice.name", `"a"`)
	_, run := inStudy(t, Plugs{}, "", skips)
	run("", "panel", "--rule", "any", "--save", "either").exits(t, 0)
	run("", "score", "--judges", "either", "--max-fpr", "0.05").exits(t, 3).has(t, "gates.0.worst_case", "0.5")

	// One trial of three is no majority that a gate can rely on, and two are.
	for second, exit := range map[string]int{",timeout": 3, "fail,": 0} {
		trials := long(func(truth string, _ int) []string {
			return map[string][]string{"0": {"j,1,fail,", "j,2," + second, "j,3,,timeout"}, "1": {"j,1,pass,"}}[truth]
		})
		on(t, trials, "panel --max-fpr 0.05").exits(t, exit)
	}
}
