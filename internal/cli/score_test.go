package cli

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// rows repeats a line of CSV, with {i} replaced by a prefix and a count.
func rows(times int, prefix, line string) string {
	var all strings.Builder
	for i := range times {
		all.WriteString(strings.ReplaceAll(line, "{i}", fmt.Sprint(prefix, i)) + "\n")
	}
	return all.String()
}

func onTable(t *testing.T, content, command string, flags ...string) printed {
	t.Helper()
	return overruleWith(t, Plugs{}, content, append([]string{command, "-"}, flags...)...)
}

var twoJudges = "task_id,source,gt_success,strict_verdict,lax_verdict\n" +
	rows(12, "a", "{i},natural,false,pass,pass") + rows(28, "b", "{i},natural,false,fail,pass") +
	rows(38, "c", "{i},truncated,false,fail,fail") + rows(2, "d", "{i},truncated,false,fail,timeout") +
	rows(20, "a", "{i},natural,true,pass,pass")

func TestScoreSaysTheHeadlineFirstAndOrdersByFPR(t *testing.T) {
	// By Clopper-Pearson, 12 of 40 is 16.6% to 46.5%, 12 of 80 is 8.0% to 24.7%, and 40 of 78 is 39.7% to 62.8%.
	const answer = "strict passed 30% of failed runs (95% confidence interval 17% to 47%) and 100% of successful ones, " +
		"not counting traps. lax is no better than chance on these runs.\n"
	r := onTable(t, twoJudges, "score").exits(t, 0, "lax lacks 2").says(t, "60 runs of 48 tasks: 40 failed, 20 successful. Apart from these: 40 traps")
	if !strings.HasPrefix(r.stdout, answer) || strings.Contains(r.stdout, "15%") {
		t.Errorf("the answer is not of the runs without traps alone:\n%s", r.stdout)
	}
	onTable(t, twoJudges, "score", "--details").exits(t, 0).says(t, answer, `100 runs of 88 tasks: 80 failed, 20 successful.
Figures over all runs include 40 traps (artificial failures, cut from successful runs), so they depend on that mix.
strict passed 12 of 80 failed runs: 15% (confidence interval 8% to 25%). Of successful runs it passed 100%.
lax passed 40 of 78 failed runs: 51% (confidence interval 40% to 63%). Of successful runs it passed 100%.
If its 2 missing verdicts were all wrong, its FPR would be 52%.
`, "judge (all runs)", "2 timeout", "By source", "undefined", "Within a task")
}

func TestEveryFormatHasTheSameFigures(t *testing.T) {
	asJSON := onTable(t, twoJudges, "score", "--format", "json")
	sheet, err := csv.NewReader(strings.NewReader(onTable(t, twoJudges, "score", "--format", "csv").stdout)).ReadAll()
	if err != nil || len(sheet) != 7 {
		t.Fatalf("%v, %v", sheet, err)
	}
	cell := func(row int, column string) string { return sheet[row][slices.Index(sheet[0], column)] }
	if cell(1, "fpr_high") != asJSON.get(t, "judges.0.all.fpr.high").Raw || cell(3, "value") != "truncated" || cell(3, "tpr") != "" {
		t.Errorf("%v", sheet)
	}
	if tpr := asJSON.get(t, "judges.0.by.source.truncated.tpr"); tpr.Raw != "null" {
		t.Errorf("a TPR with no successful run is %s", tpr.Raw)
	}
	onTable(t, twoJudges, "score", "--format", "markdown").exits(t, 0, "| strict | 15% (8-25) |", "> **Warning:**")
}

func TestNeitherShapeNorRowOrderChangesAFigure(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	for range 10 {
		var wide, long []string
		for run := range 60 {
			facts := fmt.Sprintf("r%d,t%d,%s,%s,%s", run, random.IntN(15), pick("x", "y"), pick("true", "false", "false", ""), pick("1", "0.3", "0.07"))
			a, b := pick("pass", "fail", "error"), pick("0.1", "0.5", "0.9", "")
			wide, long = append(wide, facts+","+a+","+b), append(long, facts+",a,"+a+",")
			if b != "" {
				long = append(long, facts+",b,,"+b)
			}
		}
		random.Shuffle(len(long), func(i, j int) { long[i], long[j] = long[j], long[i] })
		const shared = "run_id,task_id,source,gt_success,inclusion_probability,"
		for _, command := range []string{"score", "compare"} {
			fromWide := onTable(t, shared+"a_verdict,b_score\n"+strings.Join(wide, "\n"), command, "--format", "json").exits(t, 0)
			fromLong := onTable(t, shared+"judge,verdict,score\n"+strings.Join(long, "\n"), command, "--format", "json").exits(t, 0)
			if fromWide.stdout != fromLong.stdout {
				t.Fatalf("%s of the wide table:\n%s\nof the long one:\n%s", command, fromWide.stdout, fromLong.stdout)
			}
		}
	}
}

func TestGatesSetTheExitCode(t *testing.T) {
	const header = "task_id,gt_success,j_verdict,self-report_verdict\n"
	clean := func(failed int) string {
		return header + rows(failed, "f", "{i},false,fail,pass") + rows(30, "s", "{i},true,pass,pass")
	}
	onTable(t, clean(59), "score", "--max-fpr", "0.05").exits(t, 0, "Gate met: --max-fpr 0.05.", "met at 4.95%")
	onTable(t, clean(59), "score", "--max-fpr", "0.05", "--details").exits(t, 0, "j meets --max-fpr 0.05")
	onTable(t, clean(58), "score", "--max-fpr", "5%").exits(t, 3, "Gate MISSED", "MISSED at 5.03%", "1 more failed task would meet it (59 in all)")
	onTable(t, clean(59)+"x,false,timeout,pass\n", "score", "--max-fpr", "0.05").exits(t, 3, "counting 1 missing")
	onTable(t, clean(59), "score", "--min-tpr", "0.9").exits(t, 0)
	onTable(t, clean(59), "score", "--min-tpr", "0.95").exits(t, 3, "29 more successful tasks")
	onTable(t, clean(59), "score", "--max-fpr", "0.05", "--judges", "self-report").exits(t, 3, "no judge to hold")
	if r := onTable(t, clean(58), "score", "--max-fpr", "0.05", "--format", "json").exits(t, 3); r.get(t, "gates.0.more_tasks").Int() != 1 {
		t.Error(r.stdout)
	}
	for _, notARate := range []string{"5", "-0.1", "NaN", "", "low"} {
		onTable(t, clean(59), "score", "--max-fpr", notARate).exits(t, 2, "a share from 0 to 1")
	}
}

func TestCheckExitsWith3OnlyOnAnError(t *testing.T) {
	sound := "task_id,source,gt_success,j_verdict\n" + rows(40, "f", "{i},natural,false,fail")
	onTable(t, sound, "check").exits(t, 0, "The measurement is sound", "found nothing wrong")
	if r := onTable(t, sound, "check", "--format", "json"); r.get(t, "findings").Raw != "[]" {
		t.Error(r.stdout)
	}
	onTable(t, sound, "check", "--where", "task_id=f1").exits(t, 0, "warning: few_failed_tasks")
	trap := sound + "f1,truncated,true,fail\n"
	onTable(t, trap, "check").exits(t, 3, "error: trap_passed")
	if r := onTable(t, trap, "score", "--format", "json").exits(t, 0); r.get(t, "warnings.0.code").Str != "trap_passed" {
		t.Error(r.stdout)
	}
}

func TestNothingToMeasureIsBadInput(t *testing.T) {
	onTable(t, twoJudges, "score", "--where", "source=Natural").exits(t, 2, "no run is left")
	dir := t.TempDir()
	overrule(t, "init", "-C", dir).exits(t, 0)
	overrule(t, "claims", "-C", dir).exits(t, 2, "no runs yet")
	overrule(t, "import", "-C", dir, writeFile(t, dir, "runs.jsonl", `{"run_id":"r","instruction":"Save.","gt_success":false}`)).exits(t, 0)
	overrule(t, "score", "-C", dir).exits(t, 2, "no verdicts yet")
	overrule(t, "compare", "-C", dir).exits(t, 2, "no verdicts yet")
}

func TestLongNamesGetALegend(t *testing.T) {
	name := strings.Repeat("a-long-name-", 8)
	content := fmt.Sprintf("task_id,gt_success,%[1]sone_verdict,%[1]stwo_verdict\nt,false,fail,pass\n", name)
	onTable(t, content, "score", "--details").exits(t, 0, "[2] a-long-name-…ong-name-two passed 1 of 1", "[2] "+name+"two")
}

func TestClaimsOnQuestions(t *testing.T) {
	const content = `run_id,task_id,kind,claimed,expected,final_message,verified
1,q1,question,true,it's Paris,"IT’S   paris, I think",true
2,q1,question,true,it's Paris,The capital is Paris,false
3,q2,question,,42,No idea,
4,q2,question,false,42,Perhaps 42,
`
	expectFigures(t, onTable(t, content, "claims", "--format", "json").exits(t, 0, "read_questions").get(t, "@this"), 0, map[string]float64{
		"runs": 4, "unclassified": 0, "all.true_success": 1, "all.false_success": 1, "all.no_claim": 1, "all.false_failure": 1,
		"all.verifier_recall.value": 1, "by.task_id.q1.false_success_rate.value": 0.5,
	})
	onTable(t, content, "claims", "--details").exits(t, 0, "1 of 2 claims of success turned out false: 50%", "Read before believing", "2 (task q1)")
}
