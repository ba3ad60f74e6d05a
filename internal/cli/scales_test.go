package cli

import (
	"strings"
	"testing"
)

func TestGradesNeedAPassMarkWhereverLabelsAreRead(t *testing.T) {
	path := tableOfRows(t, "gt_success,claimed,j_score,k_verdict", "70*1,true,0.9,pass", "70*0.5,true,0.6,pass", "70*0,false,0.1,fail", "30*,true,0.9,pass", "10*,true,0.1,fail")
	for _, command := range []string{
		"score", "claims", "compare", "check", "report", "estimate", "panel", "calibrate --max-fpr 0.2", "sample --size 9", "export verdicts",
	} {
		on(t, path, command).exits(t, 2, "column gt_success", "from 0 to 1, such as 0.5", "--pass-at")
		on(t, path, command+" --pass-at 1").exits(t, 0)
	}
	on(t, path, "score --judges k --pass-at 1").has(t, "judges.0.all.[fp,tn,tp]", "[70,70,70]")
	on(t, path, "score --judges k --pass-at 0.5").has(t, "judges.0.all.[fp,tn,tp]", "[0,70,140]")
	on(t, path, "claims --pass-at 1").has(t, "all.[true_success,false_success]", "[70,70]")
	on(t, path, "score --pass-at 50 --format text --details").exits(t, 0, "the grades go from 0 to 1").says(t, "Caution: The grade needed to pass lies above or below every grade")

	exported := on(t, path, "export verdicts --pass-at 1").stdout
	overruleWith(t, Plugs{}, exported, "score", "-", "--judges", "k", "--format", "json").has(t, "judges.0.all.fp", "70")
	overruleWith(t, Plugs{}, exported, "score", "-", "--judges", "k", "--format", "json", "--pass-at", "0.5").has(t, "judges.0.all.fp", "0")
}

func TestAPassMarkDecidesEveryNumber(t *testing.T) {
	signed := tableOfRows(t, "reward,j_verdict", "10*1,pass", "10*-1,pass", "10*-0.25,pass", "10*0,fail")
	on(t, signed, "score --col truth=reward --pass-at 0.5").exits(t, 0).has(t, "judges.0.all.[fp,tn,tp]", "[20,10,10]")
	on(t, signed, "score --col truth=reward --pass-at 0").exits(t, 0).has(t, "judges.0.all.[fp,fn,tp]", "[20,10,10]")
	stars := tableOfRows(t, "gt_reward,j_verdict", "10*1,pass", "10*3,fail", "10*5,pass")
	on(t, stars, "score").exits(t, 2, "from 1 to 5")
	on(t, stars, "score --pass-at 4").exits(t, 0).has(t, "judges.0.all.[fp,tn,tp]", "[10,10,10]")

	verdicts := writeFile(t, t.TempDir(), "v.csv", "run_id,j_verdict\na,pass\nb,pass\n")
	labels := writeFile(t, t.TempDir(), "l.csv", "run_id;gt_success\na;0,75\nb;25%\n")
	on(t, verdicts, "score --labels "+labels).exits(t, 2, "l.csv", "from 0.25 to 0.75")
	on(t, verdicts, "score --pass-at 0.5 --labels "+labels).exits(t, 0).has(t, "judges.0.all.[tp,fp]", "[1,1]")
}

func TestVerdictsOnAScaleAreRefusedWithAdviceThatWorks(t *testing.T) {
	rows := []string{"10*0,1", "10*0,2", "10*1,5"}
	on(t, tableOfRows(t, "gt_success,j_verdict", rows...), "score").exits(t, 2, "from 1 to 5", "name the column j_score", "--threshold")
	on(t, tableOfRows(t, "gt_success,j_score", rows...), "score --threshold j=4").exits(t, 0).has(t, "judges.0.all.[tn,tp]", "[20,10]")
	stars := tableOfRows(t, "gt_success,stars", rows...)
	on(t, stars, "score --col verdict=stars").exits(t, 2, "--col score=stars")
	on(t, stars, "score --col score=stars --threshold stars=4").exits(t, 0).has(t, "judges.0.all.[tn,tp]", "[20,10]")
	on(t, tableOfRows(t, "gt_success,j_verdict", append(rows, "1*0,no")...), "score").exits(t, 2, "from 1 to 5")
	// Among words, a number is one more cell that is not understood.
	on(t, tableOfRows(t, "gt_success,j_verdict", "5*0,fail", "1*0,0.7"), "score").exits(t, 0).has(t, "judges.0.all.causes", `{"unrecognised":1}`)
}

func TestAFlagThatHasNoEffectIsAnError(t *testing.T) {
	path := tableOfRows(t, "gt_success,a_score,b_verdict", "5*true,0.9,pass", "5*false,0.1,pass")
	on(t, path, "score --pass-at 0.5").exits(t, 2, "--pass-at has no effect")
	_, run := inStudy(t, Plugs{}, "", path)
	run("", "panel", "--rule", "all", "--save", "both").exits(t, 0)
	run("", "plan").exits(t, 0)
	for _, command := range []string{
		"score --pass-at 0.5", "score --planned --confidence 0.8", "score --judges both --threshold a=0.95",
		"calibrate --max-fpr 0.1 --threshold a=0.2", "calibrate --max-fpr 0.1 --judge a --judges b", "calibrate --forget --split test",
		"panel --forget both --judges a", "reward self-report --format csv", "sample --size 4 --threshold a=0.2", "sample --max-fpr 0.1 --by source", "sample --max-fpr 0.1 --name x",
	} {
		if r := run("", strings.Fields(command)...); r.code != 2 {
			t.Errorf("%s: exit %d", command, r.code)
		}
	}
}

func TestAColumnOfWeightsIsNotIgnoredInSilence(t *testing.T) {
	path := tableOfRows(t, "gt_success,j_verdict,Weight", "5*0,pass,10", "5*0,fail,1")
	_, run := inStudy(t, Plugs{}, "", path)
	for _, r := range []printed{on(t, path, "score --format text --details"), run("", "score", "--format", "text", "--details")} {
		r.exits(t, 0, "inclusion_probability").says(t, "Caution: A column looks like sampling weights")
	}
	mended := tableOfRows(t, "gt_success,j_verdict,weight,inclusion_probability", "5*0,pass,10,0.1", "5*0,fail,1,1")
	on(t, mended, "score").has(t, `warnings.#(code=="weight_not_applied")#`, "[]")
}

func TestAStudyKeepsTheGrade(t *testing.T) {
	path := tableOfRows(t, "gt_success,j_verdict", "10*1,pass", "10*0.5,pass", "10*0,fail")
	_, run := inStudy(t, Plugs{}, "")
	run("", "import", path).exits(t, 2, "--pass-at")
	run("", "import", path, "--pass-at", "1").exits(t, 0)
	run("", "score").has(t, "judges.0.all.fp", "10")
	run("", "score", "--pass-at", "0.5").has(t, "judges.0.all.fp", "0")
	run("", "score", "--pass-at", "0.5", "--where", "gt_success=true").has(t, "runs", "20")
	run("", "plan", "--pass-at", "0.5").exits(t, 0)
	run("", "score", "--planned").has(t, "[judges.0.all.fp,plan.departures]", "[0,[]]")
	run("", "score").exits(t, 0, "--pass-at is not given, and the plan has 0.5")
}
