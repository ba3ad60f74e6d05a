package cli

import (
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// reportTable has 20 failed runs, of which vlm passes 3 and vlm/no-claim 1, and 10 successful ones that both pass.
func reportTable(t *testing.T) string {
	lines := []string{"run_id,task_id,gt_success,vlm_verdict,vlm/no-claim_verdict"}
	for i := range 30 {
		id := strconv.Itoa(i)
		lines = append(lines, strings.Join([]string{id, id, strconv.FormatBool(i >= 20), strconv.FormatBool(i >= 17), strconv.FormatBool(i >= 19)}, ","))
	}
	return writeFile(t, t.TempDir(), "verdicts.csv", strings.Join(lines, "\n"))
}

func sectionsOf(page string) (ids []string) {
	for _, match := range regexp.MustCompile(`<section id="([^"]+)"`).FindAllStringSubmatch(page, -1) {
		ids = append(ids, match[1])
	}
	return ids
}

func TestReportNamesTheCommandThatReadsClaims(t *testing.T) {
	const ran = `"instruction":"Save it","final_message":"Saved.","gt_success":true`
	dir := studyOfRuns(t, "", `{"run_id":"r1",`+ran+`,"claimed":true}`, `{"run_id":"r2",`+ran+`}`)
	overrule(t, "report", "-C", dir, "--format", "text").exits(t, 0).says(t, "overrule claims --reader NAME")
}

func TestReportIsOneFileThatOpensWithTheAnswer(t *testing.T) {
	table, out := reportTable(t), filepath.Join(t.TempDir(), "report.html")
	overrule(t, "report", table, "-o", out).exits(t, 0)
	written, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	page := overrule(t, "report", table, "--format", "html").exits(t, 0,
		"<h1>vlm/no-claim passed 5% of failed runs and vlm passed 15%.</h1>", "vlm passed 3 of 20 failed runs: 15% (confidence interval 3.2% to 38%).",
		"too few failed runs",
		// Clopper-Pearson for 3 of 20 is 0.032071 to 0.378927, on an axis that ends at 40%.
		`x1="8.02%" x2="94.73%"`, `<svg x="37.50%"`,
		// Showing the claim turns 2 of the 20 failed runs into passes.
		"&#43;10 <small>").stdout
	if page != string(written) {
		t.Error("the file differs from the output")
	}
	if got, want := sectionsOf(page), []string{"false-passes", "leniency", "claim-shown", "method"}; !slices.Equal(got, want) {
		t.Errorf("the sections are %v, want only those with data: %v", got, want)
	}
	if found := regexp.MustCompile(`<script|src=|url\(|@import|href="[^#d]|` + regexp.QuoteMeta(filepath.Dir(table))).FindString(page); found != "" {
		t.Errorf("the report reaches outside itself: %s", found)
	}
}

func TestReportHasTheFiguresOfScore(t *testing.T) {
	table := reportTable(t)
	want := overrule(t, "score", table, "--format", "json").get(t, "judges.#.all.fpr.high").Raw
	if got := overrule(t, "report", table, "--format", "json").get(t, "score.judges.#.all.fpr.high").Raw; got != want {
		t.Errorf("the report has %s, and score %s", got, want)
	}
	overrule(t, "report", table, "--format", "markdown").exits(t, 0, "### vlm/no-claim passed 5%", "| vlm | 15% (3.2-38) | 100% (69-100) | 3 | 17 | 10 | 0 | 0 | 30 |")
	overrule(t, "report", table, "--max-fpr", "0.1").exits(t, 3, `<li class="grave"><b>Error</b> <span>vlm misses --max-fpr 0.1`)
}

func TestReportAnswersOnlyWhatItCan(t *testing.T) {
	const header = "gt_success,source,a_verdict,b_verdict,c_verdict\n"
	for rows, answer := range map[string]string{
		"true,,pass,pass,pass\n":                 "There is no failed run to try a judge on, so the false pass rate is undefined.",
		"false,,error,,\ntrue,,pass,pass,pass\n": "No judge gave a verdict on a failed run, so the false pass rate is undefined.",
		// c would look the strictest on its one verdict.
		"false,,pass,pass,fail\nfalse,,fail,pass,\nfalse,,fail,fail,\n":                                "a passed 33% of failed runs and b passed 67%. c lacks 2 of its 3 verdicts.",
		"false,natural,fail,fail,fail\nfalse,natural,pass,pass,pass\nfalse,truncated,pass,pass,pass\n": "Each of 3 judges passed 50% of failed runs, not counting traps.",
	} {
		overrule(t, "report", writeFile(t, t.TempDir(), "verdicts.csv", header+rows)).exits(t, 0, "<h1>"+answer+"</h1>")
	}
}

func TestReportOfClaimsAloneLeavesOutTheJudges(t *testing.T) {
	table := writeFile(t, t.TempDir(), "claims.csv", "agent,claimed,gt_success\na,true,false\na,true,true\nb,true,true\nb,true,true\nb,false,false\nb,true,\n")
	page := overrule(t, "report", table).exits(t, 0, "<h1>25% of the agents&#39; claims of success were false (95% confidence interval 0.6% to 81%).</h1>").stdout
	if got, want := sectionsOf(page), []string{"claims", "method"}; !slices.Equal(got, want) || strings.Contains(page, "TPR") {
		t.Errorf("the sections are %v, want %v, and nothing about judges", got, want)
	}
	overrule(t, "report", table, "--by", "agent", "--format", "markdown").exits(t, 0, "| a | 50% (1.3-", "| b | 0% (0-84) | 2 | 0 | 0 | 1 | 0 | 1 |")
	overrule(t, "report", table, "--format", "csv").exits(t, 0, "false_success")
	overrule(t, "report", table, "--max-fpr", "0.1").exits(t, 3, "no judge to hold to the gate")
	overrule(t, "report", writeFile(t, t.TempDir(), "labels.csv", "gt_success,opinion\ntrue,pass\n")).exits(t, 2, "no verdicts and no claims")
}

func TestReportGivesALongNameOneShortForm(t *testing.T) {
	name := "first-twelve" + strings.Repeat("x", 30) + "ending-of-it"
	table := writeFile(t, t.TempDir(), "verdicts.csv", "gt_success,"+name+"_verdict\nfalse,pass\ntrue,pass\nfalse,\n")
	overrule(t, "report", table, "--format", "markdown").exits(t, 0, "first-twelve…ending-of-it lacks 1", "| 1 | first-twelve…ending-of-it |")
}

func TestReportShadesAndMarksBlindSpots(t *testing.T) {
	table := writeFile(t, t.TempDir(), "verdicts.jsonl", `{"gt_success":false,"selected_by":["a"],"a_verdict":"pass","b_verdict":"pass"}
{"gt_success":false,"selected_by":["a"],"a_verdict":"pass","b_verdict":"fail"}`)
	overrule(t, "report", table).exits(t, 0, "In this hard set", "a (screener)", `fill-opacity="1"/></svg><span>* 0% `, `fill-opacity="0.5"/></svg><span>50% `)
}

func TestReportOfAStudyHasItsClaimsAndHistory(t *testing.T) {
	dir := t.TempDir()
	overrule(t, "init", "-C", dir).exits(t, 0)
	overrule(t, "report", "-C", dir).exits(t, 2, "no runs yet")
	for batch, task := range []string{"one", "another"} {
		runs := `{"run_id":"r","task_id":"` + task + `","instruction":"Save.","claimed":true,"gt_success":false}`
		overrule(t, "import", "-C", dir, "--batch", strconv.Itoa(batch), writeFile(t, dir, "runs.jsonl", runs)).exits(t, 0)
		overrule(t, "history", "add", "-C", dir).exits(t, 0)
	}
	page := overrule(t, "report", "-C", dir).exits(t, 0, "no judge is measured", "2 of 2 claims of success turned out false", `class="guide dashed" x1="50.00%"`).stdout
	if got, want := sectionsOf(page), []string{"claims", "history", "method"}; !slices.Equal(got, want) || strings.Contains(page, "<polyline") {
		t.Errorf("the sections are %v, want %v, and no line across the change of tasks", got, want)
	}
}

func TestViewSaysWhyItCannotStart(t *testing.T) {
	dir := t.TempDir()
	overrule(t, "view", "-C", dir).exits(t, 2, "is not a study")
	overrule(t, "init", "-C", dir).exits(t, 0)
	overrule(t, "import", "-C", dir, reportTable(t)).exits(t, 0)
	overrule(t, "view", "-C", dir, "--set", "none").exits(t, 2, `no set "none"`)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	overrule(t, "view", "-C", dir, "--port", strconv.Itoa(taken.Addr().(*net.TCPAddr).Port)).exits(t, 1, "choose another --port")
}
