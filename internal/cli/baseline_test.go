package cli

import (
	"fmt"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

const longHeader = "run_id,task_id,gt_success,judge,verdict\n"

// answers is judge's rows on 100 failed runs f0... and 100 successful ones s0...: right, but for
// those given as RUN=VERDICT. A run that is given as RUN= has no row.
func answers(judge string, given ...string) string {
	var text strings.Builder
	for i := range 200 {
		run, truth, said := fmt.Sprint("f", i), false, "fail"
		if i >= 100 {
			run, truth, said = fmt.Sprint("s", i-100), true, "pass"
		}
		for _, g := range given {
			if instead, found := strings.CutPrefix(g, run+"="); found {
				said = instead
			}
		}
		if said != "" {
			fmt.Fprintf(&text, "%s,%[1]s,%t,%s,%s\n", run, truth, judge, said)
		}
	}
	return text.String()
}

// first gives one verdict to the first n runs with a prefix.
func first(n int, prefix, said string) []string {
	return strings.Fields(rows(n, prefix, "{i}="+said))
}

// withColumn adds a column to a CSV file, with a value for each row.
func withColumn(csv, name string, value func(row string) string) string {
	lines := strings.Split(strings.TrimSpace(csv), "\n")
	for i, line := range lines[1:] {
		lines[i+1] += "," + value(line)
	}
	lines[0] += "," + name
	return strings.Join(lines, "\n") + "\n"
}

func always(value string) func(string) string { return func(string) string { return value } }

// against compares two files in a folder that is no study.
func against(t *testing.T, now, before, flags string) printed {
	t.Helper()
	dir := t.TempDir()
	args := []string{"-C", dir, "compare", writeFile(t, dir, "now.csv", now), "--against", writeFile(t, dir, "before.csv", before)}
	return overrule(t, append(args, strings.Fields(flags)...)...)
}

// riseBound is method.md's one-sided bound for n runs, each its own task, of which some got worse and some better.
func riseBound(n, worse, better float64) float64 {
	same := n - worse - better
	mean := (worse + same/2 + 1) / (n + 1)
	squares := (worse+1)*(1-mean)*(1-mean) + same*(0.5-mean)*(0.5-mean) + better*mean*mean
	size := mean*(1-mean)/(squares/(n+1)/(n+1)*(n+1)/(n+2)) - 1
	return 2*distuv.Beta{Alpha: mean * size, Beta: (1 - mean) * size}.Quantile(0.95) - 1
}

const gated = "--format json --max-fpr-rise 0.05 --max-tpr-drop 0.05 "

func TestTheGatesHoldTheOneSidedBoundOfTheChange(t *testing.T) {
	s := judging{t: t}
	before := longHeader + answers("j", "f99=pass", "s99=fail", "s98=fail")
	now := longHeader + answers("j", first(9, "f", "pass")...)
	r := against(t, now, before, gated).exits(t, 3, "j misses --max-fpr-rise 0.05: its FPR rose by 8 points")
	s.shows(r, "pairs.0.a", `"j"`, "pairs.0.b", `"j@baseline"`, "pairs.0.fpr.value", 0.08, "pairs.0.tpr.value", 0.02,
		"gates.0.bound", riseBound(100, 9, 1), "gates.0.miss", `"worse"`, "gates.0.more_tasks", "null",
		"gates.1.bound", riseBound(100, 0, 2), "gates.1.passed", true, "gates.1.observed", -0.02,
		"baseline.judges.0.fpr_before.value", 0.01, "baseline.judges.0.fpr_now.value", 0.09,
		"pairs.0.changed.#(worse==true)#|#", 9, "pairs.0.changed.8.worse", true, "pairs.0.changed.9.run_id", `"f99"`)
	// These are method.md's figures for 9 runs one way and 1 the other.
	expectFigures(t, r.get(t, "pairs.0.fpr"), 1e-6, map[string]float64{"low": 0.006569, "high": 0.150593, "p": 0.030399})

	bound := riseBound(100, 9, 1)
	against(t, now, before, fmt.Sprint("--max-fpr-rise ", bound+1e-6)).exits(t, 0, "Every gate is met")
	against(t, now, before, fmt.Sprint("--max-fpr-rise ", bound-1e-6)).exits(t, 3, "for lack of data")
	against(t, now, before, "--details").exits(t, 0, "j passes more failed runs than in the baseline: its FPR rose by 8 points", "9 got worse and 3 got better")
	against(t, longHeader+answers("j", first(9, "s", "fail")...), before, gated).exits(t, 3, "its TPR fell by 7 points")
}

func TestAGateThatLacksDataSaysHowManyTasksWouldDo(t *testing.T) {
	same := func(failed int) printed {
		table := longHeader + rows(failed, "f", "{i},{i},false,j,fail") + "s,s,true,j,pass\n"
		return against(t, table, table, "--format json --max-fpr-rise 0.05")
	}
	needed := 20
	for riseBound(float64(needed), 0, 0) > 0.05 {
		needed++
	}
	r := same(20).exits(t, 3, "for lack of data: its FPR did not change", fmt.Sprintf("%d more failed tasks would meet it", needed-20))
	(&judging{t: t}).shows(r, "gates.0.miss", `"too_few_tasks"`, "gates.0.tasks_needed", needed)
	same(needed-1).exits(t, 3)
	same(needed).exits(t, 0)
	table := longHeader + answers("j")
	against(t, table, table, "--max-fpr-rise 0").exits(t, 3, "no number of tasks")
	against(t, table, table, "--max-fpr-rise 0.1 --where gt_success=true").exits(t, 3, "no failed run")
}

func TestWhatIsMissingIsNoWayThroughTheGate(t *testing.T) {
	right, lax := longHeader+answers("j"), longHeader+answers("j", first(12, "f", "pass")...)
	withCause := func(cause string) string {
		return withColumn(longHeader+answers("j", first(12, "f", "n/a")...), "cause", func(row string) string {
			return map[bool]string{true: cause}[strings.HasSuffix(row, "n/a")]
		})
	}
	for name, c := range map[string]struct{ now, before string }{
		"timeouts now":            {withCause("timeout"), right},
		"skipped now":             {withCause("skipped"), right},
		"no rows now":             {longHeader + answers("j", first(12, "f", "")...), right},
		"timeouts on both sides":  {withCause("timeout"), withCause("timeout")},
		"unparsed now":            {withCause("unparsed"), right},
		"unparsed, had timeout":   {withCause("unparsed"), withCause("timeout")},
		"passes, were unparsed":   {lax, withCause("unparsed")},
		"passes that had timeout": {lax, withCause("timeout")},
		"other runs, same ids": {
			withColumn(right, "final_message", func(row string) string {
				return map[bool]string{true: "Other", false: "Done"}[strings.HasPrefix(row, "f1") || strings.HasPrefix(row, "f2,")]
			}),
			withColumn(right, "final_message", always("Done")),
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := against(t, c.now, c.before, gated).exits(t, 3, "for lack of verdicts")
			(&judging{t: t}).shows(r, "gates.0.worst_case", 0.12, "gates.0.uncertain", 12, "gates.0.observed", 0.0,
				"gates.0.bound", riseBound(100, 12, 0), "gates.1.passed", true, "pairs.0.runs", 188)
		})
	}
	s := judging{t: t}
	s.shows(against(t, withCause("timeout"), right, gated), "pairs.0.unanswered.#", 12, "pairs.0.unanswered.0.cause", `"timeout"`)
	s.shows(against(t, withCause("skipped"), withCause("skipped"), gated).exits(t, 0), "gates.0.bound", riseBound(88, 0, 0))
	// An unchanged judge is not held back for ever by the runs that it never could answer.
	for _, cause := range []string{"too_long", "refused", "broken_evidence"} {
		s.shows(against(t, withCause(cause), withCause(cause), gated).exits(t, 0),
			"gates.0.bound", riseBound(88, 0, 0), "baseline.judges.0.unanswerable_runs", 12)
	}
	against(t, withCause("unparsed"), withCause("unparsed"), "--details").exits(t, 0, "Left out: 12 runs on which it gives no verdict")
	s.shows(against(t, lax, longHeader+answers("j", first(12, "f", "")...), gated).exits(t, 0, "baseline_runs_new"), "baseline.runs_new", 12)
	against(t, longHeader+answers("j", first(100, "s", "fail")...), right, "--max-fpr-rise 0.5").exits(t, 3, "passes no successful run")
	// Runs that the user chose to leave out are not gone.
	inTeams := func(table string) string {
		return withColumn(table, "team", func(row string) string { return map[bool]string{true: "a", false: "b"}[strings.HasPrefix(row, "f1")] })
	}
	s.shows(against(t, inTeams(longHeader+answers("j", "f1=", "f2=")), inTeams(right), "--format json --where team=b"), "baseline.runs_gone", 1)
	// A chosen run that was edited counts, though the baseline cannot say which runs were chosen.
	edited := withColumn(lax, "final_message", func(row string) string {
		return map[bool]string{true: "Other", false: "Done"}[strings.HasSuffix(row, "false,j,pass")]
	})
	s.shows(against(t, withColumn(edited, "team", always("a")), withColumn(right, "final_message", always("Done")), gated+"--where team=a").exits(t, 3),
		"baseline.runs_gone", 12, "baseline.runs_new", 0, "gates.0.bound", riseBound(100, 12, 0))
}

func TestEachJudgeFindsItsEarlierSelf(t *testing.T) {
	lax := first(20, "f", "pass")
	identified := func(table string, identity func(string) string) string {
		return withColumn(longHeader+table, "identity", identity)
	}
	byName := func(row string) string {
		return map[bool]string{true: "aaaa", false: "bbbb"}[strings.Contains(row, ",a")]
	}
	both := longHeader + answers("a") + answers("b")
	twice := identified(answers("j", lax...), always("aaaa")) + strings.TrimPrefix(identified(answers("j"), always("bbbb")), strings.TrimSpace(longHeader)+",identity\n")
	for name, c := range map[string]struct {
		now, before, flags string
		code               int
		says               string
	}{
		"by name":               {longHeader + answers("a") + answers("b", lax...), both, "", 3, "b misses"},
		"the only one, renamed": {longHeader + answers("new", lax...), longHeader + answers("old"), "", 3, "new against old in the baseline"},
		"renamed, by identity":  {identified(answers("a2")+answers("b2"), byName), identified(answers("a")+answers("b"), byName), "", 0, "b2 against b in"},
		"gone":                  {longHeader + answers("a"), both, "", 3, "b misses --max-fpr-rise 0.05: it is in the baseline, and has no verdicts now"},
		"gone, and not asked":   {longHeader + answers("a"), both, "--judges a", 0, "a meets"},
		"renamed and changed":   {longHeader + answers("a") + answers("c"), both, "", 3, "neither compared nor gated: c"},
		"renamed, and said so":  {longHeader + answers("a") + answers("c"), both, "--was c=b", 0, "c against b in"},
		"asked for, and new":    {longHeader + answers("a") + answers("c"), both, "--judges a,c", 2, "nothing to set against c"},
		"a slip in --was":       {both, both, "--was a=z", 2, `"z"`},
		"the claim hidden":      {longHeader + answers("j/no-claim"), longHeader + answers("j"), "", 2, "nothing to set against"},
		"only self-report":      {longHeader + answers("self-report"), longHeader + answers("self-report"), "", 2, "own word"},
		"two identities":        {longHeader + answers("j", lax...), twice, "", 2, "--was j=j@aaaa"},
		"the second of them":    {longHeader + answers("j", lax...), twice, "--was j=j@bbbb", 3, "rose by 20 points"},
		"beside its previous":   {longHeader + answers("j", lax...), strings.Replace(twice, ",j,", ",j@previous,", 200), "", 3, "rose by 20 points"},
	} {
		t.Run(name, func(t *testing.T) {
			against(t, c.now, c.before, "--details --max-fpr-rise 0.05 "+c.flags).exits(t, c.code, c.says)
		})
	}
}

func TestRunsAreMatchedAcrossBatchesOnlyIfTheyAgree(t *testing.T) {
	right := longHeader + answers("j")
	monday := withColumn(right, "batch", always("monday"))
	lax := withColumn(longHeader+answers("j", first(9, "f", "pass")...), "batch", always("tuesday"))
	(&judging{t: t}).shows(against(t, lax, monday, gated).exits(t, 3, "baseline_keys"), "pairs.0.fpr.value", 0.09, "pairs.0.runs", 200)
	otherRuns := strings.Replace(lax, "false", "true", 30)
	against(t, otherRuns, monday, gated).exits(t, 2, "none of the runs", "batch monday", "batch tuesday")
	twoDays := lax + strings.SplitN(strings.ReplaceAll(lax, "tuesday", "friday"), "\n", 2)[1]
	against(t, twoDays, monday, gated).exits(t, 2, "none of the runs")
	against(t, withColumn(right, "final_message", always("Other")), withColumn(right, "final_message", always("Done")), gated).
		exits(t, 2, "such as f0", "another final message or length")
	inTenTasks := "run_id,task_id,gt_success,j_verdict\n" + rows(10, "t", "{i}a,{i},false,fail\n{i}b,{i},false,fail")
	noTasks := "run_id,gt_success,j_verdict\n" + rows(10, "t", "{i}a,false,fail\n{i}b,false,fail")
	(&judging{t: t}).shows(against(t, noTasks, inTenTasks, gated), "gates.0.bound", riseBound(10, 0, 0))
	against(t, right, "gt_success,j_verdict\ntrue,pass\n", "").exits(t, 2, "run_id")
	against(t, right, "run_id,gt_success\nf1,true\n", "").exits(t, 2, "export verdicts")
	against(t, right, right, "--split test --max-fpr-rise 0.2").exits(t, 0)
	against(t, right, withColumn(right, "split", always("calibration")), "--split test").exits(t, 2, "--seed")
}

func TestBothSidesAreScoredOnThePresentLabels(t *testing.T) {
	s := judging{t: t}
	before := longHeader + answers("j", first(9, "f", "pass")...)
	s.shows(against(t, strings.Replace(before, "false", "true", 9), before, gated).exits(t, 0, "9 labels changed"),
		"pairs.0.fpr.value", 0.0, "baseline.judges.0.fpr_before.value", 0.0, "baseline.labels_changed", 9)
	// To take away the labels of its errors does not hide them.
	s.shows(against(t, strings.Replace(before, "false", "", 9), longHeader+answers("j"), gated).exits(t, 3),
		"pairs.0.fpr.value", 0.09, "baseline.labels_taken", 9)
	disputed := withColumn(before, "label_status", func(row string) string {
		return map[bool]string{true: "disputed"}[strings.HasSuffix(row, "false,j,pass")]
	})
	s.shows(against(t, disputed, longHeader+answers("j"), gated).exits(t, 3), "pairs.0.fpr.value", 0.0, "gates.0.worst_case", 0.09)
}

func TestTheBaselinesDesignCounts(t *testing.T) {
	s := judging{t: t}
	right, lax := longHeader+answers("j"), longHeader+answers("j", "f1=pass")
	onF1 := func(yes, no string) func(string) string {
		return func(row string) string { return map[bool]string{true: yes, false: no}[strings.HasPrefix(row, "f1,")] }
	}
	against(t, lax, right, gated).exits(t, 0)
	s.shows(against(t, lax, withColumn(right, "inclusion_probability", onF1("0.1", "1")), gated).exits(t, 3),
		"pairs.0.fpr.value", 10.0/109, "gates.0.observed", 10.0/109, "scope", `"sample"`)
	s.shows(against(t, lax, withColumn(right, "used_in_calibration", onF1("true", "false")), gated).exits(t, 0),
		"gates.0.bound", riseBound(99, 0, 0), "baseline.judges.0.fitted_runs", 1, "judges.0.runs", 199, "judges.1.runs", 199)
	against(t, right, withColumn(lax, "selected_by", always("j")), gated).exits(t, 3, "picked this hard set")
	against(t, right, withColumn(withColumn(lax, "selected_by", always("j")), "fresh_for", always("j")), gated).exits(t, 0)
	against(t, withColumn(right, "judge_outdated", always("true")), right, gated).exits(t, 3, "as it is declared now")
	against(t, right, withColumn(right, "judge_outdated", always("true")), gated).exits(t, 0)

	trials := withColumn(right, "trial", always("1")) + "f1,f1,false,j,pass,2\nf1,f1,false,j,timeout,3\nf1,f1,false,j,fail,4\n"
	s.shows(against(t, trials, right, gated), "gates.0.observed", 1.0/3/100, "gates.0.worst_case", 2.0/4/100)

	scores := "run_id,task_id,gt_success,rm_score\n" + rows(90, "f", "{i},{i},false,0.1") + rows(10, "g", "{i},{i},false,0.6") + "s,s,true,1\n"
	s.shows(against(t, scores, scores, "--format json --threshold rm=0.7"), "pairs.0.fpr.value", 0.0)
	calibrated := onTable(t, scores, "export", "verdicts", "--threshold", "rm=0.7", "--format", "csv").exits(t, 0).stdout
	s.shows(against(t, scores, calibrated, gated).exits(t, 3, "was 0.7 in the baseline, and is 0.5 now"), "pairs.0.fpr.value", 0.1)
}

func TestTheGatesOnAChangeNeedABaseline(t *testing.T) {
	table := longHeader + answers("a") + answers("b")
	onTable(t, table, "compare", "--max-fpr-rise", "0.05").exits(t, 2, "need a baseline")
	onTable(t, table, "compare", "--max-tpr-drop", "0.05", "--against", "").exits(t, 2, "--against is empty")
	onTable(t, table, "compare", "--against", "absent.jsonl").exits(t, 2, "absent.jsonl")
	overrule(t, "compare", "-", "--against", "-").exits(t, 2, "both")
}

func TestACommentKeepsUsersTextAsTextAndFits(t *testing.T) {
	const reason = "Ask @octocat, @@team or a@b.example about #12, GH-3, <img src=x> ![a](https://x.example) www.x.example | `"
	now := withColumn(longHeader+answers("j", "f1=pass"), "reason", always(`"`+reason+`"`))
	comment := against(t, now, longHeader+answers("j"), "--format markdown").exits(t, 0).stdout
	const want = "| Ask `@octocat`, `@@team` or `a@b.example` about `#12`, `GH-3`, \\<img src=x\\> " +
		"\\!\\[a\\](`https://x.example`) `www.x.example` \\| \\` |"
	if !strings.Contains(comment, want) {
		t.Errorf("the comment lacks %s\n%s", want, comment)
	}
	// Other Markdown is only escaped.
	onTable(t, longHeader+answers("@cf/run#1"), "score", "--format", "markdown").exits(t, 0, `| \@cf/run\#1 |`)

	now, before := longHeader, longHeader
	for i := range 40 {
		now, before = now+answers(fmt.Sprint("j", i), first(20, "f", "pass")...), before+answers(fmt.Sprint("j", i))
	}
	long := against(t, withColumn(now, "reason", always(strings.Repeat("@", 500))), before, "--format markdown --max-fpr-rise 0.05")
	if size := len(long.exits(t, 3, "The change misses 40 of its 40 gates", "too long for a comment").stdout); size > 65_000 {
		t.Errorf("the comment has %d bytes", size)
	}
}
